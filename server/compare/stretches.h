/* The stretches of one session that markers and spans pick out. */
#ifndef COMPARE_STRETCHES_H
#define COMPARE_STRETCHES_H

#include "session/reader.h"

typedef struct stretch {
    char *name;
    time_range range;
} stretch;

typedef struct stretch_list {
    stretch *items; /* In time order. */
    size_t count;
} stretch_list;

/* Whether a typed name means a marker's or a span's: letter case and spaces at the ends do not matter. */
bool is_same_label(const char *typed, const char *label);

/* From a marker or a time to the next such. NULL is the session's start or end. */
bool find_range(reader *session, const char *from, const char *to, time_range *out, problem *why);

/* A scene runs from a marker to the next. hwscope's own markers, such as "throttling began", start none. */
bool find_scenes(reader *session, time_range range, stretch_list *out, problem *why);
void free_stretches(stretch_list *list);

/* The spans so named that start within the range, or else the kernels, or else the scenes. They have no
 * `name`. */
bool find_spans(reader *session, const char *name, time_range range, const stretch_list *scenes,
                stretch_list *out, problem *why);

/* Adds ranges to a meter, in order of their starts. Time in which several overlap is added once. Start from
 * {sums}. */
typedef struct span_tally {
    meter *sums;
    int64_t count;
    int64_t covered_ns;
    int64_t until_ns;
} span_tally;

void tally_range(span_tally *tally, time_range range);
/* Those that start within the window. */
void tally_spans(span_tally *tally, const stretch_list *spans, time_range window);

/* The one name that all of a session's outermost spans have. */
bool find_only_span(reader *session, char *name, size_t size, problem *why);

#endif
