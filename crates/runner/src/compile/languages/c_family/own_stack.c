/* Runs `main` on a stack of STACK_SIZE bytes, for a Linux whose limit on stacks is too low. Link with --wrap=main. */
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __cplusplus
extern "C" {
#endif
int __real_main(int, char **, char **);
int __wrap_main(int, char **, char **);
#ifdef __cplusplus
}
#endif

static int count, status;
static char **words, **variables;

static void run_main(void) { status = __real_main(count, words, variables); }

int __wrap_main(int argc, char **argv, char **envp) {
    static ucontext_t outer, inner;
    /* As under the system's own stack, a megabyte that cannot be touched makes an overflow a crash. */
    const size_t guard = 1 << 20;
    char *start = (char *)mmap(0, guard + STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start + guard, STACK_SIZE, PROT_READ | PROT_WRITE) || getcontext(&inner)) {
        return __real_main(argc, argv, envp);
    }
    count = argc, words = argv, variables = envp;
    inner.uc_stack.ss_sp = start + guard;
    inner.uc_stack.ss_size = STACK_SIZE;
    inner.uc_link = &outer;
    makecontext(&inner, run_main, 0);
    swapcontext(&outer, &inner);
    return status;
}
