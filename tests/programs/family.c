/* Processes and threads of every shape. Each argument is a step, and the rest follow in whichever process or
 * thread the step leaves them to:
 *   pause      prints its id and waits for a line      burn=MS    uses that much CPU time
 *   hold=MB    touches memory and keeps it             spike=MB   touches memory and frees it
 *   child      goes on in a child, and waits for it    orphan     goes on in a grandchild whose parent exits
 *   leave      goes on in a thread; the first exits    disown     ignores SIGCHLD
 *   workers=N  forks N that wait                       threads=N  starts N that wait
 *   jobs=N     forks N in turn that burn 5 ms each     NAME:MS    a thread so named burns, then waits */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int finished[2];

static double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void burn(long ms)
{
    for (double end = thread_ms() + (double)ms; thread_ms() < end;)
        continue;
}

static void touch(long megabytes, int keeps)
{
    size_t size = (size_t)megabytes << 20;
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (!keeps)
        munmap(memory, size);
}

static void await_byte(int fd)
{
    char byte;
    if (read(fd, &byte, 1) != 1)
        _exit(0);
}

static void *idle(void *step)
{
    if (step != NULL) {
        char *colon = strchr(step, ':');
        *colon = '\0';
        prctl(PR_SET_NAME, step);
        burn(strtol(colon + 1, NULL, 10));
        if (write(finished[1], "", 1) != 1)
            _exit(1);
    }
    for (;;)
        pause();
    return NULL;
}

static void start_thread(void *(*run)(void *), void *arg)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 20);
    if (pthread_create(&thread, &small, run, arg) != 0)
        _exit(1);
}

static void go_on_in_child(void)
{
    if (fork() != 0)
        _exit(wait(NULL) < 0);
}

static void go_on_in_orphan(void)
{
    int alive[2];
    if (pipe(alive) != 0)
        _exit(1);
    if (fork() != 0) {
        close(alive[1]);
        wait(NULL);
        await_byte(alive[0]);
    }
    if (fork() != 0)
        _exit(0);
    setsid();
}

static void repeat(const char *step)
{
    if (*step == 't') {
        start_thread(idle, NULL);
    } else if (*step == 'w' && fork() == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        idle(NULL);
    } else if (*step == 'j' && fork() == 0) {
        burn(5);
        _exit(0);
    } else if (*step == 'j') {
        wait(NULL);
    }
}

static void *run_steps(void *arg)
{
    for (char **steps = arg; *steps != NULL; steps++) {
        char *step = *steps;
        long number = strtol(step + strcspn(step, "=") + (strchr(step, '=') != NULL), NULL, 10);
        if (strcmp(step, "pause") == 0) {
            dprintf(STDOUT_FILENO, "%d\n", (int)getpid());
            await_byte(STDIN_FILENO);
        } else if (strncmp(step, "burn=", 5) == 0) {
            burn(number);
        } else if (strncmp(step, "hold=", 5) == 0 || strncmp(step, "spike=", 6) == 0) {
            touch(number, *step == 'h');
        } else if (strcmp(step, "child") == 0) {
            go_on_in_child();
        } else if (strcmp(step, "orphan") == 0) {
            go_on_in_orphan();
        } else if (strcmp(step, "leave") == 0) {
            start_thread(run_steps, steps + 1);
            pthread_exit(NULL);
        } else if (strcmp(step, "disown") == 0) {
            signal(SIGCHLD, SIG_IGN);
        } else if (strchr(step, ':') != NULL) {
            start_thread(idle, strdup(step));
            await_byte(finished[0]);
        } else {
            while (number-- > 0)
                repeat(step);
        }
    }
    _exit(0);
}

int main(int argc, char **argv)
{
    if (pipe(finished) == 0)
        run_steps(argv + 1);
    return 1;
}
