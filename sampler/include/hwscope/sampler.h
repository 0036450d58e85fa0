/* Sampling. Open, start, then either call hws_sampler_sample() yourself (no interval; no thread is made) or
 * let the library's threads sample at an interval and call hws_sampler_drain() a few times a second.
 * One thread at a time may call into it. */
#ifndef HWSCOPE_SAMPLER_H
#define HWSCOPE_SAMPLER_H

#include "hwscope/records.h"
#include "hwscope/stacks.h"

#define HWS_MIN_INTERVAL_NS INT64_C(100000)
#define HWS_MAX_INTERVAL_NS INT64_C(60000000000)
#define HWS_MAX_COUNTERS 2048
#define HWS_MAX_SERIES 32768
#define HWS_MAX_STREAMS 4096

typedef struct hws_sampler hws_sampler;

typedef struct hws_sampler_options {
    size_t size; /* sizeof(hws_sampler_options) */
    /* Counters, presets and NAME=FORMULA, separated by commas. NULL for the preset "overview". A counter that
     * cannot be had fails the open; a preset takes what there is and leaves a note. */
    const char *counters;
    const uint32_t *ids; /* More counters, by hws_counter_id(). */
    size_t id_count;
    hws_target target;
    int64_t interval_ns;
    int64_t duration_ns; /* With an interval: sampling ends by itself after this long. */
    bool per_cpu;
    bool per_thread;
    /* With HWS_TARGET_PROCESS: more processes, beside `target.pid`. */
    const int *pids;
    size_t pid_count;
    bool no_inherit; /* Leaves the descendants of a process, command or app out of the target. */
    /* Call stacks need an interval and an unwinder, which must outlive the sampler. */
    const hws_unwinder *unwinder;
    const char *stack_event; /* The counter that triggers a sample. NULL for time. */
    int stack_rate;          /* Samples a second. 0 for HWS_DEFAULT_STACK_RATE. */
    bool stacks;
    bool explain; /* Frames, scheduling and, with an unwinder, stacks and the stacks of waits. */
} hws_sampler_options;

HWS_API hws_status hws_sampler_open(const hws_context *context, const hws_sampler_options *options,
                                    hws_sampler **out, hws_error *error);
/* Whether the options are sound and their counters known and available, without taking hold of any. */
HWS_API hws_status hws_sampler_check(const hws_context *context, const hws_sampler_options *options,
                                     hws_error *error);
/* A sampler that has stopped can start again, as if newly opened: what was not drained is dropped, and a sink
 * is told of its streams and series anew. Only a command's cannot. */
HWS_API hws_status hws_sampler_start(hws_sampler *sampler, hws_error *error);
/* Takes the last, partial sample. Drain once more afterwards. */
HWS_API void hws_sampler_stop(hws_sampler *sampler);
HWS_API void hws_sampler_close(hws_sampler *sampler); /* Accepts NULL and a running sampler. */

/* A figure of the caller's own, for the series prog.NAME. It covers the time since that series' value before,
 * or since the start. */
typedef struct hws_own_value {
    const char *name; /* NAME alone. */
    hws_kind kind;    /* HWS_COUNT or HWS_GAUGE. */
    double value;
    int64_t time_ns; /* On CLOCK_BOOTTIME. */
} hws_own_value;

#define HWS_MOST_PUT_BETWEEN_DRAINS 1000

/* These two need HWSCOPE_ANNOTATE. */
HWS_API hws_status hws_value_check(const hws_own_value *value, hws_error *error);
HWS_API hws_status hws_sampler_put(hws_sampler *sampler, const hws_own_value *value, hws_error *error);

/* With no interval: measures the time since the start or the sample before. */
HWS_API hws_status hws_sampler_sample(hws_sampler *sampler, hws_error *error);
/* A count's exact amount in that sample, before any scaling. */
HWS_API hws_status hws_sampler_raw(const hws_sampler *sampler, uint32_t id, int64_t *out);
/* A count's scaled amount, a gauge's level or a formula's result in that sample. */
HWS_API hws_status hws_sampler_value(const hws_sampler *sampler, uint32_t id, double *out);

/* The numbers are stored in sessions. */
typedef enum hws_event_kind {
    HWS_EVENT_MARKER = 0,
    HWS_EVENT_SPAN = 1,
    HWS_EVENT_KERNEL = 2,   /* An OpenCL kernel. `detail` is a JSON object. */
    HWS_EVENT_NOTE = 3,     /* What is missing or limited: `name` is the cause and `detail` the remedy. */
    HWS_EVENT_CONDITION = 4 /* A circumstance of the run: `name` is the key and `detail` the value. */
} hws_event_kind;

