/* What each process has mapped for execution, as of the change last applied. */
#ifndef PROFILE_SPACES_H
#define PROFILE_SPACES_H

#include "profile/modules.h"
#include "profile/symbols/jit_map.h"

typedef struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t file_offset;
    module *module; /* NULL for memory that is no file. */
} mapping;

typedef struct address_space {
    struct address_space *next;
    int pid;
    int parent;
    bool is_complete;  /* Otherwise /proc may know of more. */
    bool is_starting;  /* It has called exec, and no sample has had an address of the new program yet. */
    bool is_doubted;   /* Changes may have been lost. */
    mapping *mappings; /* By address. */
    size_t count;
    jit_map *jit;
    int64_t jit_checked_ns;
} address_space;

enum { SPACE_BUCKETS = 256 };

/* Start from {modules}. */
typedef struct space_set {
    module_set *modules;
    address_space *buckets[SPACE_BUCKETS];
    size_t count;
} space_set;

void spaces_apply(space_set *set, const hws_process_change *change);
/* NULL if there is no room. It lasts until the next change. */
address_space *space_of(space_set *set, int pid);
/* NULL if nothing executable is there. It lasts until the next call. `tid` is a living thread of the process.
 */
const mapping *space_find(space_set *set, address_space *space, int tid, uint64_t address);
void space_set_free(space_set *set);

#endif
