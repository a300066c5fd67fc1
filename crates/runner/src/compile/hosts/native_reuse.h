/* Running a statically linked program again and again in one process.
 *
 * All that such a program can change is its data, its heap and its stack, as long as it makes no system call but a
 * harmless few. So those three are copied once, and a seccomp filter turns every other call into a signal. If the call
 * was `exit`, the handler puts the memory back and jumps to the start. Any other call means that the program needs a fork.
 *
 * The heap starts and grows just as in a new process, so that an access outside it faults here too. A block that is large
 * enough to be mapped by itself takes `mmap`, and so a fork. */
#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <ucontext.h>

enum { PAGE = 4096, STACK_SIZE = 4 << 20, LARGEST_DATA = 256 << 20 };
/* Beyond this many pages, copying costs more than a fork. */
enum { MOST_PAGES = 768 };
enum { BATCH_BYTES = 16 << 10, BATCH_CASES = 256, BATCH_NANOSECONDS = 20000000 };

struct region {
    char *start, *copy;
    size_t pages;
    /* For each page, whether it is on the list of touched pages. */
    unsigned char *is_listed;
};

/* It lies outside the memory that is put back. */
struct host {
    void *start[5];
    struct region regions[3];
    struct {
        char *page, *copy;
    } touched[MOST_PAGES];
    size_t touched_count;
    char *heap_end;
    long faults;
    int64_t cpu_time;
    struct report reports[BATCH_CASES + 1];
    size_t report_count;
    int64_t batch_time;
    char inputs[BATCH_BYTES], *next_input, *inputs_end;
    unsigned char is_resident[LARGEST_DATA / PAGE];
    char signal_stack[64 << 10];
    struct sigaction action;
};

/* A variable of ours would lie just before the program's first, where an index of -1 finds it. So the address is fixed. */
#define host ((struct host *)0x200000000000)

extern char __data_start[], _edata[], _end[];
extern void start_iostreams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void leave_iostreams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

/* The filter lets through every call that is made from here, and knows them by the address after the instruction. */
long pipefuzz_call(long number, long first, long second, long third, long fourth);
extern char pipefuzz_called[];
__asm__(".pushsection .text\n"
        "pipefuzz_call: mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10; syscall\n"
        "pipefuzz_called: ret\n"
        ".popsection");
