#include <stdio.h>
#include <string.h>
char line[30];
void read(void) { scanf("%*d %*d %s", line); }
void write(void) { printf("1 %d -\n", (int)strcspn(line, ".") + 1); }
int main(void) { read(); write(); }
