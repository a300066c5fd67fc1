#include <process.h>
#include <stddef.h>
int main(int count, char** words) {
    if (count == 1) _spawnl(_P_NOWAIT, words[0], "starts_a_child_and_loops.exe", "child", NULL);
    for (volatile int busy = 0;; busy++) {}
}
