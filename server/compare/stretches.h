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

/* A scene runs from a marker to the next. hwscope's own markers, such as "throttling began", start none. */
bool find_scenes(reader *session, time_range range, stretch_list *out, problem *why);
void free_stretches(stretch_list *list);

/* The spans so named that start within the range, or else the kernels, or else the scenes. They have no
 * `name`. */
bool find_spans(reader *session, const char *name, time_range range, const stretch_list *scenes,
                stretch_list *out, problem *why);

bool has_spans(reader *session, const char *name);

/* The time that some stretches cover, each moment once. Start from {0}, and free `items`. */
typedef struct cover {
    time_range *items; /* In time order, and apart from each other. */
    size_t count;
    int64_t stretches; /* How many went into it. */
    int64_t length_ns;
    bool out_of_memory;
} cover;

/* Add them in order of their starts. */
void cover_add(cover *self, time_range range);
/* Those that start within the window. */
void cover_add_spans(cover *self, const stretch_list *spans, time_range window);

/* The one name that all of a session's outermost spans have. */
bool find_only_span(reader *session, char *name, size_t size, problem *why);

#endif
