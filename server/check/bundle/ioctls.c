#include "check/bundle/ioctls.h"

#include <linux/ioctl.h>
#include <string.h>

typedef struct {
    uint8_t at;
    uint8_t size; /* 0 for no such field. */
} field;

/* vinstr's interval: its number claims a pointer. */
static const uint32_t takes_a_value = 0x4004BE30;

/* A row for each pointer. Its buffer's size is the product of those of `size`, `count` and `unit` that it
 * has. */
static const struct {
    uint32_t request;
    field pointer;
    field size;
    field count;
    uint16_t unit;
} pointers[] = {
    {0x40108003, {0, 8}, {8, 4}},         /* kbase: properties */
    {0x4010800D, {0, 8}, {8, 4}},         /* kbase: release */
    {0xC0108038, {8, 8}, {0, 4}, {4, 4}}, /* kinstr_prfcnt: what it offers */
    {0xC0108039, {8, 8}, .unit = 1},      /* kinstr_prfcnt: what is wanted, which is only read */
    {0xC0406400, {24, 8}, {16, 8}},       /* DRM: name, date and description */
    {0xC0406400, {40, 8}, {32, 8}},
    {0xC0406400, {56, 8}, {48, 8}},
    {0xC0246400, {16, 4}, {12, 4}}, /* The same in 32 bits */
    {0xC0246400, {24, 4}, {20, 4}},
    {0xC0246400, {32, 4}, {28, 4}},
    {0x40086447, {0, 8}, {8, 8}},  /* panfrost: dump, whose size the library puts after the argument */
    {0xC0106440, {8, 8}, {4, 4}},  /* panthor: query */
    {0xC0180902, {8, 8}, {16, 8}}, /* kgsl: a property, in 64 and 32 bits */
    {0xC00C0902, {4, 4}, {8, 4}},
    {0xC018093B, {0, 8}, {8, 4}, .unit = 16}, /* kgsl: readings */
    {0xC010093B, {0, 4}, {4, 4}, .unit = 16},
    {0xC010644A, {8, 8}, .unit = 256}, /* V3D: totals, for which the library always has room for 32 */
};

static uint64_t value_of(const unsigned char *argument, field f)
{
    uint64_t value = 0;
    memcpy(&value, argument + f.at, f.size);
    return value;
}

ioctl_memory ioctl_memory_of(uint32_t request, uintptr_t argument)
{
    ioctl_memory memory = {0};
    if (argument == 0 || request == takes_a_value)
        return memory;
    memcpy(&memory.argument, &argument, sizeof argument);
    memory.size = _IOC_SIZE(request);
    for (size_t at = 0; at < sizeof pointers / sizeof *pointers; at++) {
        /* lima has panthor's number, and a result in the place of its pointer. */
        if (pointers[at].request != request || value_of(memory.argument, pointers[at].pointer) == 0)
            continue;
        struct ioctl_buffer *buffer = &memory.buffers[memory.buffer_count++];
        *buffer = (struct ioctl_buffer){pointers[at].pointer.at, pointers[at].pointer.size};
        memcpy(&buffer->address, memory.argument + buffer->pointer_at, sizeof buffer->address);
        buffer->size = pointers[at].unit > 0 ? pointers[at].unit : 1;
        if (pointers[at].size.size > 0)
            buffer->size *= (size_t)value_of(memory.argument, pointers[at].size);
        if (pointers[at].count.size > 0)
            buffer->size *= (size_t)value_of(memory.argument, pointers[at].count);
    }
    return memory;
}
