/* The OpenCL tracer defines the calls that it watches. Preloaded, they take the place of the program's; as a
 * layer, the loader calls them. Either way they hand on to `next`, which lies below both, so that a call is
 * counted once. It lives in the measured program, and unlike libhwscope it has global state. */
#ifndef HWS_INJECT_TRACER_H
#define HWS_INJECT_TRACER_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop
#include <stdbool.h>

#include "annotate/writer.h"

const cl_icd_dispatch *next(void);
/* NULL when hwscope did not launch the program: every call is then only handed on. */
hws_channel *channel(void);

/* Answers a clGet...Info() call. */
cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out);

enum { MAX_QUEUE_PROPERTIES = 17 };

/* What the tracer remembers of a queue, a memory object or a block of shared virtual memory. */
typedef struct object {
    const void *handle;
    int64_t bytes;
    int64_t references;
    bool profiling_is_ours;
    size_t property_count;
    cl_queue_properties properties[MAX_QUEUE_PROPERTIES]; /* As the program gave them. */
} object;

/* Replaces what was known of an earlier object at the same address. */
void objects_put(const object *known);
bool objects_get(const void *handle, object *out);
/* Adds to an object's references. When none is left, forgets it and gives its bytes; otherwise 0. */
int64_t objects_reference(const void *handle, int change);

#endif
