#include "perf/stack_outlet.h"

/* Only what has to wait at one time is touched. */
enum { RING_BYTES = 16 << 20 };

void hws_stack_outlet_state(const hws_stack_outlet *outlet, const char *event, bool has_waits)
{
    hws_add_condition(outlet->output, "stack_event", event);
    hws_add_condition(outlet->output, "stack_weight",
                      outlet->request->stack_event == NULL ? "time" : "events");
    hws_add_condition(outlet->output, "stack_waits", has_waits ? "yes" : "no");
}

static void add_record(void *self, const hws_record_kind *kind, int64_t start_ns, int64_t end_ns,
                       const hws_value *values)
{
    hws_stack_outlet *outlet = self;
    size_t at = 0;
    while (at < HWS_MOST_STACK_RECORD_KINDS - 1 && outlet->kinds[at] != NULL && outlet->kinds[at] != kind)
        at++;
    hws_record_plan plan = {kind, HWS_LOST_STACKS, RING_BYTES};
    if (outlet->kinds[at] == NULL &&
        hws_add_record_ring(outlet->output, &plan, &outlet->rings[at], NULL) == HWS_OK)
        outlet->kinds[at] = kind;
    if (outlet->kinds[at] == kind)
        hws_add_record(outlet->rings[at], start_ns, end_ns, values);
    else
        hws_count_loss(outlet->output, HWS_LOST_STACKS, 1);
}

void hws_stack_outlet_unwind(hws_stack_outlet *outlet, const hws_stack_sample *sample)
{
    const hws_unwinder *unwinder = outlet->request->unwinder;
    unwinder->sample(unwinder->self, sample, &(hws_record_outlet){outlet, add_record});
}
