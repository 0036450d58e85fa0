/* The files that processes have mapped. Each is opened when a sample first has an address in it, and all
 * processes share it. */
#ifndef PROFILE_MODULES_H
#define PROFILE_MODULES_H

#include "hwscope/stacks.h"
#include "profile/symbols/elf_symbols.h"
#include "profile/unwind/tables.h"
#include "storage/keyed_table.h"

typedef struct module {
    uint64_t serial; /* From 1. */
    uint64_t inode;
    uint64_t file_offset;
    bool was_deleted;
    int missing_for; /* The last thread through which it could not be opened. */
    uint64_t used_at;
    elf_file *file; /* These three are there while it is open. */
    elf_symbols *symbols;
    unwind_tables tables;
    char path[];
} module;

/* Start from module_set_new(). */
typedef struct module_set {
    keyed_table by_identity;
    elf_cache *cache;
    size_t open_count;
    uint64_t clock;
    int64_t began_s; /* Unix time. */
} module_set;

module_set module_set_new(void);
/* NULL for memory that is no file, or if there is no room. It lasts as long as the set. */
module *module_of_mapping(module_set *set, const hws_process_change *mapping);
/* Opens it unless it is open, as one of these threads sees its files, and may close another. False if it
 * cannot be had, or its path now leads to another file. */
bool module_open(module_set *set, module *one, const int tids[2], uint64_t start, uint64_t end);
const char *module_name(const module *one);
void module_set_free(module_set *set);

#endif
