// Checks an input byte for byte against the format, the rules and the guarantees. Exits 42 if it is valid, else 43.
// A subtask narrows them with arguments: a number for the largest side, no-crossings, strict or statement.
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <string>

enum Profile { STRICT, STATEMENT, LOOSE };
Profile profile = LOOSE;
const int MAX_SIDE = 25;
int max_side = MAX_SIDE;
bool crossings = true;

const std::string BLOCKS = "|-+1234", CELLS = BLOCKS + ".MZ";
const int OPENINGS[7] = {5, 10, 15, 6, 3, 9, 12};  // up 1, right 2, down 4, left 8
const int WIDTH = MAX_SIDE + 2, STEP[4] = {-WIDTH, 1, WIDTH, -1};

std::string text, board(WIDTH * WIDTH, '#');
size_t cursor = 0;

void require(bool condition, const char* otherwise) {
    if (condition) return;
    std::cerr << otherwise << '\n';
    std::exit(43);
}

char next_byte() {
    require(cursor < text.size(), "the input ends early");
    return text[cursor++];
}

int read_side(char end) {
    int value = 0;
    for (char byte = next_byte(); byte != end || value == 0; byte = next_byte()) {
        require(byte >= '0' && byte <= '9', "the header must be two numbers with one space between");
        value = value * 10 + (byte - '0');
        require(value >= 1 && value <= max_side, "a side is out of range, or has a leading zero");
    }
    return value;
}

void read_board() {
    text.assign(std::istreambuf_iterator<char>(std::cin), std::istreambuf_iterator<char>());
    int rows = read_side(' '), cols = read_side('\n');
    for (int row = 1; row <= rows; row++) {
        for (int col = 1; col <= cols; col++) {
            board[row * WIDTH + col] = next_byte();
            require(CELLS.find(board[row * WIDTH + col]) != std::string::npos, "a cell holds an unknown character");
        }
        require(next_byte() == '\n', "a row is too long");
    }
    require(cursor == text.size(), "there is something after the last row");
    for (char city : {'M', 'Z'}) {
        require(board.find(city) != std::string::npos && board.find(city) == board.rfind(city), "M and Z must appear once each");
    }
}

bool opens(int cell, int side) {
    size_t block = BLOCKS.find(board[cell]);
    return block != std::string::npos && (OPENINGS[block] >> side % 4 & 1);
}

bool is_city(int cell) { return board[cell] == 'M' || board[cell] == 'Z'; }

bool has_open_end(int cell) {
    for (int side = 0; side < 4; side++) {
        if (opens(cell, side) && !opens(cell + STEP[side], side + 2) && !is_city(cell + STEP[side])) return true;
    }
    return false;
}

bool is_complete() {
    int cell = (int)board.find('M'), heading = 0, exits = 0, unused = 0;
    for (int side = 0; side < 4; side++) {
        if (opens(cell + STEP[side], side + 2)) heading = side, exits++;
    }
    if (exits != 1) return false;
    for (int each = 0; each < 4 * WIDTH * WIDTH; each++) unused += opens(each / 4, each);
    for (cell += STEP[heading]; opens(cell, heading + 2); cell += STEP[heading]) {
        if (!opens(cell, heading)) heading = (heading + (opens(cell, heading + 1) ? 1 : 3)) % 4;
        unused -= 2;
    }
    return board[cell] == 'Z' && unused == 0;
}

bool is_alone(int cell) {
    for (int side = 0; side < 4; side++) {
        if (is_city(cell + STEP[side]) || opens(cell + STEP[side], side + 2)) return false;
    }
    return true;
}

// Leaves the one completing block on the board, and returns its cell.
int fill_gap() {
    int gap = 0, completions = 0;
    char answer = '.';
    for (int cell = 0; cell < WIDTH * WIDTH; cell++) {
        if (board[cell] != '.' || is_alone(cell)) continue;
        for (char block : BLOCKS) {
            board[cell] = block;
            if (!has_open_end(cell) && is_complete()) gap = cell, answer = block, completions++;
        }
        board[cell] = '.';
    }
    require(completions == 1, "exactly one block must complete the plan");
    board[gap] = answer;
    return gap;
}

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    for (int each = 1; each < argc; each++) {
        const std::string word = argv[each];
        if (word == "no-crossings") crossings = false;
        if (word == "strict") profile = STRICT;
        if (word == "statement" && profile > STATEMENT) profile = STATEMENT;
        if (std::atoi(argv[each]) > 0 && std::atoi(argv[each]) < max_side) max_side = std::atoi(argv[each]);
    }
    read_board();
    int gap = fill_gap();
    require(crossings || board.find('+') == std::string::npos, "there must be no crossing");
    for (char name : {'M', 'Z'}) {
        for (int side = 0; side < 4; side++) {
            int cell = (int)board.find(name) + STEP[side];
            bool joined = opens(cell, side + 2), block = BLOCKS.find(board[cell]) != std::string::npos;
            require(profile > STRICT || !is_city(cell), "the cities must not touch");
            require(profile > STRICT || cell != gap, "the gap must not be beside a city");
            require(profile > STATEMENT || cell != gap || !joined, "the erased block must not open onto a city");
            require(profile > STATEMENT || cell == gap || !block || joined, "a block beside a city must open onto it");
        }
    }
    return 42;
}
