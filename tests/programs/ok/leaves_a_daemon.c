#include <stdio.h>
#include <string.h>
#include <unistd.h>
int main(void) {
    char line[30];
    if (fork() == 0) { setsid(); fork(); _exit(sleep(60)); }
    usleep(2000);
    scanf("%*d %*d %s", line);
    printf("1 %d -\n", (int)strcspn(line, ".") + 1);
}
