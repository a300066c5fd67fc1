#include <stdio.h>
int main(void) { for (;;) puts("1 3 - 1 3 - 1 3 - 1 3 - 1 3 - 1 3 - 1 3 - 1 3 - 1 3 - 1 3 -"); }
