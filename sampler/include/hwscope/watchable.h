/* What `hwscope run` does before it executes its command. */
#ifndef HWSCOPE_WATCHABLE_H
#define HWSCOPE_WATCHABLE_H

#include "hwscope/error.h"

typedef hws_status (*hws_variable_setter)(void *arg, const char *key, const char *value, hws_error *error);

/* Has `set` change this process's environment, so that any sampler of the same user or root that targets what
 * it executes next gets its frames, kernels and annotations. A small process stays behind for that, until
 * this one and its descendants have ended. */
HWS_API hws_status hws_become_watchable(hws_variable_setter set, void *arg, hws_error *error);

#endif
