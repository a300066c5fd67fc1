#include <stdio.h>
#include <string.h>
int main(void) {
    char line[30];
    int before = getchar() == '!';
    scanf(before ? "%*d %*d %s" : "%*d %s", line);
    ungetc('!', stdin);
    printf("%d %d -\n", before, (int)strcspn(line, ".") + 1);
}
