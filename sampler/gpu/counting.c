#include "gpu/counting.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gpu/gauges/gauge.h"
#include "os/clock.h"

/* The hardware counts in 32 bits. */
#define LONGEST_SAMPLE_NS INT64_C(1000000000)
#define LOOK_PERIOD_NS INT64_C(100000000)
#define IMPOSSIBLE_HZ 1e11

static const struct {
    unsigned flaw;
    const char *cause, *remedy;
} notes[] = {
    {HWS_GPU_SATURATED, "A GPU counter reached its 32-bit limit; those samples are left empty",
     "sample at a shorter interval"},
    {HWS_GPU_IMPOSSIBLE, "The GPU's driver gave impossible counts; they are left empty"},
    {HWS_GPU_UNPLACED,
     "The GPU's driver gives more blocks than the GPU has; its cores' counts are left empty"},
    {HWS_GPU_NO_ROOM, "The GPU has no free counter for some of the chosen ones; they are left empty",
     "choose fewer, or stop the other program that uses them"},
    {HWS_GPU_PROTECTED, "The GPU counts nothing while it handles protected video; that time is a gap"},
    {HWS_GPU_WIPED, "Another program's reader made the GPU's driver wipe counts; that time is a gap",
     "start and stop other GPU profilers outside the recording"},
};

static void note_flaws(hws_gpu_counting *counting, unsigned flaws)
{
    for (size_t at = 0; at < HWS_LENGTH(notes); at++)
        if ((flaws & ~counting->noted & notes[at].flaw) != 0)
            hws_add_note(counting->output, notes[at].cause, notes[at].remedy);
    counting->noted |= flaws;
}

/* A count of cycles that stops while the GPU is off would make a part-idle GPU look busy, so without a clock
 * file or a second count, the top clock stands in: that can only read low. */
static int64_t utilisation(const hws_gpu_counting *counting, const hws_gpu_sample *row, double seconds)
{
    int64_t busy = row->counts[counting->busy_column];
    if (busy == HWS_NOT_MEASURED || busy == 0)
        return busy;
    double cycles = (double)counting->clock_hz * seconds;
    if (cycles == 0 && (counting->tap.abilities.clocks < 2 || row->cycles == 0))
        cycles = (double)counting->max_hz * seconds;
    if (cycles == 0 && counting->tap.abilities.clocks < 2)
        return HWS_NOT_MEASURED;
    /* The file may give a slower clock than the one that counts active cycles. */
    if ((double)row->cycles > cycles)
        cycles = (double)row->cycles;
    if (cycles == 0)
        return HWS_NOT_MEASURED;
    return (double)busy < cycles ? (int64_t)((double)busy / cycles * HWS_GPU_FULL_LOAD) : HWS_GPU_FULL_LOAD;
}

static int64_t effective_clock(const hws_gpu_counting *counting, const hws_gpu_sample *row, double seconds)
{
    double hz = (double)row->cycles / seconds;
    bool is_uncounted = hz == 0 && row->counts[counting->busy_column] != 0;
    return is_uncounted || hz > IMPOSSIBLE_HZ ? HWS_NOT_MEASURED : (int64_t)hz;
}

static size_t row_width(const hws_gpu_counting *counting)
{
    return counting->tap.width + counting->with_util + counting->with_freq;
}

static int64_t *held_row(const hws_gpu_counting *counting, size_t index)
{
    return counting->held + index * (HWS_ROW_HEAD + row_width(counting));
}

/* A total that lacks a sample is too low, so a sample with a spoilt count is a lost one too. */
static void account_for_flaws(hws_gpu_counting *counting, const hws_gpu_sample *row)
{
    for (unsigned at = 0; row->flaws != 0 && at < counting->tap.width; at++) {
        if (row->counts[at] != HWS_NOT_MEASURED)
            continue;
        note_flaws(counting, row->flaws);
        hws_count_lost(counting->ring, (row->flaws & (HWS_GPU_SATURATED | HWS_GPU_IMPOSSIBLE)) != 0);
        return;
    }
}

static void hold(hws_gpu_counting *counting, const hws_gpu_sample *row)
{
    int64_t *held = held_row(counting, counting->held_count++);
    int64_t *values = held + HWS_ROW_HEAD;
    unsigned width = counting->tap.width;
    memcpy(values, row->counts, width * sizeof *values);
    double seconds = (double)(row->end_ns - row->start_ns) / 1e9;
    if (counting->with_util)
        values[width++] = utilisation(counting, row, seconds);
    if (counting->with_freq)
        values[width] = effective_clock(counting, row, seconds);

    /* Drift must not open a gap between rows that touch; a suspend must. */
    int64_t offset_ns = hws_clock_offset(counting->tap.context->os, CLOCK_MONOTONIC_RAW);
    int64_t start_ns = row->start_ns + offset_ns;
    if (row->start_ns == counting->last_raw_end_ns && start_ns - counting->last_end_ns < HWS_SUSPEND_NS)
        start_ns = counting->last_end_ns;
    counting->last_raw_end_ns = row->end_ns;
    held[HWS_ROW_START] = start_ns;
    held[HWS_ROW_END] = counting->last_end_ns = row->end_ns + offset_ns;
}

