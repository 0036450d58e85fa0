/* The inside of a sampler, shared by the files that open it, pace it and carry its output. */
#ifndef HWS_CORE_SAMPLING_SAMPLER_H
#define HWS_CORE_SAMPLING_SAMPLER_H

#include "core/catalog/selection.h"
#include "core/sampling/event_queue.h"
#include "os/thread.h"

/* One source within one sampler. */
struct hws_output {
    hws_sampler *sampler;
    const hws_source *source;
    hws_request request;
    hws_pace pace;
    void *self;
    bool is_open;
    bool has_thread;
    pthread_t thread;
};

struct hws_sampler {
    const hws_context *context;
    const hws_os *os;
    hws_sampler_options options; /* With copies of all that they point to. */

    /* The rest belongs to one run. */
    hws_output *outputs;
    size_t output_count;
    char **environment; /* Ended by NULL. */
    size_t environment_count;

    pthread_mutex_t lock; /* Over the selection, series, rings and events, which polling threads add to. */
    hws_selection selection;
    hws_series_set *series;
    hws_ring **rings;
    int32_t ring_count;
    hws_record_ring *record_rings; /* A list, newest first. */
    hws_event_queue events;

    int32_t drained_streams; /* How many the sink has been told of. */
    int32_t drained_series;
    hws_sum *sums; /* The last sample taken by hand. */
    int32_t sum_count;
    int64_t sampled_until_ns;

    int64_t start_ns;
    int64_t start_monotonic_ns;
    bool was_started;
    bool is_running;
    bool has_thread;
    pthread_t thread;
    hws_gate stop_asked;
    hws_gate stopped; /* Opens after the last tick; stop_ns is set by then. */
    int64_t stop_ns;
    hws_loss lost;  /* Atomic. What the rings lost is counted in them. */
    int target_pid; /* These three are atomic. */
    bool target_ended;
    int64_t missed_ticks;
    int64_t command_began_ns; /* So are these two. */
    int64_t command_ended_ns;
    struct hws_target_set *target_set; /* The target's processes, or NULL. The target's source owns it. */
    bool target_found;                 /* Atomic. */
    unsigned throttled_by;             /* Atomic: a bit for each source that sees throttling now. */
};

/* request.c: works out the part of the selection that falls to the output's source. */
hws_status hws_request_build(hws_output *output, hws_error *error);
void hws_request_free(hws_request *request);

/* pacing.c: the sampling thread, and one thread for each source that polls. */
hws_status hws_pacing_start(hws_sampler *sampler, hws_error *error);
void hws_pacing_stop(hws_sampler *sampler);
/* Ticks and polls every source on the calling thread. */
void hws_pacing_step(hws_sampler *sampler, bool last);

/* drain.c: the rows alone, of the first `count` streams. */
void hws_drain_rows(hws_sampler *sampler, int32_t count, const hws_sink *sink);

#endif
