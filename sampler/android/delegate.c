#include "android/delegate.h"

#include <stdlib.h>

typedef struct {
    const hws_source *method;
    void *self;
} delegate;

hws_status hws_delegate_open(const hws_source *method, const hws_request *request, hws_output *output,
                             hws_pace *pace, void **self, hws_error *error)
{
    delegate *r = *self = calloc(1, sizeof *r);
    if (r == NULL)
        return hws_fail_memory(error);
    r->method = method;
    return method->open(request, output, pace, &r->self, error);
}

hws_status hws_delegate_start(void *self, int64_t start_ns, hws_error *error)
{
    const delegate *r = self;
    return r != NULL && r->method->start != NULL ? r->method->start(r->self, start_ns, error) : HWS_OK;
}

void hws_delegate_poll(void *self, const hws_interval *interval)
{
    const delegate *r = self;
    r->method->poll(r->self, interval);
}

void hws_delegate_close(void *self)
{
    delegate *r = self;
    if (r->self != NULL)
        r->method->close(r->self);
    free(r);
}
