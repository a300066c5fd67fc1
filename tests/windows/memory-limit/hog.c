#include <stdlib.h>
#include <string.h>
#include <windows.h>
char* volatile block;
int main(void) { memset(block = malloc(200 << 20), 1, 200 << 20); Sleep(INFINITE); }
