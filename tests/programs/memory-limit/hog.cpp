#include <cstring>
int main() { for (char* volatile block;;) std::memset(block = new char[1 << 20], 1, 1 << 20); }
