/* Gives stack samples to the request's unwinder, on the calling thread, and its records to the sampler. */
#ifndef HWS_PERF_STACK_OUTLET_H
#define HWS_PERF_STACK_OUTLET_H

#include "core/source.h"

enum { HWS_MOST_STACK_RECORD_KINDS = 4 };

/* Start from {request, output}. It needs no closing. */
typedef struct hws_stack_outlet {
    const hws_request *request;
    hws_output *output;
    const hws_record_kind *kinds[HWS_MOST_STACK_RECORD_KINDS];
    hws_record_ring *rings[HWS_MOST_STACK_RECORD_KINDS];
} hws_stack_outlet;

/* States the conditions that tell a session's readers what its stacks are. `event` is a counter's name. */
void hws_stack_outlet_state(const hws_stack_outlet *outlet, const char *event, bool has_waits);
void hws_stack_outlet_unwind(hws_stack_outlet *outlet, const hws_stack_sample *sample);

#endif
