#include "gpu/tap.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/context.h"

#define SECOND INT64_C(1000000000)
/* How long a driver may keep its counts to itself before its reader is given up. */
#define PATIENCE_NS (2 * SECOND)
enum { NOWHERE = UINT16_MAX };

typedef struct hws_gpu_reader {
    struct hws_gpu_reader *next;
    pthread_mutex_t lock;
    const hws_os *os;
    hws_gpu *gpu;
    const hws_gpu_reader_calls *calls;
    hws_gpu_tap *taps;
    void *self; /* The vendor's. NULL from a failure until it is opened again. */
    hws_gpu_abilities abilities;
    bool is_started;
    int64_t failing_since_ns; /* 0 while it works. */
    int64_t opened_ns;
    uint32_t ids[HWS_GPU_MAX_COUNTS]; /* What its taps want, each counter once. */
    unsigned width;
} reader;

static void close_driver(reader *r)
{
    if (r->self != NULL)
        r->calls->close(r->os, r->self);
    r->self = NULL;
    r->is_started = false;
}

static hws_status open_driver(reader *r, hws_error *error)
{
    r->opened_ns = r->os->now(r->os, CLOCK_MONOTONIC);
    r->failing_since_ns = 0;
    hws_status status = r->calls->open(r->os, r->gpu, &r->self, &r->abilities, error);
    if (status == HWS_OK)
        r->calls->choose(r->os, r->self, r->ids, r->width);
    else
        close_driver(r);
    return status;
}

static void add_sample(hws_gpu_tap *tap, const hws_gpu_sample *sample)
{
    hws_gpu_sample *sum = &tap->sum;
    if (!tap->has_sum) {
        memset(sum, 0, offsetof(hws_gpu_sample, counts) + tap->width * sizeof sum->counts[0]);
        sum->start_ns = sample->start_ns;
    }
    tap->has_sum = true;
    sum->end_ns = sample->end_ns;
    sum->cycles += sample->cycles;
    sum->flaws |= sample->flaws;
    for (unsigned at = 0; (sum->flaws & HWS_GPU_SPOILT) == 0 && at < tap->width; at++) {
        int64_t *total = &sum->counts[at];
        int64_t count = tap->places[at] != NOWHERE ? sample->counts[tap->places[at]] : HWS_NOT_MEASURED;
        sum->flaws |= tap->places[at] == NOWHERE ? HWS_GPU_NO_ROOM : 0;
        if (*total == HWS_NOT_MEASURED || count == HWS_NOT_MEASURED ||
            __builtin_add_overflow(*total, count, total))
            *total = HWS_NOT_MEASURED;
    }
}

static void share_sample(const reader *r, const hws_gpu_sample *sample)
{
    for (hws_gpu_tap *tap = r->taps; tap != NULL; tap = tap->next)
        if (tap->is_started)
            add_sample(tap, sample);
}

/* A reader that still holds counts is kept for as long as there is hope of them. */
static void handle_failure(reader *r, long result, hws_error *why)
{
    int64_t now_ns = r->os->now(r->os, CLOCK_MONOTONIC);
    if (r->failing_since_ns == 0)
        r->failing_since_ns = now_ns;
    if (result == -EAGAIN && r->is_started && now_ns - r->failing_since_ns < PATIENCE_NS)
        return;
    hws_gpu_fail(r->gpu, result == -EAGAIN ? -ETIMEDOUT : result, "read counters from", why);
    share_sample(r, &(hws_gpu_sample){.flaws = HWS_GPU_BROKEN});
    close_driver(r);
}

static void sample_driver(reader *r, hws_error *why)
{
    hws_gpu_sample sample;
    memset(&sample, 0, offsetof(hws_gpu_sample, counts));
    long result = r->calls->sample(r->os, r->self, &sample);
    if (result < 0) {
        handle_failure(r, result, why);
        return;
    }
    r->failing_since_ns = 0;
    if (sample.start_ns < 0 || sample.end_ns < sample.start_ns ||
        sample.end_ns > r->os->now(r->os, CLOCK_MONOTONIC_RAW) + SECOND)
        sample.flaws |= HWS_GPU_BROKEN;
    share_sample(r, &sample);
}

/* Every started tap has all its counts after this, unless the reader is failing. */
static void catch_up(reader *r, hws_error *why)
{
    if (r->is_started)
        sample_driver(r, why);
    if (r->self == NULL && r->os->now(r->os, CLOCK_MONOTONIC) - r->opened_ns >= SECOND)
        open_driver(r, NULL);
    if (r->self == NULL || r->is_started)
        return;
    long result = r->calls->start(r->os, r->self);
    if (result < 0)
        handle_failure(r, result, why);
    r->is_started = result >= 0;
}

static uint16_t place_of(uint32_t id, uint32_t *ids, unsigned *width)
{
    unsigned place = 0;
    while (place < *width && ids[place] != id)
        place++;
    if (place == HWS_GPU_MAX_COUNTS)
        return NOWHERE;
    ids[place] = id;
    *width += place == *width;
    return (uint16_t)place;
}

