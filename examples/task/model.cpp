// Follows the pipe from M to the gap, and reads the block off its neighbors. Right on `statement`.
#include <iostream>
#include <string>

const std::string BLOCKS = "|-+1234";
const int OPENINGS[7] = {5, 10, 15, 6, 3, 9, 12};  // up 1, right 2, down 4, left 8
std::string board;
int width, sides_of[128];

int step(int side) { return (side % 2 ? 1 : width) * (side == 1 || side == 2 ? 1 : -1); }
bool opens(int cell, int side) { return sides_of[(int)board[cell]] >> side % 4 & 1; }

int main() {
    int rows, cols;
    std::cin >> rows >> cols;
    width = cols + 1;
    board.assign(width + 1, '#');
    for (std::string line; std::cin >> line;) board += line + '#';
    board.append(width, '#');
    for (int block = 0; block < 7; block++) sides_of[(int)BLOCKS[block]] = OPENINGS[block];
    int cell = board.find('M'), heading = 0, sides = 0;
    while (!opens(cell + step(heading), heading + 2)) heading++;
    for (cell += step(heading); board[cell] != '.'; cell += step(heading))
        if (!opens(cell, heading)) heading = (heading + (opens(cell, heading + 1) ? 1 : 3)) % 4;
    for (int side = 0; side < 4; side++) sides |= opens(cell + step(side), side + 2) << side;
    for (char block : BLOCKS)
        if (sides_of[(int)block] == sides) std::cout << cell / width << ' ' << cell % width << ' ' << block << '\n';
}
