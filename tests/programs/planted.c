/* A game loop whose slow frames have known causes.
 *
 *   planted FRAMES SEED PLANTS [FOLDER]   PLANTS is some of the names in `plants`
 *   planted speed                         prints "mean MS" for frames of fixed work on two threads
 *   planted neighbour FOLDER              the real-time neighbour, which must not be the game's child
 *
 * A frame takes about 5 ms, and about one in six gets one of the plants, for 40 ms. Each frame is also a span
 * called "step". For each it prints "PLANT START_MS MS CPU_MS DELAY_MS", timed from the marker "first frame":
 * what it planted, and what the kernel says that its thread did. FOLDER is for the file of `io` and the
 * neighbour's pipe. `gpu` is planted only in the simulated GPU's heavy scenes, and with it the others only
 * before those. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "hwscope/annotate.h"

/* Each keeps a frame of its own on the stack: no inlining, cloning or tail call. */
#define NAMED __attribute__((noinline, used)) void
#define STAY() __asm__ volatile("")

#define PLANT_MS 40.0

static int save_fd = -1;
static int neighbour_fd = -1;
static pthread_mutex_t mesh_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t mesh_wanted, mesh_begun, level_wanted, level_ready, audio_wanted, audio_ready;

static double ms_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline __attribute__((always_inline)) void burn(double ms)
{
    for (double until = ms_on(CLOCK_THREAD_CPUTIME_ID) + ms; ms_on(CLOCK_THREAD_CPUTIME_ID) < until;)
        for (volatile int turn = 0; turn < 20000; turn++)
            continue;
}

static inline __attribute__((always_inline)) void rest(double ms)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(ms * 1e6)}, NULL);
    STAY();
}

NAMED update_world(void)
{
    burn(2);
}

NAMED draw_scene(void)
{
    burn(1);
}

NAMED pace_frame(void)
{
    rest(2);
}

NAMED solve_contacts(void)
{
    burn(PLANT_MS);
}

NAMED nap_on_timer(void)
{
    rest(PLANT_MS);
}

NAMED poll_network(void)
{
    for (double until = ms_on(CLOCK_MONOTONIC) + PLANT_MS; ms_on(CLOCK_MONOTONIC) < until;)
        rest(0.08);
}

NAMED wait_for_gpu(void)
{
    rest(PLANT_MS + 1);
}

NAMED save_game(void)
{
    static const char block[4096];
    for (double until = ms_on(CLOCK_MONOTONIC) + PLANT_MS; ms_on(CLOCK_MONOTONIC) < until;)
        if (pwrite(save_fd, block, sizeof block, 0) < 0 || fsync(save_fd) != 0)
            exit(1);
}

/* A sanitizer would touch pages of its own. */
__attribute__((no_sanitize("address", "thread"))) NAMED touch_textures(void)
{
    enum { SIZE = 1 << 20 };
    for (double until = ms_on(CLOCK_THREAD_CPUTIME_ID) + PLANT_MS; ms_on(CLOCK_THREAD_CPUTIME_ID) < until;) {
        volatile char *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (size_t at = 0; memory != MAP_FAILED && at < SIZE; at += 4096)
            memory[at] = 1;
        munmap((void *)memory, SIZE);
    }
}

NAMED inflate_mesh(void)
{
    burn(PLANT_MS + 2);
}

static void *stream_meshes(void *arg)
{
    while (sem_wait(&mesh_wanted) == 0) {
        pthread_mutex_lock(&mesh_lock);
        sem_post(&mesh_begun);
        inflate_mesh();
        pthread_mutex_unlock(&mesh_lock);
    }
    return arg;
}

NAMED wait_for_mesh(void)
{
    sem_post(&mesh_wanted);
    sem_wait(&mesh_begun);
    pthread_mutex_lock(&mesh_lock);
    pthread_mutex_unlock(&mesh_lock);
    STAY();
}

NAMED decode_audio(void)
{
    burn(PLANT_MS + 3);
}

static void *decode(void *arg)
{
    while (sem_wait(&audio_wanted) == 0) {
        decode_audio();
        sem_post(&audio_ready);
    }
    return arg;
}

static void *load_levels(void *arg)
{
    while (sem_wait(&level_wanted) == 0) {
        sem_post(&audio_wanted);
        sem_wait(&audio_ready);
        sem_post(&level_ready);
    }
    return arg;
}

NAMED wait_for_level(void)
{
    sem_post(&level_wanted);
    sem_wait(&level_ready);
    STAY();
}

/* It takes the CPU either at once, or while this thread sleeps, which a switch record does not show. */
NAMED call_neighbour(void)
{
    static bool waits;
    waits = !waits;
    if (write(neighbour_fd, &waits, 1) != 1)
        exit(1);
}

static const struct {
    const char *name;
    void (*plant)(void);
} plants[] = {{"work", solve_contacts},      {"sleep", nap_on_timer},   {"io", save_game},
              {"mutex", wait_for_mesh},      {"chain", wait_for_level}, {"faults", touch_textures},
              {"neighbour", call_neighbour}, {"polls", poll_network},   {"gpu", wait_for_gpu}};

enum { PLANTS = sizeof plants / sizeof *plants, GPU = PLANTS - 1, NONE = -1 };

/* The last CPU that it may use, which the neighbour shares. */
static void keep_to_one_cpu(void)
{
    cpu_set_t cpus;
    int cpu = CPU_SETSIZE - 1;
    sched_getaffinity(0, sizeof cpus, &cpus);
    while (!CPU_ISSET(cpu, &cpus))
        cpu--;
    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
}

