/* hwscope run: the command takes this process's place, so its signals, terminal and exit code are its own. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "hwscope/watchable.h"

static hws_status set_variable(void *unused, const char *key, const char *value, hws_error *error)
{
    if (setenv(key, value, 1) == 0)
        return HWS_OK;
    *error = (hws_error){.status = HWS_ERR_NO_MEMORY, .cause = "out of memory"};
    return error->status;
}

static int run_watchably(invocation *call, problem *why)
{
    hws_error error = {0};
    if (call->launched == NULL) {
        problem_set(why, PROBLEM_INVALID, "as in `hwscope run -- ./game`", "name a command to run");
        return 0;
    }
    if (hws_become_watchable(set_variable, NULL, &error) != HWS_OK) {
        problem_set_from_sampler(why, &error);
        return 0;
    }
    execvp(call->launched[0], call->launched);
    int failure = errno;
    problem_set(why, PROBLEM_INVALID, "check its name and that it is executable", "cannot run %.200s: %s",
                call->launched[0], strerror(failure));
    return failure == ENOENT ? 127 : 126;
}

const cli_command run_command = {
    .name = "run",
    .usage = "-- CMD",
    .summary = "Start a program whose frames, kernels and spans a server can then watch",
    .details = "It measures nothing itself. Make the program the target, by name or pid, of `hwscope serve` "
               "or `hwscope record`,\n"
               "before or after it starts. Only this user's hwscope, or root's, can read it.",
    .launches = true,
    .run = run_watchably,
};
