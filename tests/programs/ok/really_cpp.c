#include <iostream>
int main() { std::string line; std::cin >> line >> line >> line; std::cout << "1 " << line.find('.') + 1 << " -\n"; }
