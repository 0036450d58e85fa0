/* spans COUNT RATE: so many spans of three names, at so many a second (0 for all at once), then a marker.
 * spans: one thread sleeps in a span while the main thread takes 2,000 page faults in another. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "hwscope/hwscope.h"

enum { FAULTS = 2000, SETTLING_US = 300000 };

static hws_annotator *annotator;
static sem_t asleep;
static sem_t done;

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Time that it was kept from running is not made up for, so the rate is never passed. */
static void flood(long count, double rate)
{
    static const char *const names[] = {"parse", "lookup", "respond"};
    double due = now_s();
    for (long at = 0; at < count; at++) {
        hws_span_begin(annotator, names[at % 3]);
        if (rate > 0) {
            double now;
            for (due += 1 / rate; (now = now_s()) < due;)
                continue;
            due = now - due > 0.001 ? now : due;
        }
        hws_span_end(annotator);
    }
    hws_mark(annotator, "done");
}

static void *sleep_in_span(void *unused)
{
    pthread_setname_np(pthread_self(), "sleeper");
    usleep(SETTLING_US);
    hws_span_begin(annotator, "sleeping");
    sem_post(&asleep);
    sem_wait(&done);
    hws_span_end(annotator);
    usleep(SETTLING_US);
    return NULL;
}

static void fault_beside_sleeper(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *pages =
        mmap(NULL, FAULTS * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)pages, FAULTS * page, MADV_NOHUGEPAGE);
    sem_init(&asleep, 0, 0);
    sem_init(&done, 0, 0);
    pthread_t sleeper;
    pthread_create(&sleeper, NULL, sleep_in_span, NULL);
    sem_wait(&asleep);
    hws_span_begin(annotator, "faulting");
    usleep(SETTLING_US);
    for (size_t at = 0; at < FAULTS; at++)
        pages[at * page] = 1;
    usleep(SETTLING_US);
    hws_span_end(annotator);
    sem_post(&done);
    pthread_join(sleeper, NULL);
}

int main(int argc, char **argv)
{
    annotator = hws_annotator_open();
    if (argc == 3)
        flood(strtol(argv[1], NULL, 10), strtod(argv[2], NULL));
    else
        fault_beside_sleeper();
    hws_annotator_close(annotator);
    return 0;
}
