/* Reads what `simpleperf report-sample --protobuf --show-callchain` writes. */
#ifndef HWS_ANDROID_STACKS_REPORT_H
#define HWS_ANDROID_STACKS_REPORT_H

#include "android/protobuf.h"
#include "hwscope/stacks.h"

typedef struct hws_report_visitor {
    void *self;
    void (*lost)(void *self, int64_t samples); /* These two come first. */
    void (*thread)(void *self, int tid, const char *name);
    void (*sample)(void *self, const hws_stack_sample *sample);
} hws_report_visitor;

/* False, with nothing visited, unless it is a whole report. */
bool hws_read_stack_report(const uint8_t *bytes, size_t size, const hws_report_visitor *visitor);

#endif
