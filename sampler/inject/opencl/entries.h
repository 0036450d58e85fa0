#ifndef HWS_INJECT_OPENCL_ENTRIES_H
#define HWS_INJECT_OPENCL_ENTRIES_H

#include "inject/system.h"

bool opencl_is_watched(const char *name);
/* What to hand the program in place of the watched function that it has looked up in a library. */
void *opencl_wrap(const char *name, void *found, void *library, void *(*look_up)(void *, const char *));

#endif
