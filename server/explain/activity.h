/* What threads did in one slow episode, or in several usual ones: their states, and their stacks. */
#ifndef EXPLAIN_ACTIVITY_H
#define EXPLAIN_ACTIVITY_H

#include "explain/result.h"
#include "explain/windows.h"
#include "session/schedule.h"

/* Stands for each episode's own thread where that is known, since a server's spans move between threads. */
enum { SUBJECT = -1 };

/* A thread's time in one state, cut to the episode. */
typedef struct stint {
    time_range range;
    int32_t pid, tid, cpu;
    int32_t waker; /* 0 unless a thread is known to have ended this wait. */
    thread_state state;
    bool is_target;
} stint;

typedef struct sighting {
    time_range range; /* Of no length for a sample of running code, or of a run of short waits. */
    double weight_ns;
    int32_t tid;
    hws_stack_kind kind;
    size_t first, depth; /* In the activity's `functions`. */
} sighting;

/* Start from {0}. */
typedef struct activity {
    stint *stints; /* Each thread's come in order. */
    size_t stint_count;
    sighting *sightings;
    size_t sighting_count;
    uint32_t *functions;
    size_t function_count;
    unsigned episode_count;
    bool is_incomplete; /* There was too much to hold. */
} activity;

/* Adds `count` episodes that fill the range. `thread` is theirs, or 0. */
void activity_add(activity *self, const schedule *threads, const stack_trigger *stacks, time_range range,
                  int32_t thread, unsigned count);
void activity_clear(activity *self);

/* For each episode. `within` may be NULL. */
state_times activity_times(const activity *self, int32_t tid, const windows *within);
/* The thread's first, or NULL. */
const stint *activity_find(const activity *self, int32_t tid);

#endif
