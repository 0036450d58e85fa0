/* The machine being measured: the library's context, and what it tells as the API's JSON. */
#ifndef MEASURE_MACHINE_H
#define MEASURE_MACHINE_H

#include "hwscope/hwscope.h"
#include "support/json.h"

typedef struct machine_options {
    const char *sysroot; /* Each may be NULL. */
    const char *simulated_gpu;
    const char *listed_gpu;
} machine_options;

typedef struct machine machine;

bool runs_on_android(void);

machine *machine_open(const machine_options *options, problem *why);
void machine_close(machine *host);
const hws_context *machine_context(const machine *host);
const hws_os *machine_os(const machine *host);
bool machine_is_simulated(const machine *host);
/* Moves the calling thread, and those it starts later, to the slowest cluster. */
void machine_keep_off_big_cores(const machine *host);

/* GET /device. `target` may be NULL in these. */
cJSON *machine_device(const machine *host, const hws_target *target);
/* GET /counters: {counters, presets}. `names` is a comma-separated list, or NULL for all. */
cJSON *machine_counters(const machine *host, const hws_target *target, const char *names, problem *why);
/* GET /apps: {apps: [{name, pid, foreground}]}, the foreground app first. */
cJSON *machine_apps(const machine *host);

#endif