/* After a tap has come or gone. Older taps are served first. */
static void choose_counters(reader *r)
{
    if (r->is_started)
        sample_driver(r, NULL);
    r->width = 0;
    for (hws_gpu_tap *tap = r->taps; tap != NULL; tap = tap->next)
        for (unsigned at = 0; at < tap->width; at++)
            tap->places[at] = place_of(tap->ids[at], r->ids, &r->width);
    if (r->self != NULL)
        r->calls->choose(r->os, r->self, r->ids, r->width);
}

static void free_reader(reader *r)
{
    close_driver(r);
    pthread_mutex_destroy(&r->lock);
    free(r->gpu);
    free(r);
}

static hws_status find_or_open_reader(const hws_context *context, const hws_gpu *gpu, reader **out,
                                      hws_error *error)
{
    reader **link = &hws_context_shared(context)->gpu_readers;
    while (*link != NULL && strcmp((*link)->gpu->node, gpu->node) != 0)
        link = &(*link)->next;
    if ((*out = *link) != NULL)
        return HWS_OK;
    reader *r = calloc(1, sizeof *r);
    if (r == NULL)
        return hws_fail_memory(error);
    pthread_mutex_init(&r->lock, NULL);
    r->os = context->os;
    r->calls = gpu->vendor->reader;
    r->gpu = hws_gpu_copy(gpu);
    hws_status status = r->gpu != NULL ? open_driver(r, error) : hws_fail_memory(error);
    if (status == HWS_OK)
        *out = *link = r;
    else
        free_reader(r);
    return status;
}

static hws_gpu_tap **link_to(reader *r, const hws_gpu_tap *tap)
{
    hws_gpu_tap **link = &r->taps;
    while (*link != tap)
        link = &(*link)->next;
    return link;
}

/* The context's lock is taken before a reader's. */
hws_status hws_gpu_tap_open(hws_gpu_tap *tap, const hws_context *context, const hws_gpu *gpu,
                            hws_error *error)
{
    hws_shared *shared = hws_context_shared(context);
    pthread_mutex_lock(&shared->lock);
    hws_status status = find_or_open_reader(context, gpu, &tap->reader, error);
    if (status == HWS_OK) {
        reader *r = tap->reader;
        tap->context = context;
        pthread_mutex_lock(&r->lock);
        *link_to(r, NULL) = tap;
        tap->abilities = r->abilities;
        if (tap->width > 0)
            choose_counters(r);
        pthread_mutex_unlock(&r->lock);
    }
    pthread_mutex_unlock(&shared->lock);
    return status;
}

void hws_gpu_tap_close(hws_gpu_tap *tap)
{
    reader *r = tap->reader;
    if (r == NULL)
        return;
    hws_shared *shared = hws_context_shared(tap->context);
    pthread_mutex_lock(&shared->lock);
    pthread_mutex_lock(&r->lock);
    *link_to(r, tap) = tap->next;
    bool is_used = r->taps != NULL;
    if (is_used && tap->width > 0)
        choose_counters(r);
    pthread_mutex_unlock(&r->lock);
    if (!is_used) {
        reader **link = &shared->gpu_readers;
        while (*link != r)
            link = &(*link)->next;
        *link = r->next;
        free_reader(r);
    }
    pthread_mutex_unlock(&shared->lock);
    tap->reader = NULL;
}

static void look_for_wipes(const reader *r)
{
    if (r->self != NULL && r->abilities.can_be_wiped && r->calls->was_wiped(r->os, r->self))
        for (hws_gpu_tap *tap = r->taps; tap != NULL; tap = tap->next)
            tap->was_wiped |= tap->is_started;
}

void hws_gpu_tap_start(hws_gpu_tap *tap)
{
    pthread_mutex_lock(&tap->reader->lock);
    look_for_wipes(tap->reader);
    catch_up(tap->reader, NULL);
    tap->is_started = true;
    pthread_mutex_unlock(&tap->reader->lock);
}

bool hws_gpu_tap_sample(hws_gpu_tap *tap, hws_error *why)
{
    pthread_mutex_lock(&tap->reader->lock);
    bool was_started = tap->reader->is_started;
    catch_up(tap->reader, why);
    bool works = was_started && tap->reader->is_started && tap->reader->failing_since_ns == 0;
    pthread_mutex_unlock(&tap->reader->lock);
    return works;
}

bool hws_gpu_tap_take(hws_gpu_tap *tap, hws_gpu_sample *out)
{
    const hws_gpu_sample *sum = &tap->sum;
    pthread_mutex_lock(&tap->reader->lock);
    /* A sample of no length, which another reader can cause, joins the next. */
    bool is_ready = tap->has_sum && (sum->end_ns > sum->start_ns || (sum->flaws & HWS_GPU_SPOILT) != 0);
    if (is_ready) {
        memcpy(out, sum, offsetof(hws_gpu_sample, counts) + tap->width * sizeof sum->counts[0]);
        tap->has_sum = false;
    }
    pthread_mutex_unlock(&tap->reader->lock);
    return is_ready;
}

bool hws_gpu_tap_was_wiped(hws_gpu_tap *tap)
{
    pthread_mutex_lock(&tap->reader->lock);
    look_for_wipes(tap->reader);
    bool was_wiped = tap->was_wiped;
    tap->was_wiped = false;
    pthread_mutex_unlock(&tap->reader->lock);
    return was_wiped;
}
