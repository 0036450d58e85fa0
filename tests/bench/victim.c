/* Spins on every core for some seconds, and prints the share of one core, in percent, that went missing in
 * gaps of more than 1 us. That includes interrupts, which no process's CPU time shows. */
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    pthread_t thread;
    int64_t length_ns;
    int64_t taken_ns;
} spinner;

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void *spin(void *arg)
{
    spinner *s = arg;
    int64_t taken = 0;
    for (int64_t before = now(), end = before + s->length_ns, after; before < end; before = after)
        if ((after = now()) - before > 1000)
            taken += after - before;
    s->taken_ns = taken;
    return NULL;
}

int main(int argc, char **argv)
{
    static spinner spinners[CPU_SETSIZE];
    int64_t length_ns = (int64_t)(1e9 * (argc > 1 ? strtod(argv[1], NULL) : 2));
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    int count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setaffinity_np(&attributes, sizeof one, &one);
        spinner *s = &spinners[count++];
        s->length_ns = length_ns;
        pthread_create(&s->thread, &attributes, spin, s);
        pthread_attr_destroy(&attributes);
    }
    int64_t taken_ns = 0;
    while (count-- > 0) {
        pthread_join(spinners[count].thread, NULL);
        taken_ns += spinners[count].taken_ns;
    }
    printf("%f\n", 100.0 * (double)taken_ns / (double)length_ns);
    return 0;
}
