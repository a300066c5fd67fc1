#include <iostream>
#include <string>
int read() { int value; std::cin >> value; return value; }
int rows = read(), cols = read();
int main() { std::string line; std::cin >> line; std::cout << "1 " << line.find('.') + 1 << " -"; }
