/* A command that is forked first and executed later, so that its counters are ready when it begins. */
#ifndef MEASURE_LAUNCH_H
#define MEASURE_LAUNCH_H

#include <pthread.h>
#include <signal.h>

#include "hwscope/sampler.h"
#include "measure/exit_clock.h"
#include "support/problem.h"

typedef struct launch {
    pid_t pid;
    int exit_code; /* As a shell gives it. */
    int signal;
    bool is_released;
    int channel; /* Carries the environment to the child, and exec's errno back. */
    /* A thread of its own sees the exit, since the caller may be in the middle of a commit then. */
    pthread_t waiter;
    bool has_waiter;
    hws_sampler *sampler; /* Atomic: whoever takes it may use it. */
    exit_clock clock;
    bool is_end_unknown; /* It exited while nothing could see when. Set by launch_forget_sampler(). */
} launch;

/* The command gets `mask` as its signal mask. SIGCONT must be blocked until it is reaped. */
bool launch_prepare(launch *child, char **command, bool output_to_stderr, const sigset_t *mask, problem *why);
/* Lets it go with the sampler's environment, and tells that when it begins and ends. Gives exec's errno, or
 * 0. */
int launch_release(launch *child, hws_sampler *sampler);
/* Call before the sampler stops. */
void launch_forget_sampler(launch *child);
/* Once it has, this sets `exit_code` and `signal`. It stays a zombie, whose totals can be read, until reaped.
 */
bool launch_has_exited(launch *child);
/* Call now and then, so that a stop of hwscope that the command outlasted is not held against its end. */
void launch_forget_stops(launch *child);
/* Waits for it. One that was never released exits without running. */
void launch_reap(launch *child);

#endif
