/* What `hwscope run` does before it executes its command. */
#ifndef HWSCOPE_WATCHABLE_H
#define HWSCOPE_WATCHABLE_H

#include "hwscope/error.h"

/* Changes this process's environment, so that any sampler of the same user or root that targets what it executes next gets its frames,
 * kernels and annotations. A small process stays behind for that, until this one and its descendants have ended. */
HWS_API hws_status hws_become_watchable(hws_error *error);

#endif
