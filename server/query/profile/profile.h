/* Where the time of some ranges went, by function and by call path. */
#ifndef QUERY_PROFILE_PROFILE_H
#define QUERY_PROFILE_PROFILE_H

#include "session/reader.h"

typedef enum profile_kind { PROFILE_CPU, PROFILE_WAIT } profile_kind;

/* Weights are ns, or events if the profile has an `event`. */
typedef struct profile_function {
    const char *name;
    const char *module; /* Empty for a stand-in, such as that of lost samples. */
    int64_t self;
    int64_t total; /* A stack counts once, however often it has the function. */
} profile_function;

/* One call path. Node 0 is the root, which has no function, and a parent comes before its children. */
typedef struct profile_node {
    uint32_t function;
    uint32_t parent;
    uint32_t first_child; /* The heaviest. 0 if there is none, as for the next. */
    uint32_t next_sibling;
    int64_t self;
    int64_t total;
    int64_t samples; /* Those that end here. */
} profile_node;

typedef struct profile_thread {
    int32_t tid;
    char name[64]; /* Empty if it is not known. */
    int64_t total;
} profile_thread;

typedef struct profile {
    profile_kind kind;
    const char *event; /* What was sampled, if not time. Else NULL. */
    int64_t total;
    int64_t samples;
    int64_t cut_short;           /* The samples whose stacks did not reach their root. */
    int64_t lost;                /* The weight of lost samples, which is part of `total`. */
    profile_function *functions; /* By self, the heaviest first. One of a name and module. */
    size_t function_count;
    profile_node *nodes;
    size_t node_count;
    profile_thread *threads; /* The heaviest first, whichever thread was asked for. */
    size_t thread_count;
} profile;

typedef struct profile_query {
    const time_range *ranges; /* They do not overlap. */
    size_t range_count;
    profile_kind kind;
    int32_t thread;          /* 0 for all. */
    const char *thread_name; /* Or NULL. In place of `thread`: all of this name. */
} profile_query;

/* NULL only with a failure that sticks to the reader. A session without stacks gives an empty profile. */
profile *profile_of(reader *source, const profile_query *query);
void profile_free(profile *self); /* Accepts NULL. */

#endif
