/* For a user who may not sample the kernel. A page fault is an event of the user's code, so it can trigger a
 * stack, which then stands for what so many faults take on this machine. */
#ifndef HWS_STACKS_FAULTS_H
#define HWS_STACKS_FAULTS_H

#include "hwscope/os.h"

enum { HWS_FAULTS_PER_STACK = 512 };

/* The least that so many take, found by causing some. 0 if it cannot be found. */
int64_t hws_time_faults(const hws_os *os);

#endif
