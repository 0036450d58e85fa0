/* A hash table from keys of any length to items of one size, numbered from 0 as they are added. */
#ifndef STORAGE_KEYED_TABLE_H
#define STORAGE_KEYED_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start from KEYED_TABLE(type of item). Pointers into it last until the next key is added. */
typedef struct keyed_table {
    size_t item_size;
    size_t count;
    size_t size; /* The bytes that its keys and items take. */
    size_t capacity;
    uint8_t *entries;
    uint32_t *offsets;
    uint32_t *slots;
    size_t slot_count;
} keyed_table;

#define KEYED_TABLE(type) ((keyed_table){.item_size = sizeof(type)})

/* The key's item, which is zeroed if it is new. NULL when memory runs out. */
void *keyed_table_add(keyed_table *self, const void *key, size_t size);
/* NULL if the key is not there. */
void *keyed_table_find(const keyed_table *self, const void *key, size_t size);
void *keyed_table_item(const keyed_table *self, size_t number);
size_t keyed_table_number(const void *item);
/* An item's key. It is aligned for integers, and a 0 follows it. */
const void *keyed_table_key(const keyed_table *self, const void *item);

void keyed_table_clear(keyed_table *self); /* Keeps its memory. */
void keyed_table_free(keyed_table *self);  /* It is then empty. */

#endif
