#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
int main(void) {
    char line[30];
    scanf("%*d %*d %s", line);
    printf("%d %d -\n", umask(0123) == 0123, (int)strcspn(line, ".") + 1);
}
