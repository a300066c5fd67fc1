// Compares an output with the answer by tokens. The arguments are the paths of the input, the output and the answer.
// It exits 0 if they agree and 1 if not, as a testlib checker does. CMS defines its name, and wants a score instead.
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

std::vector<std::string> tokens(const char* path) {
    std::ifstream file(path);
    return {std::istream_iterator<std::string>(file), std::istream_iterator<std::string>()};
}

int main(int argc, char** argv) {
    if (argc < 4) return 3;
    const bool agree = tokens(argv[2]) == tokens(argv[3]);
    std::cerr << (agree ? "ok" : "wrong answer") << '\n';
#ifdef CMS
    std::cout << (agree ? "1.0" : "0.0") << '\n';
    return 0;
#else
    return agree ? 0 : 1;
#endif
}
