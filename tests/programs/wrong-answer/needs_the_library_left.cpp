#include <cstdlib>
#include <iostream>
#include <string>
int main() {
    std::string size, line;
    std::cin >> size >> size >> line;
    int first = rand();
    srand(1);
    bool before = first != rand() || std::cout.precision(3) == 3 || getenv("SEEN");
    setenv("SEEN", "yes", 1);
    std::cout << before << ' ' << line.find('.') + 1 << " -";
}
