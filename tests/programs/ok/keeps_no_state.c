#include <stdio.h>
#include <string.h>
int runs;
int main(void) {
    char line[30];
    if (runs++ || !fopen("seen", "wx")) return 1;
    scanf("%*d %*d %s", line);
    printf("1 %d -\n", (int)strcspn(line, ".") + 1);
}
