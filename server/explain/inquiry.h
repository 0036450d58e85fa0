/* All that is known while one slow episode is looked into. */
#ifndef EXPLAIN_INQUIRY_H
#define EXPLAIN_INQUIRY_H

#include "explain/hardware.h"

typedef struct inquiry {
    schedule threads;
    stack_trigger stacks;
    const function_table *functions;
    hardware *hardware;
    activity usual;
    activity now;
    int32_t own_thread; /* The episode's, which the activities call SUBJECT. Or 0. */
} inquiry;

static inline int32_t true_tid(const inquiry *self, int32_t tid)
{
    return tid == SUBJECT ? self->own_thread : tid;
}

#endif
