/* How much each stored stack and each thread weighs in a profile's ranges. */
#ifndef QUERY_PROFILE_WEIGHTS_H
#define QUERY_PROFILE_WEIGHTS_H

#include "query/profile/profile.h"
#include "session/stacks.h"

typedef struct stack_weight {
    int64_t weight;
    int64_t samples;
} stack_weight;

/* The caller frees both. */
typedef struct stack_weights {
    stack_weight *by_stack; /* By the id of its blob, for the threads that were asked for. */
    size_t id_count;
    size_t stack_count; /* Those that weigh anything. */
    profile_thread *threads;
    size_t thread_count;
} stack_weights;

stack_weights stack_weights_of(reader *source, const profile_query *query);

#endif
