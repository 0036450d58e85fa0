/* Finds the entry of a file's .eh_frame that describes an address. */
#ifndef PROFILE_UNWIND_TABLES_H
#define PROFILE_UNWIND_TABLES_H

#include "profile/unwind/engine.h"

/* Start from {file, serial}. */
typedef struct unwind_tables {
    const elf_file *file;
    uint64_t serial;
    bool is_indexed;
    uint64_t header; /* Entries are relative to this address. */
    size_t count;
    struct table_entry *built; /* Where the file has no .eh_frame_hdr, as a static program. */
} unwind_tables;

/* `space` is the engine's. */
bool unwind_tables_find(unwind_tables *tables, const unwind_engine *engine, void *space, uint64_t address,
                        frame_description *out);
void unwind_tables_free(unwind_tables *tables);

#endif