/* What one of hwscope's own markers means. Its text is only for people. */
typedef enum hws_marker_kind {
    HWS_MARKER_PLAIN, /* A user's or a program's. */
    HWS_MARKER_THROTTLING_BEGAN,
    HWS_MARKER_THROTTLING_ENDED,
    HWS_MARKER_TARGET_STARTED,
    HWS_MARKER_TARGET_EXITED,
    HWS_MARKER_KINDS
} hws_marker_kind;

/* "throttling_began" and so on, as sessions store it. NULL for a plain marker. */
HWS_API const char *hws_marker_kind_name(hws_marker_kind kind);

/* No string is NULL when a sink gets one. */
typedef struct hws_event {
    hws_event_kind kind;
    int64_t start_ns;
    int64_t end_ns;
    const char *name;
    const char *detail;
    const char *source;
    int32_t thread;
    int32_t depth; /* How many spans enclose it. */
    hws_marker_kind marker_kind;
    int64_t marker_id; /* Its number in a stored session. 0 until it is stored. */
} hws_event;

/* Gets a stream before its series, and those before its rows. Any function may be NULL. */
typedef struct hws_sink {
    void *self;
    void (*stream)(void *self, int32_t index, const hws_stream *stream);
    void (*series)(void *self, int32_t index, const hws_series *series);
    void (*rows)(void *self, int32_t stream, const int64_t *rows, size_t count);
    void (*event)(void *self, const hws_event *event);
    /* Without it, spans and kernels come as events and other records not at all. */
    void (*record)(void *self, const hws_record *record);
} hws_sink;

/* Hands a record to a sink by that rule. */
HWS_API void hws_sink_record(const hws_sink *sink, const hws_record *record);

/* Hands over all that is new. Samples are lost, and counted, if three seconds pass without a drain. */
HWS_API void hws_sampler_drain(hws_sampler *sampler, const hws_sink *sink);

typedef enum hws_loss_kind {
    HWS_LOST_SAMPLES, /* Intervals that were missed or did not fit in a buffer. */
    HWS_LOST_FRAMES,
    HWS_LOST_SPANS,
    HWS_LOST_KERNELS,
    HWS_LOST_MARKERS,
    HWS_LOST_STACKS,
    HWS_LOST_SWITCHES,
    HWS_LOST_OTHER, /* Notes, updates of a program's counters, and events whose kind is not known. */
    HWS_LOSS_KINDS
} hws_loss_kind;

/* All that should have been measured and was not. */
typedef struct hws_loss {
    int64_t of[HWS_LOSS_KINDS];
} hws_loss;

/* All but the samples. */
HWS_API int64_t hws_loss_events(const hws_loss *loss);

typedef struct hws_progress {
    int64_t start_ns;
    int64_t stop_ns;      /* 0 while it runs. */
    int64_t samples;      /* Intervals drained, once for all streams. */
    int64_t lost_samples; /* These two sum up `lost`. */
    int64_t lost_events;
    bool finished;            /* The duration has passed or the target has exited: time to stop. */
    int64_t command_began_ns; /* Each is 0 until hws_sampler_command_began() or _ended() is called. */
    int64_t command_ended_ns;
    hws_loss lost;
} hws_progress;

HWS_API hws_progress hws_sampler_progress(const hws_sampler *sampler);

/* KEY=VALUE settings, ended by NULL, that an HWS_TARGET_COMMAND must put in its environment before exec. */
HWS_API const char *const *hws_sampler_environment(const hws_sampler *sampler);
/* Tell when that command began and ended, for `wall.time`. Any thread may call these at any time. */
HWS_API void hws_sampler_command_began(hws_sampler *sampler);
HWS_API void hws_sampler_command_ended(hws_sampler *sampler);
/* The same for an end that was seen late. `time_ns` is on CLOCK_BOOTTIME, or HWS_NOT_MEASURED if it is not
 * known. */
HWS_API void hws_sampler_command_ended_at(hws_sampler *sampler, int64_t time_ns);
/* Whether the target has had a process at any time. False only for an app that has yet to appear. */
HWS_API bool hws_sampler_found_target(const hws_sampler *sampler);

#endif
