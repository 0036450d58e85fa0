#include "gpu/counting.h"

#include <errno.h>
#include <time.h>

#include "gpu/gauges.h"

#define SECOND INT64_C(1000000000)
/* The hardware counts in 32 bits, and the driver keeps its period in 32 bits too. */
#define LONGEST_PERIOD_NS SECOND
/* A step in the offset between the clocks that only a suspend explains. */
#define SUSPEND_NS (SECOND / 20)
#define IMPOSSIBLE_HZ 1e11
enum { MOST_SAMPLES_A_POLL = 256, NOTED_PROTECTED = 0x100 };

static int64_t now(const hws_gpu_counting *counting, int clock)
{
    return counting->reader.os->now(counting->reader.os, clock);
}

/* The driver's clock drifts against ours and stops in suspend. The quickest of a few tries is the truest. */
static void refresh_offset(hws_gpu_counting *counting)
{
    int64_t quickest = INT64_MAX;
    for (unsigned tries = 0; tries < 3 && quickest > 2000; tries++) {
        int64_t before = now(counting, CLOCK_MONOTONIC_RAW);
        int64_t boottime = now(counting, CLOCK_BOOTTIME);
        int64_t taken = now(counting, CLOCK_MONOTONIC_RAW) - before;
        if (taken < quickest) {
            quickest = taken;
            counting->offset_ns = boottime - before - taken / 2;
        }
    }
}

static void note_flaws(hws_gpu_counting *counting, unsigned flaws)
{
    unsigned fresh = flaws & ~counting->noted;
    counting->noted |= flaws;
    if (fresh & HWS_MALI_SATURATED)
        hws_add_note(counting->output, "A GPU counter reached its 32-bit limit; those samples are left empty",
                     "sample at a shorter interval");
    if (fresh & (HWS_MALI_IMPOSSIBLE | HWS_MALI_CUT_OFF))
        hws_add_note(counting->output, "The GPU's driver gave impossible counts; they are left empty", NULL);
    if (fresh & NOTED_PROTECTED)
        hws_add_note(counting->output, "The GPU counts nothing while it handles protected video", NULL);
}

static int64_t utilisation(const hws_gpu_counting *counting, int64_t active, double seconds)
{
    if (active == HWS_NOT_MEASURED || active == 0)
        return active;
    /* The file may give a slower clock than the one that counts active cycles. */
    double cycles = (double)counting->clock_hz * seconds;
    if ((double)counting->row.cycles > cycles)
        cycles = (double)counting->row.cycles;
    if (cycles == 0)
        cycles = (double)counting->reader.gpu->max_hz * seconds;
    if (cycles == 0)
        return HWS_NOT_MEASURED;
    return (double)active < cycles ? (int64_t)((double)active / cycles * HWS_GPU_FULL_LOAD)
                                   : HWS_GPU_FULL_LOAD;
}

static int64_t effective_clock(const hws_gpu_counting *counting, int64_t active, double seconds)
{
    double hz = (double)counting->row.cycles / seconds;
    return (hz == 0 && active != 0) || hz > IMPOSSIBLE_HZ ? HWS_NOT_MEASURED : (int64_t)hz;
}

static void clear_row(hws_gpu_counting *counting)
{
    counting->row_samples = 0;
    counting->clock_readings = 0;
    hws_mali_decode_begin(&counting->decoder);
}

static bool is_all_zero(const int64_t *values, unsigned count)
{
    while (count > 0 && values[count - 1] == 0)
        count--;
    return count == 0;
}

static void write_row(hws_gpu_counting *counting)
{
    const hws_gpu_sample *row = &counting->row;
    int64_t *values = hws_row_begin(counting->ring);
    if (values == NULL)
        return;
    unsigned width = counting->decoder.width;
    note_flaws(counting, hws_mali_decode_end(&counting->decoder, values));
    if (row->is_suspect && is_all_zero(values, width))
        return;
    double seconds = (double)(row->end_ns - row->start_ns) / 1e9;
    if (counting->with_util)
        values[width++] = utilisation(counting, values[counting->active_column], seconds);
    if (counting->with_freq)
        values[width] = effective_clock(counting, values[counting->active_column], seconds);
    /* Drift must not open a gap between rows that touch; a suspend must. */
    int64_t start_ns = row->start_ns + counting->offset_ns;
    if (row->start_ns == counting->last_raw_end_ns && start_ns - counting->last_end_ns < SUSPEND_NS)
        start_ns = counting->last_end_ns;
    counting->last_raw_end_ns = row->end_ns;
    counting->last_end_ns = row->end_ns + counting->offset_ns;
    hws_row_commit(counting->ring, start_ns, counting->last_end_ns);
}

static void flush(hws_gpu_counting *counting)
{
    if (counting->row_samples > 0 && counting->row.end_ns > counting->row.start_ns) {
        write_row(counting);
        clear_row(counting);
    }
}

