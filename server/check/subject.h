/* The machine being checked: a live one, whose answers go on a tape, or one that is replayed from it. A check
 * learns nothing but through the context and subject_observe(), so that it gives the same result either way.
 */
#ifndef CHECK_SUBJECT_H
#define CHECK_SUBJECT_H

#include "check/bundle/tape.h"
#include "check/report.h"
#include "hwscope/hwscope.h"

typedef struct check_subject {
    const hws_context *context;
    const hws_os *os;
    tape *answers;
    bool is_live;
    bool is_dump; /* Its files are another machine's, so no work can be run on it. */
    int pid;
    int app_pid; /* The app whose frames are checked, or 0. */
    check_report *report;
} check_subject;

/* Begins a step of the run. False in a replay that has no such step. */
bool subject_step(check_subject *subject, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A number that does not come through the library: `live` itself, or in a replay what it was then. */
int64_t subject_observe(check_subject *subject, const char *name, int64_t live);
void subject_wait(const check_subject *subject, int64_t ns);

#endif
