/* Work with known stacks, which tests compile in several ways: callers MODE MS [LIBRARY...]. Built with
 * -DPLUGIN=NAME it is a library whose work is in that function. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline, noclone, no_icf))

static volatile unsigned long sink;

static KEPT void leaf(unsigned long turns)
{
    while (turns-- > 0)
        sink += turns;
}

/* Each does something after its call, or that would become a jump. */
#define CALLER(name, share)                                                                                  \
    static KEPT void name(unsigned long turns)                                                               \
    {                                                                                                        \
        leaf((share)*turns);                                                                                 \
        sink++;                                                                                              \
    }

CALLER(sixty, 6)
CALLER(thirty, 3)
CALLER(ten, 1)

static double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Rounds are of uneven length, so that they never keep step with the samples. */
static KEPT void split(long ms)
{
    unsigned seed = 1;
    for (double end = thread_ms() + (double)ms; thread_ms() < end;) {
        unsigned long turns = 100000 + ((seed = seed * 1664525 + 1013904223) >> 8) % 100000;
        sixty(turns);
        thirty(turns);
        ten(turns);
    }
}

#ifdef PLUGIN
KEPT void PLUGIN(long ms)
{
    split(ms);
    sink++;
}

void run(long ms)
{
    PLUGIN(ms);
    sink++;
}
#else
static long work_ms;

static KEPT void *in_thread(void *arg)
{
    pthread_setname_np(pthread_self(), "worker");
    split(work_ms);
    return arg;
}

static KEPT void in_handler(int signal)
{
    split(work_ms);
    sink += (unsigned long)signal;
}

static KEPT void in_child(void)
{
    split(work_ms);
    _exit(0);
}

static KEPT void recurse(int depth)
{
    volatile char room[1024];
    room[0] = (char)depth;
    if (depth > 0)
        recurse(depth - 1);
    else
        split(work_ms);
    sink += (unsigned long)room[0];
}

static KEPT void touch_pages(long count)
{
    for (long at = 0; at < count; at++) {
        char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        *(volatile char *)page = 1;
        munmap(page, 1);
    }
}

static KEPT void in_kernel(void)
{
    for (double end = thread_ms() + (double)work_ms; thread_ms() < end;)
        touch_pages(100);
}

static KEPT void nap(void)
{
    usleep(20000);
    sink++;
}

static void *echo(void *pipes)
{
    char byte;
    while (read(((int *)pipes)[0], &byte, 1) == 1 && write(((int *)pipes)[3], &byte, 1) == 1)
        continue;
    return NULL;
}

static KEPT void chatter(void)
{
    static int pipes[4];
    pthread_t thread;
    char byte = 0;
    if (pipe(pipes) != 0 || pipe(pipes + 2) != 0 || pthread_create(&thread, NULL, echo, pipes) != 0)
        exit(1);
    for (long left = work_ms * 100;
         left > 0 && write(pipes[1], &byte, 1) == 1 && read(pipes[2], &byte, 1) == 1;)
        left--;
}

int main(int argc, char **argv)
{
    const char *mode = argv[1];
    work_ms = atol(argv[2]);
    pthread_t thread;
    if (strcmp(mode, "later") == 0 && (puts("ready") < 0 || fflush(stdout) != 0 || getchar() == EOF))
        return 1;
    if (strcmp(mode, "thread") == 0 && pthread_create(&thread, NULL, in_thread, NULL) == 0) {
        pthread_join(thread, NULL);
    } else if (strcmp(mode, "signal") == 0) {
        signal(SIGUSR1, in_handler);
        raise(SIGUSR1);
    } else if (strcmp(mode, "fork") == 0) {
        if (fork() == 0)
            in_child();
        wait(NULL);
    } else if (strcmp(mode, "deep") == 0) {
        recurse(200);
    } else if (strcmp(mode, "kernel") == 0) {
        in_kernel();
    } else if (strcmp(mode, "chatter") == 0) {
        chatter();
    } else if (strcmp(mode, "nap") == 0) {
        for (long left = work_ms; left > 0; left -= 20)
            nap();
#ifndef STATIC
    } else if (strcmp(mode, "plugins") == 0) {
        for (int at = 3; at < argc; at++) {
            void *library = dlopen(argv[at], RTLD_NOW);
            ((void (*)(long))dlsym(library, "run"))(work_ms);
            dlclose(library);
        }
#endif
    } else {
        split(work_ms);
    }
    return 0;
}
#endif