#define OWN(name, first, second, third, fourth) \
    pipefuzz_call(SYS_##name, (long)(first), (long)(second), (long)(third), (long)(fourth))

static void copy_page(char *to, const char *from) {
    size_t count = PAGE;
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

static char *page_of(const void *address) { return (char *)((uintptr_t)address & -(uintptr_t)PAGE); }

static void *allocate(void *near, size_t size) {
    void *memory = mmap(near, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) _exit(1);
    return memory;
}

static void send_reports(int state) {
    host->reports[host->report_count - 1].state = state;
    OWN(write, REPORTS, host->reports, host->report_count * sizeof(struct report), 0);
    if (state != WAITING) OWN(exit_group, 0, 0, 0, 0);
}

/* A page that was never touched holds zeros, and so does its copy. Returns whether the list had room. */
static int list_touched_pages(void) {
    for (struct region *region = host->regions; region < host->regions + 3; region++) {
        if (OWN(mincore, region->start, region->pages * PAGE, host->is_resident, 0) != 0) return 0;
        for (size_t page = 0; page < region->pages; page++) {
            if (!(host->is_resident[page] & 1) || region->is_listed[page]) continue;
            if (host->touched_count == MOST_PAGES) return 0;
            region->is_listed[page] = 1;
            host->touched[host->touched_count].page = region->start + page * PAGE;
            host->touched[host->touched_count++].copy = region->copy + page * PAGE;
        }
    }
    return 1;
}

static void read_command(void *into, long size) {
    for (long done = 0, count; done < size; done += count) {
        count = OWN(read, COMMANDS, (char *)into + done, size - done, 0);
        if (count <= 0) OWN(exit_group, 0, 0, 0, 0);
    }
}

static void wait_for_batch(void) {
    int64_t size;
    send_reports(WAITING);
    read_command(&size, sizeof size);
    read_command(host->inputs, size);
    host->next_input = host->inputs;
    host->inputs_end = host->inputs + size;
    host->report_count = host->batch_time = 0;
}

static void load_next_input(void) {
    char *input = host->next_input;
    long length = 0;
    /* It is volatile so that the loop does not become a call of `strlen`, which the program may have replaced. */
    while (((volatile char *)input)[length]) length++;
    host->next_input += length + 1;
    OWN(pwrite64, 0, input, length, 0);
    OWN(ftruncate, 0, length, 0, 0);
    OWN(lseek, 0, 0, SEEK_SET, 0);
}

static void start_case(void) {
    for (size_t index = 0; index < host->touched_count; index++) {
        copy_page(host->touched[index].page, host->touched[index].copy);
    }
    __builtin_longjmp(host->start, 1);
}

static void end_case(int signal, siginfo_t *info, void *context) {
    struct report *report = &host->reports[host->report_count++];
    struct rusage usage;
    OWN(getrusage, RUSAGE_SELF, &usage, 0, 0);
    report->status = signal == SIGSYS ? (((ucontext_t *)context)->uc_mcontext.gregs[REG_RDI] & 255) << 8 : signal;
    report->nanoseconds = cpu_time(&usage) - host->cpu_time;
    host->cpu_time += report->nanoseconds;
    report->peak_memory = usage.ru_maxrss;
    report->state = GOING_ON;
    report->printed = OWN(lseek, 1, 0, SEEK_END, 0);
    if (signal == SIGSYS && info->si_syscall != SYS_exit_group) send_reports(UNSUITED);
    OWN(brk, host->heap_end, 0, 0, 0);
    /* The first touch of a page is a fault, so with no new fault the list still holds. */
    if (host->faults != usage.ru_minflt + usage.ru_majflt && !list_touched_pages()) send_reports(UNSUITED);
    host->faults = usage.ru_minflt + usage.ru_majflt;
    host->batch_time += report->nanoseconds;
    if (report->status == 0 && host->next_input < host->inputs_end && host->batch_time < BATCH_NANOSECONDS) {
        load_next_input();
    } else {
        wait_for_batch();
    }
    start_case();
}

/* Runs on the signal stack, so that the program's stack is at rest while it is copied. */
static void take_snapshot(int signal) {
    (void)signal;
    for (volatile char *data = __data_start; data < _edata + PAGE && data < _end; data += PAGE) (void)*data;
    if (!list_touched_pages()) OWN(exit_group, 1, 0, 0, 0);
    for (size_t index = 0; index < host->touched_count; index++) {
        copy_page(host->touched[index].copy, host->touched[index].page);
    }
    struct rusage usage;
    OWN(getrusage, RUSAGE_SELF, &usage, 0, 0);
    host->cpu_time = cpu_time(&usage);
    host->reports[host->report_count++].status = 1;
    wait_for_batch();
    start_case();
}

static void add_region(int index, const void *first, const void *last) {
    struct region *region = &host->regions[index];
    region->start = page_of(first);
    region->pages = (page_of(last) - region->start) / PAGE + 1;
    if (region->pages > LARGEST_DATA / PAGE) _exit(1);
    region->copy = allocate(NULL, region->pages * PAGE);
    region->is_listed = allocate(NULL, region->pages);
}

__attribute__((noinline)) static uintptr_t grow_stack(void) {
    volatile char stack[STACK_SIZE];
    volatile uintptr_t bottom = (uintptr_t)stack;
    stack[0] = 0;
    return bottom;
}

/* Grows the stack now, since it may not grow later. */
static void find_regions(void) {
    char *heap_end = host->heap_end = sbrk(0), *heap = page_of(heap_end - 1);
    while (heap - PAGE >= _end && OWN(mincore, heap - PAGE, PAGE, host->is_resident, 0) == 0) heap -= PAGE;
    /* Only in a static program do the C library's variables for each thread lie in the heap. */
    if (getauxval(AT_BASE) != 0 || (char *)&errno < __data_start || (char *)&errno >= heap_end) _exit(1);
    add_region(0, __data_start, (char *)((uintptr_t)_end - 1));
    add_region(1, heap, heap_end - 1);

    char *bottom = page_of((char *)grow_stack());
    /* A deeper stack would be outside the region, so it must fault. */
    if (OWN(mprotect, bottom, PAGE, PROT_NONE | PROT_GROWSDOWN, 0) != 0) _exit(1);
    add_region(2, bottom + PAGE, (char *)getauxval(AT_EXECFN));
}

static void install_filter(void) {
#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define SKIP_UNLESS(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), 0, count)
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define ALLOW(name) SKIP_UNLESS(SYS_##name, 1), RETURN(ALLOW)
    const size_t caller = offsetof(struct seccomp_data, instruction_pointer);
    struct sock_filter steps[] = {
        LOAD(caller), SKIP_UNLESS((uintptr_t)pipefuzz_called, 3),
        LOAD(caller + 4), SKIP_UNLESS((uintptr_t)pipefuzz_called >> 32, 1), RETURN(ALLOW),
        LOAD(offsetof(struct seccomp_data, arch)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0), RETURN(TRAP),
        LOAD(offsetof(struct seccomp_data, nr)),
        ALLOW(read), ALLOW(write), ALLOW(readv), ALLOW(writev), ALLOW(lseek), ALLOW(fstat), ALLOW(newfstatat),
        ALLOW(brk), ALLOW(futex), ALLOW(sysinfo), ALLOW(getrandom), ALLOW(clock_gettime), ALLOW(gettimeofday), ALLOW(time),
        RETURN(TRAP),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) _exit(1);
}

static void catch_signals(void) {
    static const int endings[] APART = {SIGSYS, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    stack_t stack = {host->signal_stack, 0, sizeof host->signal_stack};
    struct sigaction *action = &host->action;
    /* No handler returns, so none may leave its signal blocked. */
    action->sa_flags = SA_ONSTACK | SA_NODEFER;
    action->sa_handler = take_snapshot;
    if (sigaltstack(&stack, NULL) != 0 || sigaction(SIGUSR2, action, NULL) != 0) _exit(1);
    action->sa_flags |= SA_SIGINFO;
    action->sa_sigaction = end_case;
    for (size_t index = 0; index < sizeof endings / sizeof *endings; index++) sigaction(endings[index], action, NULL);
}

/* Returns once for each case. */
static void serve_in_place(void) {
    /* Setting up `cin` and `cout` takes longer than most cases, and nothing of the program's has a part in it. */
    if (start_iostreams && leave_iostreams) {
        char token;
        start_iostreams(&token);
        leave_iostreams(&token);
    }
    if (allocate(host, sizeof *host) != host) _exit(1);
    find_regions();
    catch_signals();
    install_filter();
    if (__builtin_setjmp(host->start)) return;
    OWN(tkill, OWN(gettid, 0, 0, 0, 0), SIGUSR2, 0, 0);
    OWN(exit_group, 1, 0, 0, 0);
}
