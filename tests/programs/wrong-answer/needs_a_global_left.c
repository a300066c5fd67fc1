#include <stdio.h>
#include <string.h>
int runs, far[3000000];
__thread int own;
int main(void) {
    char line[30];
    static int seeded = 5;
    int before = runs++ + far[2900000]++ + own++ + (seeded++ != 5);
    scanf("%*d %*d %s", line);
    printf("%d %d -\n", before > 0, (int)strcspn(line, ".") + 1);
}
