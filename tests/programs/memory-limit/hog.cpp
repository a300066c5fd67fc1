#include <cstring>
char* volatile block;
int main() { for (int megabytes = 0; megabytes < 400; megabytes++) std::memset(block = new char[1 << 20], 1, 1 << 20); }
