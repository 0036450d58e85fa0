/* Where a source puts what it measures. Only the hws_row_* calls, hws_add_record(), hws_count_lost() and
 * hws_target_pid() are for the sampling thread. */
#ifndef HWS_CORE_OUTPUT_H
#define HWS_CORE_OUTPUT_H

#include "hwscope/sampler.h"

typedef struct hws_output hws_output;
typedef struct hws_ring hws_ring;

/* Zero is the default of every field but `counter`. */
typedef struct hws_column {
    const char *counter; /* Its full name, with no part. Kind, unit and texts come from the catalog. */
    const char *part;    /* "cpu3", "cluster1", "tid812". NULL for the whole. */
    double scale;        /* A stored value times this is in the counter's unit. 0 means 1. */
    /* Makes this column a multiplexed count's enabled or running time; `counter` is then any unique name. */
    bool is_time;
    /* For a count that may be multiplexed: 1 + the index of an earlier column that holds each time. */
    uint32_t enabled;
    uint32_t running;
    const hws_counter
        *unlisted; /* Describes a counter that the catalog could not know, such as a program's. */
} hws_column;

typedef struct hws_stream_plan {
    const hws_column *columns;
    uint32_t width;
    int64_t period_ns; /* The usual length of a row. 0 for the sampling interval. Sizes the ring. */
    const char *label; /* A thread's name, for example. May be NULL. */
    /* The chosen formulas are added for each part that has all their inputs. */
    /* For rows of no usual length, such as frames: sizes the ring, and the stream's period_ns is 0. */
    int64_t shortest_ns;
    hws_loss_kind loses; /* What its rows are, if they are not samples. */
} hws_stream_plan;

/* Adds a stream, from open(), start() or poll(). Columns never change: a new thread gets a new stream. A
 * column may be a counter that was not asked for, which is then stored as an input. Fails with
 * HWS_ERR_LIMIT past the sampler's limits and with HWS_ERR_INVALID if a series' name is taken. */
hws_status hws_add_stream(hws_output *output, const hws_stream_plan *plan, hws_ring **out, hws_error *error);
/* No more rows will come, so the ring's memory can go once it is drained. */
void hws_end_stream(hws_ring *ring);

/* One thread at a time writes a ring: fill in `width` values, HWS_NOT_MEASURED where there is none, then
 * commit. Returns NULL, and counts a lost sample, when the ring is full. */
int64_t *hws_row_begin(hws_ring *ring);
/* A start before the previous row's end is moved up to it; a row is at least 1 ns long. */
void hws_row_commit(hws_ring *ring, int64_t start_ns, int64_t end_ns);
/* For samples that a driver or the kernel dropped. */
void hws_count_lost(hws_ring *ring, int64_t samples);

/* The most that a record's texts and bytes may take. */
#define HWS_MAX_RECORD_BYTES 65536

typedef struct hws_record_ring hws_record_ring;

typedef struct hws_record_plan {
    const hws_record_kind *kind;
    hws_loss_kind loses; /* What a record that does not fit is counted as. */
    size_t buffer_bytes; /* Room for three seconds: a record takes 8 bytes a field, 24 more, and its texts. */
} hws_record_plan;

/* From open(), start() or poll(). Several rings may carry one kind, as when each CPU has its own. */
hws_status hws_add_record_ring(hws_output *output, const hws_record_plan *plan, hws_record_ring **out,
                               hws_error *error);
/* One thread at a time adds to a ring, and may be the sampling thread. Copies the values. */
void hws_add_record(hws_record_ring *ring, int64_t start_ns, int64_t end_ns, const hws_value *values);

/* A marker, note or condition. Copies the event; `source` is filled in and NULL strings become empty. A full
 * queue counts it as lost. */
void hws_add_event(hws_output *output, const hws_event *event);
/* For all but samples. Any thread may call it. */
void hws_count_loss(hws_output *output, hws_loss_kind kind, int64_t count);
void hws_add_own_marker(hws_output *output, hws_marker_kind kind, int64_t time_ns, const char *text);
/* Tells the user what is missing or limited. `remedy` may be NULL. A repeat is dropped. */
void hws_add_note(hws_output *output, const char *cause, const char *remedy);
void hws_add_condition(hws_output *output, const char *key, const char *value);

/* From open(): this counter cannot be had after all. Fails the sampler if it was asked for by name. */
void hws_leave_out(hws_output *output, const char *counter, const hws_error *why);
/* Whether a counter or formula whose name starts so, such as "frame.", was asked for, "overview" aside. */
bool hws_is_asked_for(const hws_output *output, const char *prefix);
/* From open(): a launched command is to get this in its environment. */
hws_status hws_add_environment(hws_output *output, const char *key, const char *value, hws_error *error);

/* The target's process now: 0 if it has none, as while an app is not running. */
int hws_target_pid(const hws_output *output);
/* When a launched command began and ended. Each is 0 until then. */
void hws_command_times(const hws_output *output, int64_t *began_ns, int64_t *ended_ns);
/* For the source that follows the target. */
void hws_set_target_pid(hws_output *output, int pid);
void hws_set_target_ended(hws_output *output);

#endif
