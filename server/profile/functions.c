#include "profile/functions.h"

#include <stdlib.h>

enum { MOST_FUNCTIONS = 500000, FIRST_SLOTS = 1024, ENCODED_SIZE = 1536 };

typedef struct numbered_function {
    uint64_t hash; /* 0 in an empty slot. */
    uint32_t number;
} slot;

static uint64_t hash_of(const char *bytes, size_t size)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (size_t at = 0; at < size; at++)
        hash = (hash ^ (uint8_t)bytes[at]) * UINT64_C(1099511628211);
    return hash != 0 ? hash : 1;
}

static slot *slot_for(slot *slots, uint32_t count, uint64_t hash)
{
    uint32_t at = (uint32_t)(hash >> 32) & (count - 1);
    while (slots[at].hash != 0 && slots[at].hash != hash)
        at = (at + 1) & (count - 1);
    return &slots[at];
}

static void grow(function_numbers *all)
{
    uint32_t count = all->slot_count > 0 ? 2 * all->slot_count : FIRST_SLOTS;
    slot *slots = calloc(count, sizeof *slots);
    if (slots == NULL)
        return;
    for (uint32_t at = 0; at < all->slot_count; at++)
        if (all->slots[at].hash != 0)
            *slot_for(slots, count, all->slots[at].hash) = all->slots[at];
    free(all->slots);
    all->slots = slots;
    all->slot_count = count;
}

uint32_t function_number(function_numbers *all, const stack_function *function)
{
    if (all->count < MOST_FUNCTIONS && 2 * all->count >= all->slot_count)
        grow(all);
    if (all->slots == NULL)
        return MOST_FUNCTIONS;
    char encoded[ENCODED_SIZE];
    uint64_t hash = hash_of(encoded, function_encode(0, function, encoded, sizeof encoded));
    slot *found = slot_for(all->slots, all->slot_count, hash);
    if (found->hash != 0)
        return found->number;
    if (all->count == MOST_FUNCTIONS || 2 * all->count >= all->slot_count)
        return MOST_FUNCTIONS;
    *found = (slot){hash, all->count++};
    hws_value value = {(int64_t)function_encode(found->number, function, encoded, sizeof encoded), encoded};
    all->outlet->add(all->outlet->self, &function_records, all->time_ns, all->time_ns, &value);
    return found->number;
}

uint32_t pseudo_function_number(function_numbers *all, function_role role, const char *name)
{
    return function_number(all, &(stack_function){role, name, "", "", .is_named = true});
}

void function_numbers_free(function_numbers *all)
{
    free(all->slots);
}
