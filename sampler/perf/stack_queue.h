/* Carries stack samples to the request's unwinder, which runs on a thread of its own: the first sight of a
 * large library takes it longer than the kernel's buffers last. One thread adds. */
#ifndef HWS_PERF_STACK_QUEUE_H
#define HWS_PERF_STACK_QUEUE_H

#include "core/source.h"

/* Of a sample's stack. */
enum { HWS_MOST_STACK_BYTES = 60 * 1024 };

typedef struct hws_stack_queue hws_stack_queue;

/* Takes the arguments of hws_stack_outlet_state(). */
hws_status hws_stack_queue_open(const hws_request *request, hws_output *output, const char *event,
                                bool has_waits, hws_stack_queue **out, hws_error *error);
/* These copy. A sample that does not fit is passed on later as lost weight. */
void hws_stack_queue_change(hws_stack_queue *queue, const hws_process_change *change);
void hws_stack_queue_sample(hws_stack_queue *queue, const hws_stack_sample *sample);
/* At the last poll: waits until all is unwound. */
void hws_stack_queue_finish(hws_stack_queue *queue);
void hws_stack_queue_close(hws_stack_queue *queue); /* Accepts NULL. */

#endif
