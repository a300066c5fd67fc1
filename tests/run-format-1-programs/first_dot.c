/* Wrong on purpose: it takes the first empty cell of a row for the gap. */
#include <stdio.h>
#include <string.h>
int main(void) { char line[30]; scanf("%*d %*d %s", line); printf("%d %d -\n", ROW, (int)strcspn(line, ".") + 1); }