static void add_sample(hws_gpu_counting *counting, const hws_gpu_sample *sample)
{
    int64_t latest_ns = now(counting, CLOCK_MONOTONIC_RAW) + SECOND;
    if (sample->is_broken || sample->start_ns < 0 || sample->end_ns < sample->start_ns ||
        sample->end_ns > latest_ns) {
        hws_count_lost(counting->ring, 1);
        clear_row(counting);
        return;
    }
    note_flaws(counting, sample->was_protected ? NOTED_PROTECTED : 0);
    hws_gpu_sample *row = &counting->row;
    if (counting->row_samples++ == 0)
        *row = (hws_gpu_sample){.start_ns = sample->start_ns};
    row->end_ns = sample->end_ns;
    row->cycles += sample->cycles;
    row->is_suspect = sample->is_suspect;
    /* While its ring is full the driver skips ticks, and the next sample covers them all. */
    int64_t row_ns = counting->period_ns * counting->samples_per_row;
    int64_t periods = row_ns > 0 ? (sample->end_ns - sample->start_ns + row_ns / 4) / row_ns : 0;
    if (periods > 1)
        hws_count_lost(counting->ring, periods - 1);
    /* A sample of no length, which another reader can cause, joins the next. */
    if (counting->row_samples >= counting->samples_per_row)
        flush(counting);
}

/* Gives how many samples there were, or a negative errno. */
static long drain(hws_gpu_counting *counting)
{
    long count = 0;
    for (hws_gpu_sample sample; count < MOST_SAMPLES_A_POLL; count++) {
        long result = counting->reader.backend->next(&counting->reader, &sample);
        if (result <= 0)
            return result < 0 ? result : count;
        add_sample(counting, &sample);
    }
    return count;
}

static void give_up_reader(hws_gpu_counting *counting, long result)
{
    hws_error why;
    hws_gpu_fail(counting->reader.gpu, result, "read counters from", &why);
    hws_add_note(counting->output, why.cause,
                 "the GPU may have been reset; hwscope reconnects, and leaves a gap until then");
    hws_gpu_reader_close(&counting->reader);
    clear_row(counting);
}

void hws_gpu_counting_start(hws_gpu_counting *counting)
{
    counting->heard_ns = now(counting, CLOCK_MONOTONIC);
    clear_row(counting);
    long result = counting->reader.backend->start(&counting->reader);
    if (result < 0)
        give_up_reader(counting, result);
}

/* Counts the rows that the silence has cost so far, and tries again unless the sampler is stopping. */
static void reconnect(hws_gpu_counting *counting, const hws_interval *interval, int64_t silent_ns)
{
    int64_t row_ns = counting->period_ns * counting->samples_per_row;
    int64_t rows = row_ns > 0 ? (counting->silent_ns + silent_ns) / row_ns - counting->silent_ns / row_ns : 1;
    hws_count_lost(counting->ring, rows);
    counting->silent_ns += silent_ns;
    counting->heard_ns += silent_ns;
    if (!interval->last && hws_gpu_reader_open(&counting->reader, NULL) == HWS_OK)
        hws_gpu_counting_start(counting);
}

/* Drains before stopping, since an old driver with a full ring drops the last sample. */
static long collect(hws_gpu_counting *counting, const hws_interval *interval)
{
    hws_gpu_reader *reader = &counting->reader;
    if (!reader->is_timed) {
        long result = reader->backend->sample_now(reader);
        return result < 0 ? result : drain(counting);
    }
    long result = drain(counting);
    if (result < 0 || !interval->last)
        return result;
    /* What is counted so far must not share the fate of a spoilt last sample. */
    flush(counting);
    result = reader->backend->stop(reader);
    return result < 0 ? result : drain(counting);
}

void hws_gpu_counting_poll(hws_gpu_counting *counting, const hws_interval *interval, int64_t clock_hz)
{
    int64_t now_ns = now(counting, CLOCK_MONOTONIC);
    int64_t silent_ns = now_ns - counting->heard_ns;
    if (counting->reader.backend == NULL) {
        if (interval->last || silent_ns >= SECOND || counting->period_ns == 0)
            reconnect(counting, interval, silent_ns);
        return;
    }
    /* Some clock files read 0 while the GPU is off. */
    if (clock_hz > 0)
        counting->clock_hz += (clock_hz - counting->clock_hz) / ++counting->clock_readings;
    refresh_offset(counting);
    long result = collect(counting, interval);
    if (result > 0)
        counting->heard_ns = now_ns;
    if (result == 0 && !interval->last && silent_ns > 2 * SECOND + 2 * counting->period_ns)
        result = -ETIMEDOUT;
    if (result < 0) {
        give_up_reader(counting, result);
        reconnect(counting, interval, silent_ns);
    } else if (interval->last) {
        flush(counting);
    }
}

hws_status hws_gpu_counting_open(hws_gpu_counting *counting, const hws_request *request, hws_gpu *gpu,
                                 hws_error *error)
{
    int64_t interval_ns = request->interval_ns;
    counting->samples_per_row = interval_ns > 0 ? (unsigned)((interval_ns - 1) / LONGEST_PERIOD_NS) + 1 : 1;
    counting->period_ns = interval_ns / counting->samples_per_row;
    counting->reader = (hws_gpu_reader){
        .os = request->os, .gpu = gpu, .decoder = &counting->decoder, .period_ns = counting->period_ns};
    return hws_gpu_reader_open(&counting->reader, error);
}

int64_t hws_gpu_counting_patience(const hws_gpu_counting *counting)
{
    unsigned batch = counting->reader.is_timed ? counting->reader.slots / 4 : 1;
    return counting->period_ns * (batch > 0 ? batch : 1);
}

void hws_gpu_counting_close(hws_gpu_counting *counting)
{
    hws_gpu_reader_close(&counting->reader);
}
