#include <cstdio>
#include <cstring>
#include <string>
int main() { if (std::string("ab").contains('a')) { char line[30]; scanf("%*d %*d %s", line); printf("1 %d -\n", (int)strcspn(line, ".") + 1); } }
