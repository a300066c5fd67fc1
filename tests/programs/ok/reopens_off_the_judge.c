#include <stdio.h>
#include <string.h>
int main(void) {
#ifndef BOJ
    freopen("input.txt", "r", stdin);
#endif
    char line[30]; scanf("%*d %*d %s", line); printf("1 %d -\n", (int)strcspn(line, ".") + 1);
}