static int open_in(const char *folder, const char *name, int flags)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (strcmp(name, "pipe") == 0 && mkfifo(path, 0666) == 0)
        chmod(path, 0666);
    return open(path, flags, 0666);
}

/* It prints "ready", and ends when the game does. 77 says that it may not be real-time. */
static int be_neighbour(const char *folder)
{
    pthread_setname_np(pthread_self(), "backup");
    keep_to_one_cpu();
    if (pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){.sched_priority = 1}) != 0)
        return 77;
    close(open_in(folder, "pipe", O_RDONLY | O_NONBLOCK));
    puts("ready");
    fflush(stdout);
    char waits;
    for (int fd = open_in(folder, "pipe", O_RDONLY); read(fd, &waits, 1) == 1;) {
        if (waits)
            rest(2);
        burn(PLANT_MS);
    }
    return 0;
}

static void start_thread(const char *name, void *(*run)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL) != 0)
        exit(1);
    pthread_setname_np(thread, name);
}

static double delay_ms(int schedstat)
{
    char text[96] = "";
    const char *second = pread(schedstat, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    return second != NULL ? strtod(second, NULL) / 1e6 : 0;
}

static int choose(const char *wanted, unsigned *seed, double at_ms)
{
    if (rand_r(seed) % 4 != 0)
        return NONE;
    if (strstr(wanted, "gpu") != NULL && at_ms > 2000)
        return at_ms > 3300 && at_ms < 8000 ? GPU : NONE;
    for (int tries = 0; tries < 100; tries++) {
        int plant = rand_r(seed) % GPU;
        if (strstr(wanted, plants[plant].name) != NULL)
            return plant;
    }
    return NONE;
}

NAMED run_frame(int plant)
{
    update_world();
    if (plant != NONE)
        plants[plant].plant();
    draw_scene();
    pace_frame();
    STAY();
}

NAMED simulate_slice(void)
{
    volatile unsigned state = 1;
    for (int turn = 0; turn < 100000; turn++)
        state = state * 1664525 + 1013904223;
}

static void *help_simulate(void *arg)
{
    while (sem_wait(&level_wanted) == 0) {
        simulate_slice();
        sem_post(&level_ready);
    }
    return arg;
}

/* Each frame hands out twenty jobs in turn, and does as many itself. */
static int measure_speed(void)
{
    enum { FRAMES = 150, JOBS = 20 };
    sem_init(&level_wanted, 0, 0);
    sem_init(&level_ready, 0, 0);
    start_thread("worker", help_simulate);
    hws_annotator *annotator = hws_annotator_open();
    double first = ms_on(CLOCK_MONOTONIC);
    for (int job = 0; job < FRAMES * JOBS; job++) {
        sem_post(&level_wanted);
        sem_wait(&level_ready);
        simulate_slice();
        if (job % JOBS == JOBS - 1)
            hws_frame_end(annotator);
    }
    printf("mean %.4f\n", (ms_on(CLOCK_MONOTONIC) - first) / FRAMES);
    fflush(stdout);
    _exit(0);
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "neighbour") == 0)
        return be_neighbour(argv[2]);
    if (argc == 2 && strcmp(argv[1], "speed") == 0)
        return measure_speed();
    if (argc < 4)
        return 2;
    unsigned seed = (unsigned)atoi(argv[2]);
    sem_t *const semaphores[] = {&mesh_wanted, &mesh_begun,   &level_wanted,
                                 &level_ready, &audio_wanted, &audio_ready};
    for (size_t at = 0; at < sizeof semaphores / sizeof semaphores[0]; at++)
        sem_init(semaphores[at], 0, 0);
    start_thread("streamer", stream_meshes);
    start_thread("loader", load_levels);
    start_thread("decoder", decode);
    if (argc > 4 && strstr(argv[3], "io") != NULL)
        save_fd = open_in(argv[4], "saved", O_WRONLY | O_CREAT);
    if (argc > 4 && strstr(argv[3], "neighbour") != NULL) {
        keep_to_one_cpu();
        neighbour_fd = open_in(argv[4], "pipe", O_WRONLY);
    }
    static char printed[1 << 20];
    setvbuf(stdout, printed, _IOFBF, sizeof printed);
    int schedstat = open("/proc/thread-self/schedstat", O_RDONLY);
    hws_annotator *annotator = hws_annotator_open();
    hws_mark(annotator, "first frame");
    hws_frame_end(annotator);
    double first = ms_on(CLOCK_MONOTONIC);
    double before[] = {first, ms_on(CLOCK_THREAD_CPUTIME_ID), delay_ms(schedstat)};
    for (int frame = 0, last_plant = 0, frames = atoi(argv[1]); frame < frames; frame++) {
        int plant = frame > last_plant + 2 ? choose(argv[3], &seed, before[0] - first) : NONE;
        last_plant = plant != NONE ? frame : last_plant;
        hws_span_begin(annotator, "step");
        run_frame(plant);
        hws_span_end(annotator);
        hws_frame_end(annotator);
        const double after[] = {ms_on(CLOCK_MONOTONIC), ms_on(CLOCK_THREAD_CPUTIME_ID), delay_ms(schedstat)};
        printf("%s %.3f %.3f %.3f %.3f\n", plant != NONE ? plants[plant].name : "none", before[0] - first,
               after[0] - before[0], after[1] - before[1], after[2] - before[2]);
        memcpy(before, after, sizeof before);
    }
    fflush(stdout);
    _exit(0);
}
