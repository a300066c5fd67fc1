/* Linked into a C, C++ or Rust program, it takes over before any of the program's own code has run. For each case it
 * lets the program start: in this process with its memory put back, or else in a fork.
 * exec/supervisor/host.rs has the protocol. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* It calls as few functions as it can, since a program may have its own `read` or `write`. */
#ifdef __linux__
#include <sys/syscall.h>
#define CALL(name, ...) syscall(SYS_##name, __VA_ARGS__)
/* A constant of ours must not lie among the program's, where a read past one of its tables would find it. */
#define APART __attribute__((section(".pipefuzz")))
#else
#define APART
#define CALL(name, ...) name(__VA_ARGS__)
#endif

enum { COMMANDS = 198, REPORTS = 199 };
enum { WAITING, SPENT, UNSUITED, GOING_ON };

struct report {
    int64_t status, nanoseconds, peak_memory, state, printed;
};

static int64_t cpu_time(const struct rusage *usage) {
    int64_t seconds = usage->ru_utime.tv_sec + usage->ru_stime.tv_sec;
    return seconds * 1000000000 + (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * INT64_C(1000);
}

/* SIGPROF ends this process after that much CPU time. */
static void set_timer(const char *microseconds) {
    struct itimerval timer = {{0, 0}, {0, 0}};
    long total = 0;
    for (; *microseconds; microseconds++) total = 10 * total + (*microseconds - '0');
    timer.it_value.tv_sec = total / 1000000;
    timer.it_value.tv_usec = total % 1000000;
    CALL(setitimer, ITIMER_PROF, &timer, NULL);
}

/* Returns in each child, and never in the host. */
static void serve_by_forking(const char *loop_time) {
    struct report report = {0, 0, 0, WAITING, 0};
    int64_t command;
    CALL(write, REPORTS, &report, sizeof report);
    while (CALL(read, COMMANDS, &command, sizeof command) == sizeof command) {
        struct rusage usage;
        int status;
        long child = fork();
        if (child == 0) {
            CALL(close, COMMANDS);
            CALL(close, REPORTS);
            if (loop_time) set_timer(loop_time);
            return;
        }
        if (child < 0 || CALL(wait4, child, &status, 0, &usage) != child) break;
        report.status = status;
        report.nanoseconds = cpu_time(&usage);
        report.peak_memory = usage.ru_maxrss;
        report.state = CALL(wait4, -1L, NULL, WNOHANG, NULL) == -1 ? WAITING : SPENT;
        CALL(write, REPORTS, &report, sizeof report);
    }
    _exit(0);
}

#if defined(__GLIBC__) && defined(__x86_64__)
#include "native_reuse.h"
#else
static void serve_in_place(void) { _exit(1); }
#endif

/* 101 is the earliest priority open to programs, so this comes before initializers that read input. */
__attribute__((constructor(101))) static void pipefuzz_serve(void) {
    static const char reuse[] APART = "PIPEFUZZ_REUSE";
    static const char stops_loops[] APART = "PIPEFUZZ_LOOP_MICROSECONDS";
    const char *loop_time = getenv(stops_loops);
    /* Only a fork can be stopped anywhere with no harm to the host. */
    if (getenv(reuse) && !loop_time) {
        serve_in_place();
    } else {
        serve_by_forking(loop_time);
    }
}
