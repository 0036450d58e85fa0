/* Runs a command to its end with no sampler, at the least cost. */
#ifndef STAT_SPAWN_H
#define STAT_SPAWN_H

#include "measure/run.h"

/* Fills in the exit code, signal, `interrupted` and the command's times. Gives errno if it could not start.
 */
int spawn_and_wait(char **command, bool output_to_stderr, run_result *result);

/* A line for the shell that prepares or cleans up, whose failure is a problem. Accepts NULL. Its output goes
 * to standard error. */
bool run_helper_line(const char *line, const char *option, problem *why);

#endif
