#include "records/heap.h"

static void put(heap *self, size_t index, const int64_t *item)
{
    memmove(heap_item(self, index), item, self->width * sizeof *item);
}

void heap_push(heap *self, const int64_t *item)
{
    if (buffer_extend(&self->items, self->width * sizeof *item) == NULL)
        return;
    size_t at = self->count++;
    for (; at > 0 && self->comes_first(item, heap_item(self, (at - 1) / 2)); at = (at - 1) / 2)
        put(self, at, heap_item(self, (at - 1) / 2));
    put(self, at, item);
}

void heap_replace_first(heap *self, const int64_t *item)
{
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < self->count; at = child) {
        child +=
            child + 1 < self->count && self->comes_first(heap_item(self, child + 1), heap_item(self, child));
        if (!self->comes_first(heap_item(self, child), item))
            break;
        put(self, at, heap_item(self, child));
    }
    put(self, at, item);
}

void heap_drop_first(heap *self)
{
    self->items.size -= self->width * sizeof(int64_t);
    heap_replace_first(self, heap_item(self, --self->count));
}
