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
    /* The rest is out. */
    int64_t id;
    bool duplicate; /* The store had this session already, as `id`. */
    bool merged;    /* The file added markers or names to that. */
    char *notes;    /* The file's own, for a duplicate. Free them. */
    char *tags;
} store_import;

bool store_import_file(store *self, store_import *import, store_error *error);

enum { STORE_FILE_HEAD_SIZE = 13 };
/* Whether a file that starts so can be imported at all. */
bool store_check_file_head(const uint8_t *bytes, size_t size, store_error *error);

#endif
