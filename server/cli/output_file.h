/* Where a command's -o sends its output. A file appears whole or not at all, and a terminal gets no
 * control characters. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include <limits.h>

#include "session/sessions.h"

typedef struct output_file {
    text out;
    /* Private. */
    FILE *file;
    int error;
    unsigned char last_byte;
    int64_t bytes;
    char path[PATH_MAX];
    char partial[PATH_MAX + 16]; /* Empty unless the output is renamed into place. */
} output_file;

/* NULL or "-" is the standard output. Refuses the files of a store. `sessions` may be NULL. `self` must not
 * move until closed. */
bool output_open(output_file *self, const char *path, const store *sessions, problem *why);
/* Keeps the file only if the output is `complete` and all of it was written. */
bool output_close(output_file *self, bool complete, problem *why);

#endif
