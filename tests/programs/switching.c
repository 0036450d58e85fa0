/* Threads that run, sleep and wake each other. Each prints "NAME TID RUNNING_NS RUNNABLE_NS LIFE_NS SWITCHES"
 * by the kernel's account as it ends. switching MS          "spinner" and "rival" share a CPU with "sleeper";
 * "ping" and "pong" take turns of 1 ms switching MS ROUNDS   only "ping" and "pong", as fast as they can, for
 * that many rounds */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long long length_ns;
static long long rounds;
static sem_t turns[2];

static long long clock_now(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void spin(long long ns)
{
    for (long long end = clock_now(CLOCK_THREAD_CPUTIME_ID) + ns; clock_now(CLOCK_THREAD_CPUTIME_ID) < end;)
        continue;
}

static void take_turns(int side)
{
    for (long long left = rounds > 0 ? rounds : length_ns / 4000000; left > 0; left--) {
        sem_wait(&turns[side]);
        if (rounds == 0)
            spin(1000000);
        sem_post(&turns[!side]);
    }
}

typedef struct {
    const char *name;
    pthread_t thread;
    long long born_ns;
} role;

static void *play(void *arg)
{
    const role *self = arg;
    prctl(PR_SET_NAME, self->name);
    if (*self->name == 'p') {
        take_turns(strcmp(self->name, "pong") == 0);
    } else if (strcmp(self->name, "sleeper") == 0) {
        for (long long left = length_ns / 5000000; left > 0; left--)
            usleep(5000);
        /* Time for the last waits to be read from /proc. */
        usleep(200000);
    } else {
        spin(length_ns / 2);
    }
    char text[128] = "";
    FILE *file = fopen("/proc/thread-self/schedstat", "r");
    if (file == NULL || fgets(text, sizeof text, file) == NULL)
        exit(1);
    fclose(file);
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    printf("%s %ld %lld %lld %lld %ld\n", self->name, syscall(SYS_gettid), clock_now(CLOCK_THREAD_CPUTIME_ID),
           strtoll(strchr(text, ' '), NULL, 10), clock_now(CLOCK_MONOTONIC) - self->born_ns,
           usage.ru_nvcsw + usage.ru_nivcsw);
    return NULL;
}

int main(int count, char **arguments)
{
    length_ns = count > 1 ? strtoll(arguments[1], NULL, 10) * 1000000 : 0;
    rounds = count > 2 ? strtoll(arguments[2], NULL, 10) : 0;
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
    sem_init(&turns[0], 0, 1);
    sem_init(&turns[1], 0, 0);
    role roles[] = {{"ping"}, {"pong"}, {"spinner"}, {"rival"}, {"sleeper"}};
    const role *end = roles + (rounds > 0 ? 2 : sizeof roles / sizeof *roles);
    for (role *one = roles; one < end; one++) {
        one->born_ns = clock_now(CLOCK_MONOTONIC);
        pthread_create(&one->thread, NULL, play, one);
    }
    for (role *one = roles; one < end; one++)
        pthread_join(one->thread, NULL);
    /* LeakSanitizer would start a second process. */
    _exit(fflush(NULL) != 0);
}
