/* What a machine answered, call by call. A run has named steps, and each call ("file /proc/stat") has the
 * answers that it got, placed by the step and by how often it had been made in that step. An answer holds
 * until the next, so a repeated one is kept once, and code that has since come to ask more, less or in
 * another order still gets what the machine would have said. One thread uses a tape. */
#ifndef CHECK_BUNDLE_TAPE_H
#define CHECK_BUNDLE_TAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TAPE_CALL_SIZE 768

typedef struct tape_place {
    int64_t step;
    int64_t nth;
} tape_place;

typedef struct tape_answer {
    tape_place place;
    int64_t result;
    char *bytes; /* Terminated too. */
    size_t size;
} tape_answer;

typedef struct tape_track {
    char *call;
    tape_answer *answers; /* In order of place. */
    size_t count;
    tape_place next;
    struct tape_track *same_hash;
} tape_track;

/* Start from zero. */
typedef struct tape {
    char **steps;
    size_t step_count;
    int64_t step;
    tape_track **tracks; /* In order of first use. */
    size_t track_count;
    tape_track *by_hash[4096];
    bool failed; /* Memory ran out. */
} tape;

void tape_free(tape *self);

/* Adds a step and moves to it. */
void tape_add_step(tape *self, const char *name);
/* Moves to a step. False if there is none of that name. */
bool tape_seek(tape *self, const char *name);

/* Counts one more such call in this step, and gives its place. */
tape_place tape_advance(tape *self, const char *call);
/* Copies the bytes. Does nothing if the call's last answer was the same. */
void tape_put(tape *self, const char *call, tape_place place, int64_t result, const void *bytes, size_t size);
/* The answer that held at that place, or before any the first. NULL if the call was never made. */
const tape_answer *tape_get(tape *self, const char *call, tape_place place);

#endif
