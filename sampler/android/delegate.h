/* For a source that chooses, when it is opened, which method does its work. */
#ifndef HWS_ANDROID_DELEGATE_H
#define HWS_ANDROID_DELEGATE_H

#include "core/source.h"

hws_status hws_delegate_open(const hws_source *method, const hws_request *request, hws_output *output,
                             hws_pace *pace, void **self, hws_error *error);
hws_status hws_delegate_start(void *self, int64_t start_ns, hws_error *error);
void hws_delegate_poll(void *self, const hws_interval *interval);
void hws_delegate_close(void *self);

#endif
