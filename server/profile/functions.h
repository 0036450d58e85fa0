/* Numbers a session's functions, and records each when it first appears. */
#ifndef PROFILE_FUNCTIONS_H
#define PROFILE_FUNCTIONS_H

#include "session/stacks.h"

/* Start from all zero. Only hashes are kept, so that a function takes 16 bytes whatever its name. */
typedef struct function_numbers {
    const hws_record_outlet *outlet; /* Set these two for each sample. */
    int64_t time_ns;
    struct numbered_function *slots;
    uint32_t slot_count;
    uint32_t count;
} function_numbers;

/* Past 500,000, or without memory, a number that the session does not have, which reads as lost. */
uint32_t function_number(function_numbers *all, const stack_function *function);
/* Of one that stands for something else than code. */
uint32_t pseudo_function_number(function_numbers *all, function_role role, const char *name);
void function_numbers_free(function_numbers *all);

#endif
