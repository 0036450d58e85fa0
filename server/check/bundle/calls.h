/* How recording and replay name the calls on a tape, and the descriptors that they are made on. */
#ifndef CHECK_BUNDLE_CALLS_H
#define CHECK_BUNDLE_CALLS_H

#include "check/bundle/tape.h"
#include "hwscope/os.h"
#include "support/text.h"

typedef struct call_name {
    char text[TAPE_CALL_SIZE];
} call_name;

call_name name_call(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A file outside the kernel's folders goes by its last name, as ".../dumpsys": its folder is the user's own.
 */
call_name name_path(const char *path);
call_name name_command(const char *const *argv);
call_name name_event(const struct perf_event_attr *attr, int cpu);

typedef enum descriptor_kind {
    DESCRIPTOR_DEVICE, /* Each read is an answer. */
    DESCRIPTOR_FILE,   /* All that is read, up to the close, is one answer. */
    DESCRIPTOR_TOOL,   /* The same, and the size of each read is one too. */
    DESCRIPTOR_PRIVATE
} descriptor_kind;

typedef struct descriptor {
    int fd;
    descriptor_kind kind;
    call_name name;
    bool has_place;
    tape_place place; /* That of its content. */
    text content;
    size_t position;
    /* A driver's samples. A recording keeps a copy, to tell what each ioctl changed. */
    const unsigned char *mapping;
    unsigned char *copy;
    size_t mapping_size;
} descriptor;

/* Start from zero. */
typedef struct descriptors {
    descriptor **all;
    size_t count;
    descriptor spare; /* Stands in when memory runs out. */
    bool failed;
} descriptors;

descriptor *descriptors_add(descriptors *self, int fd, descriptor_kind kind, const call_name *name);
/* One that was not added came from a driver's ioctl, and is added as the device "reader". */
descriptor *descriptors_find(descriptors *self, int fd);
void descriptors_remove(descriptors *self, int fd);
void descriptors_free(descriptors *self);

#endif
