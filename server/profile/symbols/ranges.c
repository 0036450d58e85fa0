#include "profile/symbols/ranges.h"

#include <stdlib.h>

static int by_start(const void *left, const void *right)
{
    const code_range *a = left;
    const code_range *b = right;
    return a->start != b->start ? (a->start > b->start ? 1 : -1) : (a->key > b->key) - (a->key < b->key);
}

void sort_ranges(code_range *ranges, size_t count)
{
    if (count > 1)
        qsort(ranges, count, sizeof *ranges, by_start);
}

size_t ranges_up_to(const code_range *ranges, size_t count, uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (ranges[middle].start <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
