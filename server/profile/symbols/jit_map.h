/* The functions that a JIT lists in /tmp/perf-PID.map, as lines of "START SIZE NAME" in hex. The file grows
 * while the process runs, and a later line replaces an earlier one where they overlap. */
#ifndef PROFILE_SYMBOLS_JIT_MAP_H
#define PROFILE_SYMBOLS_JIT_MAP_H

#include <stdbool.h>

#include "profile/symbols/symbol.h"

typedef struct jit_map jit_map;

/* Looks in the process's own /tmp, under the id that it knows itself by. NULL if it has no map yet, or the
 * file is another user's or older than the process. */
jit_map *jit_map_open(int pid);
/* Takes the descriptor. */
jit_map *jit_map_open_file(int fd);
void jit_map_close(jit_map *map); /* These accept NULL. */

/* Reads the new lines, at the cost of one system call if there are none. True if there were any, and earlier
 * answers may then be out of date. */
bool jit_map_refresh(jit_map *map);
bool jit_map_find(const jit_map *map, uint64_t address, symbol *out);

#endif
