/* Growing arrays. */
#ifndef SUPPORT_ARRAY_H
#define SUPPORT_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for one more item after `count`. `array` is the address of the array's pointer, NULL at first.
 * The capacity follows from the count, so grow an array only this way. False when memory runs out. */
static inline bool array_grow(void *array, size_t count, size_t item_size)
{
    void **items = array;
    bool is_full = (count & (count - 1)) == 0;
    void *grown = is_full ? realloc(*items, (count == 0 ? 1 : 2 * count) * item_size) : *items;
    *items = grown != NULL ? grown : *items;
    return grown != NULL;
}

#define ARRAY_GROW(items, count) array_grow(&(items), (size_t)(count), sizeof(*(items)))

/* Appends a zeroed item and counts it. Gives its address, or NULL when memory runs out. */
#define ARRAY_ADD(items, count)                                                                              \
    (ARRAY_GROW(items, count) ? memset(&(items)[(count)++], 0, sizeof(*(items))) : NULL)

#endif
