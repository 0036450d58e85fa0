/* Reads the stacks that `hwscope relay --stacks` prints, which it has unwound and named with the app's
 * rights. Nothing that it says is trusted. Beside those of relay_reader.h, its lines are:
 *
 *   stacks HAS_WAITS EVENT                                      comes first
 *   function NUMBER ROLE ADDRESS<tab>MODULE<tab>BUILD_ID<tab>NAME   the numbers in hex
 *   stack KIND START END WEIGHT PID TID NUMBER...               root first, after its functions
 *   thread TIME TID NAME
 *   dropped COUNT */
#ifndef HWS_ANDROID_STACKS_RELAYED_H
#define HWS_ANDROID_STACKS_RELAYED_H

#include "perf/stack_outlet.h"

/* Start from {{request, output}}. */
typedef struct hws_relayed_stacks {
    hws_stack_outlet outlet;
    hws_record_ring *names;
    hws_named_frame *functions; /* By number. Each one's texts are one allocation, at `module`. */
    size_t function_count;
    size_t text_bytes;
} hws_relayed_stacks;

/* Stacks must lie between the times. False for another kind of line. */
bool hws_relayed_stacks_read(hws_relayed_stacks *stacks, const char *line, int64_t earliest_ns,
                             int64_t latest_ns);
void hws_relayed_stacks_free(hws_relayed_stacks *stacks);

#endif
