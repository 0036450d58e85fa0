/* What the explanations of slow frames add to a diagnosis. */
#ifndef DIAGNOSIS_WAITING_H
#define DIAGNOSIS_WAITING_H

#include "session/reader.h"

enum { MOST_CAUSES = 5 };

typedef struct slow_cause {
    const char *cause;
    size_t count;
    int64_t extra_ns;
    char text[256];
} slow_cause;

typedef struct slow_frames {
    bool are_known;    /* The session has frames and scheduling. */
    char summary[512]; /* Empty if none was slow. */
    slow_cause causes[MOST_CAUSES];
    size_t cause_count;
    struct slow_frame *frames; /* In order of time. */
    size_t count;
} slow_frames;

bool slow_frames_read(slow_frames *out, reader *session, time_range range, problem *why);
void slow_frames_free(slow_frames *self);

/* The share of the window that slow frames lost to waiting, blocked or for a CPU. 0 if they lost more to
 * other causes, and NaN if they are not known. */
double waiting_share(const slow_frames *self, time_range window);

#endif
