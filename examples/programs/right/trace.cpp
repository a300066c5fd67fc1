// Follows the pipe from a city to the gap, and reads the block off the gap's neighbors. Right on every profile.
#include <iostream>
#include <string>

const std::string BLOCKS = "|-+1234";
const int OPENINGS[7] = {5, 10, 15, 6, 3, 9, 12};  // up 1, right 2, down 4, left 8
const int WIDTH = 27, STEP[4] = {-WIDTH, 1, WIDTH, -1};
std::string board(WIDTH * WIDTH, '#');

bool opens(int cell, int side) {
    size_t block = BLOCKS.find(board[cell]);
    return block != std::string::npos && (OPENINGS[block] >> side % 4 & 1);
}

int pipe_side(int city) {
    for (int side = 0; side < 4; side++)
        if (opens(city + STEP[side], side + 2)) return side;
    return -1;
}

int main() {
    int rows, cols;
    std::cin >> rows >> cols;
    for (int cell = 0; cell < rows * cols; cell++) std::cin >> board[(cell / cols + 1) * WIDTH + cell % cols + 1];
    int m = board.find('M'), z = board.find('Z');
    int gap = pipe_side(m) >= 0 ? m : z, heading = pipe_side(gap);
    if (heading < 0) {
        gap = (m + z) / 2;
    } else {
        for (gap += STEP[heading]; board[gap] != '.'; gap += STEP[heading])
            if (!opens(gap, heading)) heading = (heading + (opens(gap, heading + 1) ? 1 : 3)) % 4;
    }
    int sides = 0;
    for (int side = 0; side < 4; side++) {
        int next = gap + STEP[side];
        if (opens(next, side + 2) || ((next == m || next == z) && pipe_side(next) < 0)) sides |= 1 << side;
    }
    for (int block = 0; block < 7; block++)
        if (OPENINGS[block] == sides) std::cout << gap / WIDTH << ' ' << gap % WIDTH << ' ' << BLOCKS[block] << std::endl;
}
