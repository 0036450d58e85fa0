/* Walks a sample's user stack, frame by frame. */
#ifndef PROFILE_UNWIND_WALK_H
#define PROFILE_UNWIND_WALK_H

#include "profile/unwind/tables.h"

/* Where a frame's code is. */
typedef struct code_place {
    unwind_tables *tables; /* NULL unless it is in a file that is open. */
    uint64_t address;      /* The file's own. */
    bool is_signal_return;
} code_place;

typedef struct stack_walk {
    const unwind_engine *engine;
    void *space;
    const hws_stack_sample *sample;
    uint64_t registers[MOST_REGISTERS];
    bool is_interrupted; /* The frame's address is the instruction's own, not one to return to. */
    bool has_used_record;
} stack_walk;

void walk_begin(stack_walk *walk, const unwind_engine *engine, void *space, const hws_stack_sample *sample);
/* An address within the frame's present instruction. */
uint64_t walk_address(const stack_walk *walk);
/* Moves to the caller. */
step_result walk_step(stack_walk *walk, const code_place *place);
/* Whether a signal's handler returns to this address, which is one that walk_address() gave or the next. */
bool is_signal_return(const elf_file *file, uint64_t address);

#endif
