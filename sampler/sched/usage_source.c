/* What else uses the machine, for a recording of all of it. The scheduler's source tells more when it is on.
 */
#include <stdlib.h>

#include "sched/usage.h"

#define PERIOD_NS INT64_C(2000000000)

static const hws_census no_target;

static void list_nothing(const hws_query *query)
{
}

static hws_status open_usage(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                             hws_error *error)
{
    bool is_of_the_machine =
        request->target.kind == HWS_TARGET_SYSTEM || request->target.kind == HWS_TARGET_DEFAULT;
    if (!is_of_the_machine || request->explain || request->interval_ns == 0 || request->os->sysroot != NULL)
        return HWS_OK;
    if ((*self = calloc(1, sizeof(hws_usage))) == NULL)
        return hws_fail_memory(error);
    pace->poll_ns = PERIOD_NS;
    return hws_usage_open(*self, request->os, output, error);
}

static hws_status start_usage(void *self, int64_t start_ns, hws_error *error)
{
    if (self != NULL)
        hws_usage_read(self, &no_target, start_ns, false);
    return HWS_OK;
}

static void poll_usage(void *self, const hws_interval *interval)
{
    hws_usage_read(self, &no_target, interval->end_ns, interval->last);
}

static void close_usage(void *self)
{
    hws_usage_close(self);
    free(self);
}

const hws_source hws_usage_source = {
    .name = "usage",
    .always_open = true,
    .list = list_nothing,
    .open = open_usage,
    .start = start_usage,
    .poll = poll_usage,
    .close = close_usage,
};
