/* Frames, or the spans of one name, and which of them are slow beside their neighbours. */
#ifndef EXPLAIN_EPISODES_H
#define EXPLAIN_EPISODES_H

#include "session/reader.h"

typedef struct episode {
    time_range range;
    int64_t usual_ns; /* The median length of those around it. */
    int32_t thread;   /* 0 where it is not known. */
    bool is_slow;
    bool is_usual;
} episode;

typedef struct episodes {
    episode *items; /* By start. */
    size_t count;
} episodes;

/* Takes the whole session's, so that a verdict does not depend on the range asked for. `span` is NULL for
 * frames. False when memory runs out. Free `items`. */
bool episodes_find(reader *source, const char *span, episodes *out);

#endif
