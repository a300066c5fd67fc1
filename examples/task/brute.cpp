// Slow on purpose: it tries every block in every empty cell, and follows the whole pipe each time.
#include <iostream>
#include <string>

const std::string BLOCKS = "|-+1234";
const int OPENINGS[7] = {5, 10, 15, 6, 3, 9, 12};  // up 1, right 2, down 4, left 8
std::string board;
int width, sides_of[128];

int step(int side) { return (side % 2 ? 1 : width) * (side == 1 || side == 2 ? 1 : -1); }
bool opens(int cell, int side) { return sides_of[(int)board[cell]] >> side % 4 & 1; }

bool is_complete(int cell, int heading) {
    int unused = 0;
    for (char each : board) unused += (sides_of[(int)each] > 0) + (each == '+');
    for (cell += step(heading); opens(cell, heading + 2); cell += step(heading), unused--)
        if (!opens(cell, heading)) heading = (heading + (opens(cell, heading + 1) ? 1 : 3)) % 4;
    return board[cell] == 'Z' && unused == 0;
}

int main() {
    int rows, cols;
    std::cin >> rows >> cols;
    width = cols + 1;
    board.assign(width + 1, '#');
    for (std::string line; std::cin >> line;) board += line + '#';
    board.append(width, '#');
    for (int block = 0; block < 7; block++) sides_of[(int)BLOCKS[block]] = OPENINGS[block];
    int m = board.find('M'), heading = 0;
    while (!opens(m + step(heading), heading + 2)) heading++;
    for (int cell = 0; cell < (int)board.size(); cell++) {
        if (board[cell] != '.') continue;
        for (char block : BLOCKS) {
            board[cell] = block;
            if (is_complete(m, heading)) std::cout << cell / width << ' ' << cell % width << ' ' << block << '\n';
        }
        board[cell] = '.';
    }
}
