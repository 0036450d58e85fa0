#include "inject/objects.h"

enum { BUCKET_BITS = 12, BLOCKS_AT_ONCE = 256 };

typedef struct entry {
    struct entry *next;
    uint64_t handle;
    object_kind kind;
    object known;
} entry;

_Static_assert(sizeof(entry) <= BLOCK_SIZE, "an entry is a block");

static entry *buckets[1 << BUCKET_BITS];
static entry *free_blocks;
static bool is_locked;

/* It sleeps rather than spins, since the holder may have a lower priority. */
static void lock(void)
{
    for (int tries = 0; __atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE); tries++)
        if (tries > 2000)
            sleep_a_millisecond();
}

static void unlock(void)
{
    __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE);
}

static void give_back(entry *block)
{
    block->next = free_blocks;
    free_blocks = block;
}

static entry *take(void)
{
    char *more = free_blocks == NULL ? map_memory(BLOCKS_AT_ONCE * BLOCK_SIZE, -1) : NULL;
    for (size_t at = 0; more != NULL && at < BLOCKS_AT_ONCE; at++)
        give_back((entry *)(more + at * BLOCK_SIZE));
    entry *block = free_blocks;
    free_blocks = block != NULL ? block->next : NULL;
    return block;
}

void *block_take(void)
{
    lock();
    entry *block = take();
    unlock();
    return block != NULL ? memset(block, 0, BLOCK_SIZE) : NULL;
}

void block_give_back(void *block)
{
    lock();
    give_back(block);
    unlock();
}

/* The link that leads to its entry, or the NULL where that would go. */
static entry **find(object_kind kind, uint64_t handle)
{
    entry **link = &buckets[handle * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)];
    while (*link != NULL && ((*link)->handle != handle || (*link)->kind != kind))
        link = &(*link)->next;
    return link;
}

void objects_put(object_kind kind, uint64_t handle, const object *known)
{
    lock();
    entry **link = find(kind, handle);
    if (*link != NULL)
        (*link)->known = *known;
    else if ((*link = take()) != NULL)
        **link = (entry){NULL, handle, kind, *known};
    unlock();
}

bool objects_get(object_kind kind, uint64_t handle, object *out)
{
    lock();
    const entry *found = *find(kind, handle);
    if (found != NULL)
        *out = found->known;
    unlock();
    return found != NULL;
}

int64_t objects_reference(uint64_t handle, int change)
{
    int64_t bytes = 0;
    lock();
    entry **link = find(OBJECT_MEMORY, handle);
    entry *found = *link;
    if (found != NULL && (found->known.memory.references += change) <= 0) {
        bytes = found->known.memory.bytes;
        *link = found->next;
        give_back(found);
    }
    unlock();
    return bytes;
}
