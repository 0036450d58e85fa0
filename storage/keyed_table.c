/* An entry is its head, its item and its key, each padded to 8 bytes. Offsets count in those, from 1. */
#include "storage/keyed_table.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t key_size;
    uint32_t number;
} entry_head;

static size_t padded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

static uint32_t hash_of(const uint8_t *key, size_t size)
{
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = size;
    uint64_t word;
    for (; size >= 8; key += 8, size -= 8) {
        memcpy(&word, key, 8);
        hash = (hash ^ word) * golden;
        hash ^= hash >> 32;
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | key[size - 1];
    hash = (hash ^ word) * golden;
    return (uint32_t)(((hash ^ hash >> 32) * golden) >> 32);
}

static entry_head *head_at(const keyed_table *self, uint32_t offset)
{
    return (entry_head *)(self->entries + 8 * (size_t)(offset - 1));
}

const void *keyed_table_key(const keyed_table *self, const void *item)
{
    return (const uint8_t *)item + padded(self->item_size);
}

/* The key's slot, or the free one where it belongs. */
static uint32_t *slot_of(const keyed_table *self, const void *key, size_t size)
{
    for (size_t at = hash_of(key, size);; at++) {
        uint32_t *slot = &self->slots[at & (self->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const entry_head *head = head_at(self, *slot);
        if (head->key_size == size && memcmp(keyed_table_key(self, head + 1), key, size) == 0)
            return slot;
    }
}

void *keyed_table_find(const keyed_table *self, const void *key, size_t size)
{
    uint32_t offset = self->count > 0 ? *slot_of(self, key, size) : 0;
    return offset != 0 ? head_at(self, offset) + 1 : NULL;
}

static bool grow_slots(keyed_table *self)
{
    size_t count = self->slot_count == 0 ? 32 : 2 * self->slot_count;
    uint32_t *offsets = realloc(self->offsets, count / 2 * sizeof *offsets);
    if (offsets == NULL)
        return false;
    self->offsets = offsets;
    uint32_t *slots = calloc(count, sizeof *slots);
    if (slots == NULL)
        return false;
    free(self->slots);
    self->slots = slots;
    self->slot_count = count;
    for (size_t at = 0; at < self->count; at++) {
        const entry_head *head = head_at(self, offsets[at]);
        *slot_of(self, keyed_table_key(self, head + 1), head->key_size) = offsets[at];
    }
    return true;
}

static bool make_room(keyed_table *self, size_t size)
{
    if (self->size + size > self->capacity) {
        size_t capacity = self->size + self->size / 2 + size + 256;
        uint8_t *entries = capacity < INT32_MAX ? realloc(self->entries, capacity) : NULL;
        if (entries == NULL)
            return false;
        self->entries = entries;
        self->capacity = capacity;
    }
    return 2 * self->count < self->slot_count || grow_slots(self);
}

void *keyed_table_add(keyed_table *self, const void *key, size_t size)
{
    void *item = keyed_table_find(self, key, size);
    size_t entry_size = sizeof(entry_head) + padded(self->item_size) + padded(size + 1);
    if (item != NULL || !make_room(self, entry_size))
        return item;
    uint32_t offset = (uint32_t)(self->size / 8 + 1);
    entry_head *head = memset(head_at(self, offset), 0, entry_size);
    *head = (entry_head){(uint32_t)size, (uint32_t)self->count};
    memcpy((void *)keyed_table_key(self, head + 1), key, size);
    *slot_of(self, key, size) = self->offsets[self->count++] = offset;
    self->size += entry_size;
    return head + 1;
}

void *keyed_table_item(const keyed_table *self, size_t number)
{
    return head_at(self, self->offsets[number]) + 1;
}

size_t keyed_table_number(const void *item)
{
    return ((const entry_head *)item - 1)->number;
}

void keyed_table_clear(keyed_table *self)
{
    if (self->count > 0)
        memset(self->slots, 0, self->slot_count * sizeof *self->slots);
    self->count = self->size = 0;
}

void keyed_table_free(keyed_table *self)
{
    free(self->entries);
    free(self->offsets);
    free(self->slots);
    *self = (keyed_table){.item_size = self->item_size};
}
