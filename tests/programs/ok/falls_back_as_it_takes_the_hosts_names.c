#include <stdio.h>
#include <string.h>
int fork, syscall;
int main(void) { char line[30]; remove("none"); scanf("%*d %*d %s", line); printf("1 %d -\n", (int)strcspn(line, ".") + 1); }
