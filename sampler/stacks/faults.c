#include "stacks/faults.h"

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PAGES = 64, ROUNDS = 4 };

static int64_t time_fresh_pages(const hws_os *os)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    void *memory;
    if (os->mmap(os, PAGES * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0,
                 &memory) != 0)
        return 0;
    int64_t before_ns = os->now(os, CLOCK_THREAD_CPUTIME_ID);
    for (size_t page = 0; page < PAGES; page++)
        ((volatile char *)memory)[page * page_size] = 1;
    int64_t took_ns = os->now(os, CLOCK_THREAD_CPUTIME_ID) - before_ns;
    os->munmap(os, memory, PAGES * page_size);
    return took_ns;
}

int64_t hws_time_faults(const hws_os *os)
{
    int64_t least_ns = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t took_ns = time_fresh_pages(os);
        least_ns = took_ns < least_ns ? took_ns : least_ns;
    }
    return least_ns * HWS_FAULTS_PER_STACK / PAGES;
}
