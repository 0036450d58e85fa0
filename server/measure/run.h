/* One measurement from start to finish on the calling thread, as `record` and `stat` make it. */
#ifndef MEASURE_RUN_H
#define MEASURE_RUN_H

#include "measure/machine.h"
#include "measure/settings.h"
#include "session/sessions.h"

typedef struct run_plan {
    const machine *host;
    const settings *wanted;
    char **command;        /* Launched and measured from exec to exit. With another target, that is measured
                              instead. */
    bool output_to_stderr; /* The command's standard output goes to standard error. */
    store *sessions;       /* NULL to store nothing. */
    const char *name;
    const hws_sink *sink; /* Also gets the samples. May be NULL. */
    /* Called a few times a second. May be NULL. */
    void (*on_progress)(void *arg, const hws_progress *progress, int64_t session_id);
    void *arg;
} run_plan;

typedef struct run_result {
    int64_t session_id; /* 0 if nothing was stored. */
    hws_progress progress;
    int exit_code;    /* The command's, as a shell gives it: 127 if there is none, 128 + N for signal N. */
    int signal;       /* What killed the command, or 0. */
    bool interrupted; /* By Ctrl-C or SIGTERM. */
} run_result;

/* Runs until the duration passes, the target ends or the user interrupts. A command that fails is a result;
 * one that cannot be started is a problem, which stores nothing and sets `exit_code` too. */
bool run_measurement(const run_plan *plan, run_result *result, problem *why);

#endif
