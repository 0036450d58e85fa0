/* Growing arrays. */
#ifndef HWS_CORE_ARRAY_H
#define HWS_CORE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Makes room for one more item after `count`. `items` is the address of the array's pointer, NULL at first.
 * The capacity follows from the count, so grow an array only this way. False when memory runs out. */
bool hws_array_grow(void *items, size_t count, size_t item_size);

#define HWS_GROW(items, count) hws_array_grow(&(items), (size_t)(count), sizeof(*(items)))

#endif
