/* CPU time that /proc does not show: the last moments of a process that another has reaped, and children that
 * nobody waited for. A task clock that every new thread and child inherits outlives them, and tells it.
 *
 * It does not serve as the total, since reading it interrupts each running thread, and it holds time that
 * interrupts and a hypervisor took. So it is read seldom, and believed only where /proc is known or seen to
 * fall short. */
#ifndef HWS_SYSTEM_TARGET_WITNESS_H
#define HWS_SYSTEM_TARGET_WITNESS_H

#include "proc/target/family.h"

/* Start from {os, inherits}. */
typedef struct hws_witness {
    const hws_os *os;
    bool inherits;
    hws_id_list fds; /* None if it may not watch every thread. */
    uint32_t arrivals;
    int64_t unseen_exits;
    int64_t read_at_ns;
    int64_t clock_before_ns; /* The two totals at the start of this stretch. */
    int64_t census_before_ns;
    int64_t found_before_ns; /* What it had found by then, and what it has since. */
    int64_t found_ns;
    bool is_believed;
} hws_witness;

/* Gives all that the census has missed so far. Sets *is_whole to false if something may have been missed
 * since the call before, and it cannot tell how much. */
int64_t hws_witness_testify(hws_witness *witness, const hws_census *census, int64_t now_ns, bool is_last,
                            bool *is_whole);
void hws_witness_close(hws_witness *witness);

#endif
