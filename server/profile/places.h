/* What is at an address: its function, and what unwinding needs. */
#ifndef PROFILE_PLACES_H
#define PROFILE_PLACES_H

#include "profile/functions.h"
#include "profile/spaces.h"
#include "profile/symbols/kernel_symbols.h"
#include "profile/unwind/walk.h"

enum { REMEMBERED_PLACES = 16384 };

typedef struct remembered_place {
    uint64_t address;
    uint32_t owner; /* 1 + a module's serial, 1 for the kernel, or 0 if this is empty. */
    uint32_t function;
    bool is_signal_return;
    bool begins_threads;
    bool is_scheduler;
} remembered_place;

/* Start from all zero, and call places_open(). */
typedef struct places {
    function_numbers functions;
    module_set modules;
    space_set spaces;
    kernel_symbols *kernel;
    bool has_tried_kernel;
    remembered_place remembered[REMEMBERED_PLACES];
} places;

typedef struct user_place {
    uint32_t function;
    bool begins_threads; /* Nothing calls it, whatever the tables say. */
    code_place code;
} user_place;

void places_open(places *all);
/* False if the process has no code there. With no `walk`, a nameless function's start is not looked for. */
bool find_user_place(places *all, const hws_stack_sample *sample, const stack_walk *walk, uint64_t address,
                     user_place *out);
/* It lasts until the next call. */
const remembered_place *find_kernel_place(places *all, uint64_t address);
void places_close(places *all);

#endif
