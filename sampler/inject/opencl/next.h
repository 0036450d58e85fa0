/* Where the shim hands OpenCL's calls on to. They reach it linked, through dlsym() or from a loader's layers,
 * and go on to what lies below all three, so that a call is counted once. */
#ifndef HWS_INJECT_OPENCL_NEXT_H
#define HWS_INJECT_OPENCL_NEXT_H

#include "inject/link.h"
#include "inject/opencl/abi.h"

#define NAME_FUNCTION(name, place) FUNCTION_##name,
typedef enum {
    OPENCL_WATCHED(NAME_FUNCTION) OPENCL_ALSO_CALLED(NAME_FUNCTION) OPENCL_FUNCTIONS
} opencl_function;

/* One that the driver lacks fails. */
void *opencl_next(opencl_function which);
#define NEXT(name) ((__typeof__(name) *)opencl_next(FUNCTION_##name))

extern const char *const opencl_names[OPENCL_FUNCTIONS];

/* Whether a function that was looked up in a library is the one that the shim hands on to. The first such
 * library becomes the driver. */
bool opencl_bind_library(opencl_function which, void *found, void *library,
                         void *(*look_up)(void *, const char *));
/* From now on, calls go to a loader's next layer. False if they do already. */
bool opencl_bind_layer(void *const *table, size_t count);

/* NULL unless OpenCL is to be traced. */
hws_channel *opencl_channel(void);

/* Answers a clGet...Info() call. */
cl_int opencl_answer(const void *value, size_t size, size_t room, void *out, size_t *size_out);

#endif
