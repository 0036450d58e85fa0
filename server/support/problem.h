/* Why something could not be done, in words for the user. The API and the commands both print it. */
#ifndef SUPPORT_PROBLEM_H
#define SUPPORT_PROBLEM_H

#include <stdbool.h>

#include "hwscope/error.h"

typedef enum problem_code {
    PROBLEM_NONE,
    PROBLEM_INVALID,        /* Wrong usage or input. */
    PROBLEM_UNKNOWN_SERIES, /* No such counter, preset or series. */
    PROBLEM_NOT_FOUND,      /* No such session, marker or route. */
    PROBLEM_CONFLICT,       /* Not now: a session is recording, or is not. */
    PROBLEM_TOO_LARGE,
    PROBLEM_CANNOT_MEASURE,
    PROBLEM_BAD_FILE, /* A store or import that is foreign, damaged or too new. */
    PROBLEM_STORAGE,  /* Disk full, read-only or failing. */
    PROBLEM_BUSY,
    PROBLEM_UNAUTHORIZED,
    PROBLEM_FORBIDDEN,
    PROBLEM_METHOD,
    PROBLEM_FAILED
} problem_code;

typedef struct problem {
    problem_code code;
    char message[512];
    char hint[512]; /* A command stands in `backquotes`. */
} problem;

/* `hint` may be NULL; the message is a printf format. */
void problem_set(problem *out, problem_code code, const char *hint, const char *message, ...)
    __attribute__((format(printf, 4, 5)));
void problem_set_from_sampler(problem *out, const hws_error *error);

/* These give false, for `return refuse(...)`. Macros, so that static analysis sees that. */
#define refuse(...) (problem_set(__VA_ARGS__), false)
#define refuse_memory(out) refuse((out), PROBLEM_FAILED, "ask for less, or free some memory", "out of memory")
#define refuse_sampler(out, error) (problem_set_from_sampler((out), (error)), false)

const char *problem_name(problem_code code);
int problem_http_status(problem_code code);
int problem_exit_code(problem_code code);

#endif
