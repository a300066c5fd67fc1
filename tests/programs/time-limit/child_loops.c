#include <sys/wait.h>
#include <unistd.h>
int main(void) { if (fork() == 0) for (setsid();;) {} wait(0); }
