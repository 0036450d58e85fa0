/* Takes a known number of page faults. Each argument is a step:
 *   N         touch N fresh pages
 *   child=N   the same in a child process
 *   NAME=N    the same in a new thread of that name, which pauses before and after
 *   pause     print a line, and wait for one */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A sanitizer's shadow memory would take faults of its own. */
__attribute__((no_sanitize("address", "thread"))) static void touch(const char *count)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t size = strtoul(count, NULL, 10) * page;
    volatile char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += page)
        memory[at] = 1;
    munmap((void *)memory, size);
}

static void wait_for_line(void)
{
    puts("paused");
    fflush(stdout);
    for (int letter = 0; letter != '\n' && letter != EOF;)
        letter = getchar();
}

static void *run_thread(void *count)
{
    wait_for_line();
    touch(count);
    wait_for_line();
    return NULL;
}

static void in_child(const char *count)
{
    if (fork() == 0) {
        touch(count);
        _exit(0);
    }
    wait(NULL);
}

static void in_thread(const char *name, char *count)
{
    char own_name[16];
    pthread_t thread;
    pthread_getname_np(pthread_self(), own_name, sizeof own_name);
    pthread_setname_np(pthread_self(), name); /* So that it never has another. */
    pthread_create(&thread, NULL, run_thread, count);
    pthread_setname_np(pthread_self(), own_name);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    for (int at = 1; at < argc; at++) {
        char *count = argv[at];
        const char *name = strsep(&count, "=");
        if (strcmp(name, "pause") == 0)
            wait_for_line();
        else if (count == NULL)
            touch(name);
        else if (strcmp(name, "child") == 0)
            in_child(count);
        else
            in_thread(name, count);
    }
    return 0;
}
