/* Compile-time checks that the structs for the kernel have its layout, on 32-bit machines too. */
#ifndef HWS_GPU_ABI_H
#define HWS_GPU_ABI_H

#include <linux/ioctl.h>
#include <stddef.h>
#include <stdint.h>

#define HWS_ASSERT(condition) extern char hws_asserted[(condition) ? 1 : -1]

/* A request's number holds its argument's size, so this checks both. */
#define HWS_ASSERT_REQUEST(request, direction, group, number, type)                                          \
    HWS_ASSERT((request) == (uint32_t)direction(group, number, type))

#endif
