/* A made-up --explain session, written turn by turn. Times are ms from its start, and a stack is its
 * functions' names, root first, between spaces. The machine has CPU 0 at up to 1 GHz and CPU 1 at up to 2
 * GHz. */
#ifndef TESTS_SUPPORT_SCRIPTED_H
#define TESTS_SUPPORT_SCRIPTED_H

#include "measure/session_writer.h"

typedef enum script_sight { SEES_NO_SWITCHES, SEES_AS_USER, SEES_AS_ROOT } script_sight;

/* Threads below 100 are the target's, process 10. Any other is a process of its own. */
enum { SCRIPT_TARGET = 10, SCRIPT_FIRST_STRANGER = 100 };

typedef struct script_turn {
    int tid;
    double from, blocked, runnable, running;
    const char *waits_in, *runs_in; /* Either may be NULL. */
    int waker;
    bool on_little_core;
    double sampled_every; /* 1 if it is 0. */
} script_turn;

/* One at a time. */
void script_begin(store *sessions, script_sight sight);
void script_thread(int tid, const char *name);
/* Gives the turn's end. What an ordinary user cannot see is left out of that user's session. */
double script_take_turn(script_turn turn);
void script_frame(double from, double to, int tid);
void script_span(const char *name, double from, double to, int tid);
/* One row of gpu.util and the big core's clock. The little one is always at its top. */
void script_levels(double from, double to, int gpu_percent, int big_mhz);
void script_commit(void);
/* Gives the session's id. */
int64_t script_end(double now);

#endif
