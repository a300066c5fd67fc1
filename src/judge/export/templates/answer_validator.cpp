// Checks that the answer on standard input names a block and an empty cell of the input, whose path is the first
// argument, in exactly the expected form. Exits 42 if so, else 43.
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>

int main(int argc, char** argv) {
    if (argc < 2) return 1;
    std::ifstream input(argv[1]);
    const std::string answer((std::istreambuf_iterator<char>(std::cin)), std::istreambuf_iterator<char>());
    size_t rows = 0, cols = 0, row = 0, col = 0;
    char block = 0;
    input >> rows >> cols;
    std::istringstream(answer) >> row >> col >> block;
    std::string line;
    for (size_t each = 0; each < row && each < rows; each++) input >> line;
    const bool is_empty = row >= 1 && row <= rows && col >= 1 && col <= line.size() && line[col - 1] == '.';
    const bool is_exact = answer == std::to_string(row) + ' ' + std::to_string(col) + ' ' + block + '\n';
    if (is_empty && is_exact && std::string("|-+1234").find(block) != std::string::npos) return 42;
    std::cerr << "expected `row column block` for an empty cell\n";
    return 43;
}
