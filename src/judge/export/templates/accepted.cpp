// Finds the empty cell that a pipe opens onto, and reads the block off its neighbors.
#include <iostream>
#include <string>
#include <vector>

const std::string BLOCKS = "|-+1234";
const int OPENINGS[7] = {5, 10, 15, 6, 3, 9, 12};  // up 1, right 2, down 4, left 8
const int DOWN[4] = {-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1};

std::vector<std::string> grid;

char at(int row, int col) {
    bool inside = row >= 0 && row < (int)grid.size() && col >= 0 && col < (int)grid[row].size();
    return inside ? grid[row][col] : '#';
}

// The sides of a cell on which a block opens onto it.
int pipes_onto(int row, int col) {
    int sides = 0;
    for (int side = 0; side < 4; side++) {
        size_t block = BLOCKS.find(at(row + DOWN[side], col + RIGHT[side]));
        if (block != std::string::npos && (OPENINGS[block] >> (side + 2) % 4 & 1)) sides |= 1 << side;
    }
    return sides;
}

int main() {
    std::ios::sync_with_stdio(false);
    int rows, cols;
    std::cin >> rows >> cols;
    grid.resize(rows);
    for (std::string& line : grid) std::cin >> line;

    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            if (grid[row][col] != '.') continue;
            int sides = pipes_onto(row, col);
            for (int side = 0; side < 4; side++) {
                int next_row = row + DOWN[side], next_col = col + RIGHT[side];
                char next = at(next_row, next_col);
                if ((next == 'M' || next == 'Z') && pipes_onto(next_row, next_col) == 0) sides |= 1 << side;
            }
            for (int block = 0; block < 7; block++) {
                // A corner between two cities that lack pipes is the gap only if a pipe opens onto it.
                if (OPENINGS[block] != sides || (block > 2 && pipes_onto(row, col) == 0)) continue;
                std::cout << row + 1 << ' ' << col + 1 << ' ' << BLOCKS[block] << '\n';
                return 0;
            }
        }
    }
    return 1;
}
