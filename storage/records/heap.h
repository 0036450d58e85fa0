/* A binary heap of items that are each a few integers. */
#ifndef STORAGE_RECORDS_HEAP_H
#define STORAGE_RECORDS_HEAP_H

#include "bytes.h"

/* Start from {width, comes_first}, and free `items`. */
typedef struct heap {
    size_t width;
    bool (*comes_first)(const int64_t *item, const int64_t *other);
    size_t count;
    byte_buffer items;
} heap;

/* Item 0 is the first. */
static inline int64_t *heap_item(const heap *self, size_t index)
{
    return (int64_t *)self->items.data + index * self->width;
}

/* A failure sticks to `items`. */
void heap_push(heap *self, const int64_t *item);
void heap_replace_first(heap *self, const int64_t *item);
void heap_drop_first(heap *self);

#endif
