/* Where a driver's answer to an ioctl lies: in its argument, and in the buffers that the argument points to.
 */
#ifndef CHECK_BUNDLE_IOCTLS_H
#define CHECK_BUNDLE_IOCTLS_H

#include <stddef.h>
#include <stdint.h>

enum { IOCTL_MAX_BUFFERS = 3 };

typedef struct ioctl_memory {
    unsigned char *argument;
    size_t size; /* 0 if the argument is no address. */
    struct ioctl_buffer {
        size_t pointer_at; /* In the argument. */
        size_t pointer_size;
        void *address;
        size_t size;
    } buffers[IOCTL_MAX_BUFFERS];
    unsigned buffer_count;
} ioctl_memory;

/* Call it before the ioctl, which may overwrite the sizes. */
ioctl_memory ioctl_memory_of(uint32_t request, uintptr_t argument);

#endif
