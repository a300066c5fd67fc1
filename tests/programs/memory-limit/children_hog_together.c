#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char* volatile block;
int main(void) { fork(); fork(); memset(block = malloc(30 << 20), 1, 30 << 20); sleep(60); }
