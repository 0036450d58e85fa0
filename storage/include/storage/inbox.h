/* Values that any process hands to the one that records a session. They wait among its remarks. */
#ifndef STORAGE_INBOX_H
#define STORAGE_INBOX_H

#include "storage/store.h"

enum { STORE_MOST_PUT_SERIES = 256 };

typedef struct store_value {
    const char *name;
    bool is_count;
    double value;
    int64_t at_ns; /* Negative for now. */
} store_value;

/* Takes all or none. A series keeps its kind, and its times never go back. Sets each `at_ns`. */
bool store_put_values(store *self, int64_t id, store_value *values, size_t count, store_error *error);

/* Visits and removes those that wait, each series' in order. With none waiting, it only reads. */
void store_take_values(store *self, int64_t id, void (*visit)(void *arg, const store_value *value),
                       void *arg);

#endif
