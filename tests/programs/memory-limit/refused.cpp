#include <vector>
int main() { std::vector<char> huge(1ULL << 50); return huge[5]; }
