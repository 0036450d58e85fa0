/* Why frames or spans were slow. Times are ns from the session's start. */
#ifndef EXPLAIN_RESULT_H
#define EXPLAIN_RESULT_H

#include "session/ranges.h"
#include "session/stacks.h"

typedef enum cause {
    CAUSE_UNKNOWN,
    CAUSE_RUNNING,
    CAUSE_RUNNABLE,
    CAUSE_BLOCKED,
    CAUSE_GPU,
    CAUSE_THROTTLED
} cause;

/* Why a cause is unknown. */
typedef enum doubt { DOUBT_NONE, DOUBT_NO_SCHEDULE, DOUBT_NO_THREAD, DOUBT_LOSS, DOUBT_MIXED } doubt;

/* Function numbers, root first. */
typedef struct call_path {
    uint32_t *functions;
    size_t depth;
    const char *named; /* The program's own function that it is known by, or NULL. */
} call_path;

typedef struct state_times {
    int64_t running_ns, runnable_ns, blocked_ns;
} state_times;

enum { PARTY_NAME_SIZE = 64 };

/* A thread or, with no tid, a process. Nobody has neither. */
typedef struct party {
    int32_t pid, tid;
    char name[PARTY_NAME_SIZE];
} party;

typedef struct slow_episode {
    time_range range;
    time_range usual; /* A usual one nearby. */
    int64_t usual_ns;
    cause cause;
    doubt doubt;
    party thread;
    bool has_times;
    state_times times;
    int64_t cause_ns; /* What the cause took, beyond the usual. */
    call_path stack;
    party by;
    cause by_cause; /* What a thread that was waited for did meanwhile. */
    call_path by_stack;
    double level;   /* How busy the GPU was, or how fast the CPU against the usual: from 0 to 1. */
    bool has_moved; /* To slower cores. */
} slow_episode;

/* The slow ones that have a cause, function and culprit in common. */
typedef struct cause_total {
    cause cause;
    size_t count;
    int64_t extra_ns;
    const char *function; /* These two may be NULL. */
    const char *by;
} cause_total;

typedef struct explanation {
    time_range range;
    char *span;         /* NULL for frames. */
    const char *reason; /* Why there is nothing to explain, or NULL. */
    hws_loss lost;
    size_t count; /* Of frames or spans in the range. */
    int64_t episodes_ns;
    slow_episode *slow; /* In order of time. */
    size_t slow_count;
    cause_total *totals; /* The most extra time first. */
    size_t total_count;
    function_table functions;
} explanation;

static inline int64_t extra_time(const slow_episode *slow)
{
    return range_length(slow->range) - slow->usual_ns;
}

#endif
