/* Records: things that happen, such as spans, kernels and frames. A record is a start and an end on
 * CLOCK_BOOTTIME and a value for each field of its kind. Records may overlap and come in any order. */
#ifndef HWSCOPE_RECORDS_H
#define HWSCOPE_RECORDS_H

#include "hwscope/series.h"

#define HWS_MAX_RECORD_FIELDS 16

typedef enum hws_field_type {
    HWS_FIELD_NUMBER, /* May be HWS_NOT_MEASURED. */
    HWS_FIELD_TEXT,
    HWS_FIELD_BYTES
} hws_field_type;

typedef struct hws_field {
    const char *name;
    hws_field_type type;
} hws_field;

/* All that the rings, the store and its summaries need to know of a kind. Sessions store the description, so
 * a field may be added, but its meaning never changes. */
typedef struct hws_record_kind {
    const char *name;
    const hws_field *fields;
    uint32_t width;
    uint32_t key_width; /* Summaries count and time records by their first so many fields, */
    uint32_t sum_width; /* and add up the next so many. */
} hws_record_kind;

/* For text and bytes, `number` is their size. A 0 follows them. */
typedef struct hws_value {
    int64_t number;
    const char *bytes;
} hws_value;

typedef struct hws_record {
    const hws_record_kind *kind;
    int64_t start_ns;
    int64_t end_ns;
    const hws_value *values;
    const char *source;
    int64_t origin_ns; /* When its measurement began. */
} hws_record;

/* Its depth is how many spans of its thread enclose it. */
enum { HWS_SPAN_NAME, HWS_SPAN_THREAD, HWS_SPAN_DEPTH, HWS_SPAN_FIELDS };
HWS_DATA const hws_record_kind hws_span_records;

/* An OpenCL kernel. Its sizes are JSON, {global, local}. The last two are ns before its start. */
enum {
    HWS_KERNEL_NAME,
    HWS_KERNEL_THREAD,
    HWS_KERNEL_SIZES,
    HWS_KERNEL_QUEUED,
    HWS_KERNEL_SUBMITTED,
    HWS_KERNEL_FIELDS
};
HWS_DATA const hws_record_kind hws_kernel_records;

/* From one present to the next. Its jank is 0, 1, or 2 for a big one. Its thread, which presented it, may not
 * be measured. */
enum { HWS_FRAME_JANK, HWS_FRAME_THREAD, HWS_FRAME_FIELDS };
HWS_DATA const hws_record_kind hws_frame_records;

/* A moment at which a thread was found to have a new name. */
enum { HWS_THREAD_ID, HWS_THREAD_NAME, HWS_THREAD_FIELDS };
HWS_DATA const hws_record_kind hws_thread_records;

#endif
