/* Functions' ranges of addresses, in order, for each kind of symbol table. */
#ifndef PROFILE_SYMBOLS_RANGES_H
#define PROFILE_SYMBOLS_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct code_range {
    uint64_t start;
    uint32_t size;
    uint32_t key; /* The table's own, by which it finds the name. */
} code_range;

static inline bool range_holds(const code_range *range, uint64_t address)
{
    return address - range->start < range->size;
}

/* By start, then by key. */
void sort_ranges(code_range *ranges, size_t count);
/* How many of the sorted ranges start at or before the address. */
size_t ranges_up_to(const code_range *ranges, size_t count, uint64_t address);

#endif
