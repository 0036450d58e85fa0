/* Lets a program tell the hwscope that launched it about its own spans, markers, frames and counters.
 *
 * Any thread may make any call, and none waits: what does not fit is dropped and counted. With a NULL
 * annotator every call returns at once. Names are copied, and cut to HWS_ANNOTATION_NAME_SIZE - 1 bytes. */
#ifndef HWSCOPE_ANNOTATE_H
#define HWSCOPE_ANNOTATE_H

#include <stdint.h>

#include "hwscope/catalog.h"

#define HWS_ANNOTATION_NAME_SIZE 80
#define HWS_MAX_SPAN_DEPTH 32
#define HWS_MAX_ANNOTATING_THREADS 1024 /* At one time, for each annotator. */
#define HWS_MAX_PROGRAM_COUNTERS 256

typedef struct hws_annotator hws_annotator;

/* NULL unless hwscope launched this program or one of its ancestors, as with `hwscope run`. A forked child
 * opens its own. */
HWS_API hws_annotator *hws_annotator_open(void);
/* Not needed before exit. No other thread may be using the annotator. */
HWS_API void hws_annotator_close(hws_annotator *annotator);

/* Spans nest within a thread. A span is reported when it ends. */
HWS_API void hws_span_begin(hws_annotator *annotator, const char *name);
HWS_API void hws_span_end(hws_annotator *annotator);

HWS_API void hws_mark(hws_annotator *annotator, const char *text);
/* A frame, an inference or a request is done: gives frame.count, frame.fps and frame.time. */
HWS_API void hws_frame_end(hws_annotator *annotator);

/* Adds to the count prog.NAME. */
HWS_API void hws_count(hws_annotator *annotator, const char *name, int64_t amount);
/* Sets the gauge prog.NAME, to six decimal places. A level beyond +-9e12, or NaN, is "not measured". */
HWS_API void hws_gauge(hws_annotator *annotator, const char *name, double level);
/* Hands over a figure for prog.NAME that covers the time since the one before, as hws_sampler_put() does. Use
 * one name either for this or for the two calls above. */
HWS_API void hws_put(hws_annotator *annotator, const char *name, hws_kind kind, double value);

#endif
