/* Where the busiest thread's time went, in a session that has stacks. */
#ifndef DIAGNOSIS_HOT_FUNCTIONS_H
#define DIAGNOSIS_HOT_FUNCTIONS_H

#include "session/reader.h"

enum { MOST_HOT_FUNCTIONS = 3 };

typedef struct hot_function {
    char name[256];
    char module[128];
    double percent; /* Of the thread's time, spent in the function itself. */
} hot_function;

typedef struct hot_thread {
    int32_t tid; /* 0 if it is not known. */
    char name[64];
    hot_function functions[MOST_HOT_FUNCTIONS];
    size_t function_count;
} hot_thread;

/* A failure sticks to the reader. */
hot_thread hot_thread_of(reader *session, time_range range);

#endif
