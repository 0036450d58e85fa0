/* What the shim remembers of a driver's objects, and the blocks of memory that it keeps them in. Any thread
 * may call these. */
#ifndef HWS_INJECT_OBJECTS_H
#define HWS_INJECT_OBJECTS_H

#include "inject/system.h"

enum { BLOCK_SIZE = 192, MOST_QUEUE_PROPERTIES = 17 };

/* Zeroed, or NULL. */
void *block_take(void);
void block_give_back(void *block);

typedef enum { OBJECT_MEMORY, OBJECT_QUEUE, OBJECT_VULKAN, OBJECT_SWAPCHAIN } object_kind;

typedef union object {
    struct {
        int64_t bytes;
        int64_t references;
    } memory;
    struct {
        bool profiling_is_ours;
        size_t property_count;
        uint64_t properties[MOST_QUEUE_PROPERTIES]; /* As the program gave them. */
    } queue;
    struct { /* An instance or a device, with the next layer's functions. */
        void *handle;
        void *get_address;
        void *present;
        void *create_swapchain;
    } vulkan;
    uint64_t surface; /* A swapchain's. */
} object;

/* Replaces what was known of an earlier object with the same handle. */
void objects_put(object_kind kind, uint64_t handle, const object *known);
bool objects_get(object_kind kind, uint64_t handle, object *out);
/* Adds to the references of some memory. When none is left, forgets it and gives its bytes; otherwise 0. */
int64_t objects_reference(uint64_t handle, int change);

#endif
