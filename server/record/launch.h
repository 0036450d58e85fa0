/* A command that is forked first and executed later, so that its counters are ready when it begins. */
#ifndef RECORD_LAUNCH_H
#define RECORD_LAUNCH_H

#include <signal.h>

#include "support/problem.h"

typedef struct launch {
    pid_t pid;
    int channel; /* Carries the environment to the child, and exec's errno back. */
} launch;

/* The command gets `mask` as its signal mask. */
bool launch_prepare(launch *child, char **command, bool output_to_stderr, const sigset_t *mask, problem *why);
/* Lets it go with these KEY=VALUE settings, ended by NULL. Gives exec's errno, or 0. */
int launch_release(launch *child, const char *const *environment);
/* It stays a zombie, whose totals can still be read, until launch_reap(). */
bool launch_has_exited(const launch *child);
/* Waits for it, and gives waitpid()'s status. One that was never released exits without running. */
int launch_reap(launch *child);

#endif
