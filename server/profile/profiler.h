/* Turns the sampler's raw stack samples into the records of session/stacks.h. */
#ifndef PROFILE_PROFILER_H
#define PROFILE_PROFILER_H

#include "hwscope/stacks.h"

typedef struct profiler profiler;

/* For one session. NULL if memory runs out, which the others accept. */
profiler *profiler_new(void);
/* For hws_sampler_options. */
const hws_unwinder *profiler_unwinder(profiler *self);
/* After the sampler is closed. */
void profiler_free(profiler *self);

#endif