static void end_row(hws_gpu_counting *counting, bool is_complete)
{
    hws_gpu_sample row;
    if (!hws_gpu_tap_take(&counting->tap, &row)) {
        hws_count_lost(counting->ring, !is_complete);
    } else if ((row.flaws & HWS_GPU_SPOILT) != 0 || counting->next_is_wiped) {
        note_flaws(counting, row.flaws & HWS_GPU_SPOILT);
        hws_count_lost(counting->ring, 1);
        counting->next_is_wiped = false;
    } else {
        account_for_flaws(counting, &row);
        hold(counting, &row);
    }
    counting->clock_readings = 0;
}

static void release_rows(hws_gpu_counting *counting)
{
    for (size_t at = 0; at < counting->held_count; at++) {
        const int64_t *held = held_row(counting, at);
        int64_t *values = hws_row_begin(counting->ring);
        if (values == NULL)
            continue;
        memcpy(values, held + HWS_ROW_HEAD, row_width(counting) * sizeof *values);
        hws_row_commit(counting->ring, held[HWS_ROW_START], held[HWS_ROW_END]);
    }
    counting->held_count = 0;
}

/* The row that has begun goes too: a reader that was just seen wipes once more when it starts. */
static void drop_wiped_rows(hws_gpu_counting *counting)
{
    note_flaws(counting, HWS_GPU_WIPED);
    hws_count_lost(counting->ring, (int64_t)counting->held_count);
    counting->held_count = 0;
    counting->next_is_wiped = true;
}

static bool sample(hws_gpu_counting *counting)
{
    hws_error why;
    why.status = HWS_OK;
    bool is_complete = hws_gpu_tap_sample(&counting->tap, &why);
    if (why.status != HWS_OK)
        hws_add_note(counting->output, why.cause,
                     "the GPU may have been reset; hwscope reconnects, and leaves a gap until then");
    return is_complete;
}

void hws_gpu_counting_poll(hws_gpu_counting *counting, const hws_interval *interval, int64_t clock_hz)
{
    /* Some clock files read 0 while the GPU is off. */
    if (clock_hz > 0)
        counting->clock_hz += (clock_hz - counting->clock_hz) / ++counting->clock_readings;
    bool wants_sample = hws_gpu_beat_count(&counting->samples, interval) > 0;
    int64_t rows = hws_gpu_beat_count(&counting->rows, interval);
    bool is_complete = (wants_sample || rows > 0) && sample(counting);
    if (rows > 0) {
        /* A late poll makes one long row, which has all the counts of those that it passed over. */
        hws_count_lost(counting->ring, rows - 1);
        end_row(counting, is_complete);
    }
    bool wants_look = hws_gpu_beat_count(&counting->looks, interval) > 0;
    if (!wants_look && counting->held_count < counting->held_capacity)
        return;
    if (counting->tap.abilities.can_be_wiped && hws_gpu_tap_was_wiped(&counting->tap))
        drop_wiped_rows(counting);
    release_rows(counting);
}

hws_status hws_gpu_counting_open(hws_gpu_counting *counting, const hws_request *request, const hws_gpu *gpu,
                                 hws_error *error)
{
    hws_status status = hws_gpu_tap_open(&counting->tap, request->context, gpu, error);
    if (status != HWS_OK)
        return status;
    int64_t interval_ns = request->interval_ns;
    bool holds_rows = interval_ns > 0 && counting->tap.abilities.can_be_wiped;
    counting->max_hz = gpu->max_hz;
    counting->rows.period_ns = interval_ns;
    int64_t longest_ns = counting->tap.abilities.longest_sample_ns;
    counting->samples.period_ns =
        interval_ns / ((interval_ns - 1) / (longest_ns != 0 ? longest_ns : LONGEST_SAMPLE_NS) + 1);
    counting->looks.period_ns = holds_rows ? LOOK_PERIOD_NS : 0;
    counting->held_capacity = 1 + (size_t)(holds_rows ? LOOK_PERIOD_NS / interval_ns : 0);
    counting->held =
        calloc(counting->held_capacity, (HWS_ROW_HEAD + counting->tap.width + 2) * sizeof(int64_t));
    return counting->held != NULL ? HWS_OK : hws_fail_memory(error);
}

void hws_gpu_counting_close(hws_gpu_counting *counting)
{
    hws_gpu_tap_close(&counting->tap);
    free(counting->held);
    counting->held = NULL;
}
