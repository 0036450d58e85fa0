/* The perf events that take stacks, and their samples. */
#ifndef HWS_STACKS_EVENTS_H
#define HWS_STACKS_EVENTS_H

#include "perf/tap.h"

typedef struct hws_trigger {
    char name[HWS_NAME_SIZE];
    struct perf_event_attr attributes;
    int rate; /* The request's, or the most that the kernel allows. */
    bool is_time;
    bool user_only; /* The kernel is closed to this user. */
} hws_trigger;

/* The request's event, or for time the CPU clock. */
hws_status hws_choose_trigger(const hws_request *request, hws_trigger *trigger, hws_error *error);
/* Cycles in place of the CPU clock, if they can be sampled and are seen to count. */
bool hws_trigger_on_cycles(const hws_request *request, hws_trigger *trigger);

struct perf_event_attr hws_running_stacks(const hws_trigger *trigger, uint32_t stack_bytes,
                                          bool with_switches);
struct perf_event_attr hws_switch_stacks(uint32_t stack_bytes);
struct perf_event_attr hws_fault_stacks(uint32_t stack_bytes);

enum { HWS_MOST_REGISTERS = 33 };

/* Fills in what a sample of one of those holds, with the trigger's period as the weight. It points into the
 * record and to `registers`. */
bool hws_parse_stack_sample(const hws_tapped_record *record, uint64_t registers[HWS_MOST_REGISTERS],
                            hws_stack_sample *sample);

#endif
