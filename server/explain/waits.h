/* Who a thread waited for. */
#ifndef EXPLAIN_WAITS_H
#define EXPLAIN_WAITS_H

#include "explain/inquiry.h"

/* A thread's times in one state. Free `items`. */
windows waits_of(const activity *in, int32_t tid, thread_state state, const windows *within);

/* Follows a blocked thread's waits to the target's thread that did the work, and sets the episode's `by`,
 * `by_cause` and `by_stack` if there is one. Its `cause_ns` is the extra time blocked. */
void waits_find_worker(const inquiry *self, int32_t tid, slow_episode *slow);
/* Sets `by` to whoever had the CPU for most of the time that the thread waited for it. */
void waits_find_rival(const inquiry *self, int32_t tid, slow_episode *slow);

#endif
