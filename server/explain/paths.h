/* The call path in which a thread spent more time than it usually does. */
#ifndef EXPLAIN_PATHS_H
#define EXPLAIN_PATHS_H

#include "explain/activity.h"

typedef struct path_question {
    const function_table *functions;
    const activity *now;
    const activity *usual; /* NULL to take nothing off. */
    int32_t tid;
    hws_stack_kind kind;
    const windows *within; /* Of `now`. May be NULL. */
    int64_t extra_ns;      /* What there is to account for. */
} path_question;

/* Goes down from the root for as long as one callee has most of the extra time. The path is empty when the
 * stacks account for too little of that. Free its `functions`. */
call_path path_of_extra_time(const path_question *question);

#endif
