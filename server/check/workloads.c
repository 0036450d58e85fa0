#include "check/workloads.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/clock.h"

/* A sanitizer would fault in pages of its own. */
__attribute__((no_sanitize("address", "thread"))) void workload_touch_pages(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory =
        mmap(NULL, WORKLOAD_PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return;
    madvise(memory, WORKLOAD_PAGES * page, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < WORKLOAD_PAGES; at++)
        ((volatile char *)memory)[at * page] = 1;
    munmap(memory, WORKLOAD_PAGES * page);
}

void workload_sleep(void)
{
    for (int at = 0; at < WORKLOAD_SLEEPS; at++)
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
}

void workload_spin(void)
{
    for (int64_t end = account_cpu_ns() + WORKLOAD_SPIN_MS * NS_PER_MS; account_cpu_ns() < end;)
        for (volatile int turn = 0; turn < 10000; turn++)
            continue;
}

#if defined(__aarch64__)
#define LOOP "1: subs %0, %0, #1\n b.ne 1b"
#elif defined(__arm__)
#define LOOP "1: subs %0, %0, #1\n bne 1b"
#elif defined(__x86_64__) || defined(__i386__)
#define LOOP "1: sub $1, %0\n jnz 1b"
#else
#define LOOP ""
#endif

const bool workload_has_loop = sizeof LOOP > 1;

void workload_loop(void)
{
    unsigned long turns = WORKLOAD_INSTRUCTIONS / 2;
    __asm__ volatile(LOOP : "+r"(turns) : : "cc");
}

static struct rusage usage(void)
{
    struct rusage totals = {0};
    getrusage(RUSAGE_SELF, &totals);
    return totals;
}

int64_t account_page_faults(void)
{
    struct rusage totals = usage();
    return (int64_t)totals.ru_minflt + totals.ru_majflt;
}

int64_t account_context_switches(void)
{
    struct rusage totals = usage();
    return (int64_t)totals.ru_nvcsw + totals.ru_nivcsw;
}

int64_t account_cpu_ns(void)
{
    return clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}
