#include <stdio.h>
#include <string.h>
int dive(int depth) { volatile char frame[4000]; frame[0] = 0; return depth ? dive(depth - 1) + frame[0] : 1; }
int main(void) { char line[30]; scanf("%*d %*d %s", line); printf("%d %d -\n", dive(5000), (int)strcspn(line, ".") + 1); }
