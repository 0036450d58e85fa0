/* The stack of a thread that is blocked now, for a user to whom perf gives none at a switch. It takes the
 * right to trace the thread, and does not stop it. */
#ifndef HWS_STACKS_PEEK_H
#define HWS_STACKS_PEEK_H

#include "hwscope/os.h"
#include "hwscope/stacks.h"
#include "stacks/events.h"

typedef struct hws_peeked_stack {
    uint64_t registers[HWS_MOST_REGISTERS];
    uint64_t words[2048];
} hws_peeked_stack;

/* Fills in the machine, the registers and the stack of `sample`, in `room`, and its times with those of the
 * look. Of the registers /proc has only the stack pointer and the program counter, so a frame that is found
 * by another ends the stack. */
bool hws_peek_stack(const hws_os *os, int tid, hws_peeked_stack *room, hws_stack_sample *sample);

#endif
