/* A process to watch. It starts as many sleeping threads as its argument says, and prints "ready". Then for
 * each line "MS PAGES" of its input, a thread called Render uses that much CPU time and touches that many new
 * pages, and prints "done". It exits at the end of its input. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static void *sleep_on(void *arg)
{
    for (;;)
        pause();
    return arg;
}

static double thread_ms(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

/* A sanitizer would touch pages of its own. */
__attribute__((no_sanitize("address", "thread"))) static void *render(void *arg)
{
    pthread_setname_np(pthread_self(), "Render");
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char line[64];
    for (puts("ready"); fflush(stdout) == 0 && fgets(line, sizeof line, stdin) != NULL; puts("done")) {
        char *rest;
        double until = thread_ms() + strtod(line, &rest);
        size_t size = strtoul(rest, NULL, 10) * page;
        char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(memory, size, MADV_NOHUGEPAGE);
        for (size_t at = 0; memory != MAP_FAILED && at < size; at += page)
            memory[at] = 1;
        while (thread_ms() < until)
            continue;
    }
    return arg;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--)
        if (pthread_create(&thread, NULL, sleep_on, NULL) == 0)
            pthread_detach(thread);
    _exit(pthread_create(&thread, NULL, render, NULL) != 0 || pthread_join(thread, NULL) != 0);
}
