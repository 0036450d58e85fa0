/* A store in a temporary folder, for runs that are not to be kept. */
#ifndef VERSUS_SCRATCH_STORE_H
#define VERSUS_SCRATCH_STORE_H

#include <limits.h>

#include "session/sessions.h"

/* Start from {0}. */
typedef struct scratch_store {
    store *sessions;
    char folder[PATH_MAX];
} scratch_store;

store *scratch_store_open(scratch_store *self, problem *why);
/* Closes it and removes it, if it was opened. */
void scratch_store_remove(scratch_store *self);

#endif
