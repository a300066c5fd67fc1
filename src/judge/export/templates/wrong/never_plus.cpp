// Wrong on purpose: it never answers +.
#include <iostream>
#include <string>

const std::string BLOCKS = "|-+1234", OPENS_BACK[4] = {"|+14", "-+34", "|+23", "-+12"};
const int SIDES[7] = {5, 10, 15, 6, 3, 9, 12}, DOWN[4] = {-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1};
const int MAX_SIDE = 25;
char grid[MAX_SIDE + 3][MAX_SIDE + 3];

int main() {
    std::ios::sync_with_stdio(false);
    int rows, cols;
    std::cin >> rows >> cols;
    for (int cell = 0; cell < rows * cols; cell++) std::cin >> grid[cell / cols + 1][cell % cols + 1];
    for (int cell = 0; cell < rows * cols; cell++) {
        int row = cell / cols + 1, col = cell % cols + 1, pipes = 0, sides = 0;
        for (int side = 0; side < 4; side++) {
            char next = grid[row + DOWN[side]][col + RIGHT[side]];
            bool opens = OPENS_BACK[side].find(next) != std::string::npos;
            pipes += opens;
            if (opens) sides |= 1 << side;
        }
        if (grid[row][col] != '.' || pipes == 0) continue;
        char answer = '?';
        for (int block = 0; block < 7; block++)
            if (SIDES[block] == sides && BLOCKS[block] != '+') answer = BLOCKS[block];
        std::cout << row << ' ' << col << ' ' << answer << '\n';
        break;
    }
}
