/* Linked into a C, C++ or Rust program, it forks once for each case, before any of the program's own code has run.
 * exec/supervisor/host.rs has the protocol. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdint.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* It calls as few functions as it can, since a program may have its own `read` or `write`. */
#ifdef __linux__
#include <sys/syscall.h>
#define CALL(name, ...) syscall(SYS_##name, __VA_ARGS__)
#else
#define CALL(name, ...) name(__VA_ARGS__)
#endif

enum { COMMANDS = 198, REPORTS = 199 };

static int64_t nanoseconds(struct timeval time) { return time.tv_sec * INT64_C(1000000000) + time.tv_usec * 1000; }

/* 101 is the earliest priority open to programs, so this comes before initializers that read input. */
__attribute__((constructor(101))) static void pipefuzz_serve(void) {
    int64_t report[4] = {0, 0, 0, 0};
    char command;
    CALL(write, REPORTS, report, sizeof report);
    while (CALL(read, COMMANDS, &command, 1) == 1) {
        struct rusage usage;
        int status;
        long child = fork();
        if (child == 0) {
            CALL(close, COMMANDS);
            CALL(close, REPORTS);
            return;
        }
        if (child < 0 || CALL(wait4, child, &status, 0, &usage) != child) break;
        report[0] = status;
        report[1] = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
        report[2] = usage.ru_maxrss;
        report[3] = CALL(wait4, -1L, NULL, WNOHANG, NULL) != -1;
        CALL(write, REPORTS, report, sizeof report);
    }
    _exit(0);
}
