#ifndef HWS_INJECT_GL_H
#define HWS_INJECT_GL_H

#include "inject/system.h"

bool gl_is_watched(const char *name);
/* What to hand the program in place of the watched function that it has looked up. */
void *gl_wrap(const char *name, void *real);

#endif
