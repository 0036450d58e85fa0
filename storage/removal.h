#ifndef STORAGE_REMOVAL_H
#define STORAGE_REMOVAL_H

#include "database.h"

/* Removes a hidden session whose lock the caller holds, a little at a time. */
bool session_remove(store *owner, int64_t id, store_error *error);
/* Finishes the imports and deletions that were cut short. */
void sessions_remove_abandoned(store *owner);

#endif
