// Checks that the answer on standard input names a block and an empty cell of the input, whose path is the first
// argument, in exactly the expected form. Exits 42 if so, else 43.
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

int main(int argc, char** argv) {
    if (argc < 2) return 1;
    std::ifstream input(argv[1]);
    const std::string answer((std::istreambuf_iterator<char>(std::cin)), std::istreambuf_iterator<char>());
    int rows = 0, cols = 0;
    input >> rows >> cols;
    for (int cell = 0; cell < rows * cols; cell++) {
        char symbol = 0;
        input >> symbol;
        const std::string place = std::to_string(cell / cols + 1) + ' ' + std::to_string(cell % cols + 1) + ' ';
        for (char block : std::string("|-+1234")) {
            if (symbol == '.' && answer == place + block + '\n') return 42;
        }
    }
    std::cerr << "expected `row column block` for an empty cell\n";
    return 43;
}
