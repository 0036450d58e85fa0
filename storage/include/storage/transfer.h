/* One session as a file of its own, to move it between stores. Both directions take flat memory. */
#ifndef STORAGE_TRANSFER_H
#define STORAGE_TRANSFER_H

#include <stdio.h>

#include "storage/view.h"

/* Stops when `write` returns false. */
void store_view_export(store_view *view, bool (*write)(void *arg, const void *bytes, size_t size), void *arg);

typedef struct store_import {
    FILE *file; /* Read twice from its start: the store is not touched until its checksum has passed. */
    /* Judges the session while nobody else can see it. */
    bool (*accept)(store_view *view);
    int64_t id;     /* Out. */
    bool duplicate; /* Out: the store had this session already, as `id`. */
} store_import;

bool store_import_file(store *self, store_import *import, store_error *error);

#endif
