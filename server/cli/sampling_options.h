/* The options that say what to sample, which several commands share. */
#ifndef CLI_SAMPLING_OPTIONS_H
#define CLI_SAMPLING_OPTIONS_H

#include "cli/command.h"
#include "measure/settings.h"

#define SIMULATE_GPU_OPTION                                                                                  \
    {                                                                                                        \
        "simulate-gpu", 0, "KEY", "play a made-up game on a simulated Mali, such as G710"                    \
    }

/* -e, --interval, --per-cpu, --per-thread, --no-inherit, those for stacks, and --simulate-gpu. */
extern const cli_option sampling_options[];
/* -a, --pid, --app and --cgroup. */
extern const cli_option target_options[];

/* Reads whichever of these, and --duration, were given. Free the settings whether or not it succeeds. */
bool cli_settings(const invocation *call, settings *out, problem *why);

#endif
