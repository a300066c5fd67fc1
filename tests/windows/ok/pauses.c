#include <stdlib.h>
#define main solve
#include "../../../examples/programs/right/neighbors.c"
#undef main
int main(void) { solve(); puts(""); fflush(stdout); system("pause"); return 0; }
