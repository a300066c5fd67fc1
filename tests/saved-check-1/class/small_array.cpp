// Wrong on purpose: its rows are one cell too short, so column 25 lands in the next row.
#include <cstring>
#include <iostream>

char grid[26][24];
int rows, cols;

bool is_one_of(int row, int col, const char* blocks) {
    return row >= 0 && row < rows && col >= 0 && col < cols && std::strchr(blocks, grid[row][col]);
}

int main() {
    std::cin >> rows >> cols;
    for (int cell = 0; cell < rows * cols; cell++) std::cin >> grid[cell / cols][cell % cols];
    for (int cell = 0; cell < rows * cols; cell++) {
        int row = cell / cols, col = cell % cols;
        int sides = is_one_of(row - 1, col, "|+14") | is_one_of(row, col + 1, "-+34") << 1 |
                    is_one_of(row + 1, col, "|+23") << 2 | is_one_of(row, col - 1, "-+12") << 3;
        if (grid[row][col] == '.' && sides != 0) std::cout << row + 1 << ' ' << col + 1 << ' ' << "...2.|1..3-.4..+"[sides] << '\n';
    }
}
