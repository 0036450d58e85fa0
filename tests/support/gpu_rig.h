/* A machine for GPU tests: a clock that the test moves, a driver, faults between the driver and the library,
 * and a sampler that is polled on the test's own thread. Nothing in it depends on real time. */
#ifndef TESTS_SUPPORT_GPU_RIG_H
#define TESTS_SUPPORT_GPU_RIG_H

#include <string.h>

#include "core/sampling/sampler.h"
#include "gpu/mali/sim/driver.h"

#define MS INT64_C(1000000)
#define SECOND (1000 * MS)

typedef struct {
    uint32_t width;
    size_t count;
    int64_t *rows;
} rig_stream;

typedef struct {
    hws_os native; /* Sees only the files below `root`. */
    hws_os clock;  /* Over `native`. */
    hws_os faults; /* Over the driver. */
    const char *root;
    hws_sim *sim;

    int64_t raw_ns;    /* CLOCK_MONOTONIC_RAW and CLOCK_MONOTONIC. */
    int64_t offset_ns; /* What CLOCK_BOOTTIME is ahead by. */

    const char *refused_path; /* Opening it, or making this request, fails with `refusal`. */
    uint32_t refused_request;
    int refusal;
    int dead_fd; /* Until it is closed, polling it gives only `dead_events`. */
    short dead_events;
    int calls_to_failure; /* Counts down; the call that reaches 0 fails. */
    int held;             /* Open descriptors and mappings. */
    int reader_fd;        /* The last one that was mapped. */
    unsigned requests;

    hws_context *context;
    hws_sampler *sampler;
    hws_error error;
    hws_series_set *series;
    rig_stream streams[8];
    /* The samplers that rig_select() has put aside. */
    struct {
        hws_sampler *sampler;
        hws_series_set *series;
        rig_stream streams[8];
    } aside[3];
    unsigned selected;
    char notes[4096];
    char conditions[1024]; /* "key=value\n" */
    char facts[8192];      /* "path=value\n" */
} gpu_rig;

/* Each test is a process of its own. */
extern gpu_rig rig;

/* Starts afresh, with no driver. */
void rig_reset(void);
hws_sim_model rig_model(const char *product);
/* The same with no game: only hws_sim_count() moves the counters. */
hws_sim_model rig_quiet_model(const char *product);
/* Starts afresh with the simulator as the driver. */
void rig_simulate(hws_sim_model model);
/* Makes `driver`, a layer over rig.clock or the simulator, the library's kernel. */
void rig_use(const hws_os *driver);

/* Records what the driver answers while `work` makes one sample of the series, as `check --bundle` does.
 * Gives the total that the same sample has when only the recording answers. */
double rig_replay(const hws_os *driver, const char *series, void (*work)(void));

/* Opens and starts a sampler. A failure is in rig.error. */
hws_status rig_try(const char *counters, int64_t interval_ns);
void rig_start(const char *counters, int64_t interval_ns);
/* Lets time pass, polling as often as the GPU source asked. */
void rig_run(int64_t ns);
void rig_poll(void);
/* Makes another of three samplers the one that the other calls mean. They share the context. */
void rig_select(unsigned which);
/* The same as rig_run() for all of them, in steps of 1 ms. */
void rig_run_all(int64_t ns);
void rig_close_sampler(void);
/* Makes a symbolic link below the root. */
void rig_link(const char *path, const char *target);
void rig_suspend(int64_t ns);
void rig_stop(void);
/* Closes everything, and checks that nothing is left open. */
void rig_close(void);
const char *rig_describe(void);

bool rig_has(const char *series);
size_t rig_rows(const char *series);
const int64_t *rig_row(const char *series, size_t row);
int64_t rig_stored(const char *series, size_t row);
double rig_value(const char *series, size_t row);
/* Over the rows that end in (from, to], counted from the sampler's start. */
hws_reading rig_window(const char *series, int64_t from_ns, int64_t to_ns);
hws_reading rig_whole(const char *series);
int64_t rig_lost(void);
bool rig_is_estimate(const char *series);

#define assert_contains(text, part)                                                                          \
    ck_assert_msg(strstr((text), (part)) != NULL, "no \"%s\" in: %.900s", (part), (text))

#endif
