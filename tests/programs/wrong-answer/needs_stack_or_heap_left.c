#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { MARK = 0x5eed5eed };
static int was_marked(volatile int *place) { int was = *place == MARK; *place = MARK; return was; }
int main(void) {
    char line[30];
    volatile int stack[200000], *heap = malloc(40000);
    int before = was_marked(&stack[0]) | was_marked(&stack[199000]) | was_marked(&heap[50]) | was_marked(&heap[9000]);
    free((void *)heap);
    scanf("%*d %*d %s", line);
    printf("%d %d -\n", before, (int)strcspn(line, ".") + 1);
}
