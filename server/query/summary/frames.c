/* The frame source writes a row for each frame, or where it only knows their number, one row for several. */
#include "query/summary/frames.h"

#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "support/clock.h"

enum { COUNT, TIMED, JANK, BIG_JANK, JANK_TIME, PACED, STILL_TIME, FRAME_SERIES };

static const char *const frame_series[FRAME_SERIES] = {"frame.count",     "frame.timed",     "frame.jank",
                                                       "frame.big_jank",  "frame.jank_time", "frame.paced",
                                                       "frame.still_time"};

enum { MOST_FRAMES = 1 << 22 };

static const int64_t stall_ns = 83300000;

/* Google Play's slow session: after the first minute, over a quarter of the frames take over 50 ms. */
static const int64_t warm_up_ns = 60 * NS_PER_S;
static const double slow_session_share = 0.25;

typedef struct {
    reader *source;
    time_range range;
    frame_statistics *out;
    int32_t series[FRAME_SERIES];
    hws_sum held[FRAME_SERIES];   /* Of the frames that the range holds. */
    hws_sum shared[FRAME_SERIES]; /* With cut frames shared out, as in every series' mean. */
    double *times_ms;
    size_t timed;
    bool has_unknown_times;
    int64_t after_warm_up;
    int64_t over_34_ms;
    int64_t over_50_ms;
    bool knows_pauses;
    int64_t pauses;
    time_range pause; /* The latest. */
} frame_walk;

typedef struct {
    time_range time;
    int64_t values[FRAME_SERIES];
} frame_row;

static int64_t length_of(time_range time)
{
    return time.to_ns - time.from_ns;
}

static void rank_frame(frame_statistics *out, time_range frame)
{
    int64_t whole_ms = length_of(frame) / NS_PER_MS;
    frame_bucket *bucket = &out->histogram[whole_ms < FRAME_BUCKETS ? whole_ms : FRAME_BUCKETS - 1];
    bucket->count++;
    if (length_of(frame) > length_of(bucket->longest))
        bucket->longest = frame;

    size_t place = out->worst_count;
    while (place > 0 && length_of(out->worst[place - 1]) < length_of(frame))
        place--;
    if (place == WORST_FRAMES)
        return;
    out->worst_count += out->worst_count < WORST_FRAMES;
    memmove(&out->worst[place + 1], &out->worst[place], (out->worst_count - 1 - place) * sizeof frame);
    out->worst[place] = frame;
}

static void add_frame(frame_walk *self, time_range frame)
{
    if (self->timed == MOST_FRAMES ||
        !reader_grow(self->source, &self->times_ms, self->timed, sizeof(double))) {
        self->has_unknown_times = true;
        return;
    }
    self->times_ms[self->timed++] = (double)length_of(frame) / (double)NS_PER_MS;
    rank_frame(self->out, frame);
    if (frame.to_ns > warm_up_ns) {
        self->after_warm_up++;
        self->over_34_ms += length_of(frame) / NS_PER_MS > 34;
        self->over_50_ms += length_of(frame) / NS_PER_MS > 50;
    }
}

static void add_row(frame_walk *self, const frame_row *row)
{
    int64_t from_ns = row->time.from_ns > self->range.from_ns ? row->time.from_ns : self->range.from_ns;
    bool is_cut = row->time.to_ns > self->range.to_ns;
    int64_t inside_ns = (is_cut ? self->range.to_ns : row->time.to_ns) - from_ns;
    int64_t row_ns = length_of(row->time);
    int64_t timed = row->values[self->series[TIMED] != HWS_NONE ? TIMED : COUNT];
    bool is_total = timed > 1 || (self->series[JANK] != HWS_NONE && row->values[JANK] == HWS_NOT_MEASURED);
    bool is_alone = self->held[COUNT].measured_ns == 0;
    bool is_held = !is_cut || is_alone || (row->values[JANK] > 0 && inside_ns > stall_ns);
    for (int which = 0; which < STILL_TIME; which++) {
        hws_sum_add(&self->shared[which], HWS_COUNT, row->values[which], row_ns, inside_ns);
        /* The frame that ends a still screen comes at its very end. */
        int64_t value = is_cut && timed == HWS_NOT_MEASURED && which == COUNT ? 0 : row->values[which];
        if (is_held)
            hws_sum_add(&self->held[which], HWS_COUNT, value, row_ns, row_ns);
    }
    if (is_held && timed == 1 && !is_total)
        add_frame(self, row->time);
    self->has_unknown_times |= is_held && is_total;
}

/* Each row of a still screen says how long ago that began. One that the range cuts keeps its whole length, so
 * rows after the range are read while it lasts. Returns whether the row was part of one that counts. */
static bool follow_pause(frame_walk *self, const frame_row *row)
{
    int64_t still_ns = row->values[STILL_TIME];
    if (still_ns <= 0 || still_ns > INT64_MAX / 2 || row->time.to_ns - still_ns >= self->range.to_ns)
        return false;
    time_range pause = {row->time.to_ns - still_ns, row->time.to_ns};
    self->pauses += self->pauses == 0 || pause.from_ns != self->pause.from_ns;
    self->pause = pause;
    if (length_of(pause) > length_of(self->out->longest_pause))
        self->out->longest_pause = pause;
    return true;
}

static void read_rows(frame_walk *self, int32_t stream)
{
    int32_t present[FRAME_SERIES];
    int32_t columns[FRAME_SERIES];
    series_list wanted = {.indexes = present};
    for (int which = 0; which < FRAME_SERIES; which++) {
        int32_t index = self->series[which];
        columns[which] = index != HWS_NONE ? hws_series_set_get(self->source->set, index)->column : HWS_NONE;
        if (index != HWS_NONE)
            present[wanted.count++] = index;
    }
    store_cursor *cursor = reader_rows(self->source, stream, wanted, self->range.from_ns);
    for (const int64_t *stored; (stored = store_cursor_next(cursor)) != NULL;) {
        frame_row row = {{stored[HWS_ROW_START], stored[HWS_ROW_END]}};
        for (int which = 0; which < FRAME_SERIES; which++)
            row.values[which] =
                columns[which] != HWS_NONE ? stored[HWS_ROW_HEAD + columns[which]] : HWS_NOT_MEASURED;
        bool is_pause = follow_pause(self, &row);
        if (row.time.from_ns >= self->range.to_ns && !is_pause)
            break;
        if (row.time.from_ns >= self->range.to_ns)
            continue;
        add_row(self, &row);
        self->knows_pauses |= row.values[STILL_TIME] != HWS_NOT_MEASURED;
    }
    store_cursor_close(cursor);
}

static int64_t total_of(hws_sum sum)
{
    return sum.measured_ns > 0 ? sum.total : HWS_NOT_MEASURED;
}

static double share(double part, int64_t whole)
{
    return whole > 0 ? part / (double)whole : NAN;
}

static double per_ns(hws_sum sum)
{
    return share((double)sum.total + sum.weighted, sum.measured_ns);
}

/* The frame rate over the slowest hundredth of the frames. */
static double one_percent_low(frame_walk *self)
{
    size_t first = self->timed - (self->timed + 99) / 100;
    place_rank(self->times_ms, self->timed, first);
    double total_ms = 0;
    for (size_t at = first; at < self->timed; at++)
        total_ms += self->times_ms[at];
    return 1000 * (double)(self->timed - first) / total_ms;
}

static const char *reason_for_nulls(const frame_walk *self)
{
    if (self->held[COUNT].measured_ns == 0)
        return "frames were not measured in this window";
    if (self->has_unknown_times)
        return "single frames' times are not known here: the source gave only their number, or there are "
               "over four million";
    if (self->timed == 0)
        return "no frame followed another in this window";
    if (self->held[JANK].measured_ns == 0 || self->held[JANK_TIME].measured_ns == 0)
        return "jank was not measured; record the preset frame.pacing";
    if (!self->knows_pauses)
        return "this session does not say when the screen was still";
    return self->after_warm_up == 0 ? "a slow session is judged only after its first minute" : NULL;
}

static void conclude(frame_walk *self)
{
    frame_statistics *out = self->out;
    if (self->has_unknown_times) {
        self->timed = out->worst_count = 0;
        self->after_warm_up = 0;
        memset(out->histogram, 0, sizeof out->histogram);
    }
    out->times =
        (spread){.peaks = NO_PEAKS, .p50 = NAN, .p95 = NAN, .p99 = NAN, .samples = (int64_t)self->timed};
    for (size_t at = 0; at < self->timed; at++)
        peaks_merge(&out->times.peaks, peaks_of(self->times_ms[at]));
    if (self->timed > 0)
        find_percentiles(&out->times, self->times_ms, self->timed);
    out->one_percent_low = self->timed > 0 ? one_percent_low(self) : NAN;
    out->count = total_of(self->held[COUNT]);
    out->fps = 1e9 * per_ns(self->shared[self->series[PACED] != HWS_NONE ? PACED : COUNT]);
    out->jank = total_of(self->held[JANK]);
    out->big_jank = total_of(self->held[BIG_JANK]);
    out->stutter = per_ns(self->shared[JANK_TIME]);
    out->slow_50ms = share((double)self->over_50_ms, self->after_warm_up);
    out->slow_34ms = share((double)self->over_34_ms, self->after_warm_up);
    out->is_slow_session = out->slow_50ms > slow_session_share;
    out->pauses = self->knows_pauses ? self->pauses : HWS_NOT_MEASURED;
    out->reason = reason_for_nulls(self);
}

frame_statistics *frame_statistics_of(reader *source, time_range range)
{
    frame_walk walk = {source, range};
    int32_t stream = HWS_NONE;
    for (int which = 0; which < FRAME_SERIES; which++) {
        int32_t index = hws_series_set_find(source->set, frame_series[which]);
        const hws_series *series = index != HWS_NONE ? hws_series_set_get(source->set, index) : NULL;
        bool is_stored = series != NULL && series->kind == (which == STILL_TIME ? HWS_GAUGE : HWS_COUNT);
        if (is_stored && which == COUNT)
            stream = series->stream;
        walk.series[which] = is_stored && series->stream == stream ? index : HWS_NONE;
    }
    if (stream == HWS_NONE || (walk.out = reader_allocate(source, 0, sizeof *walk.out)) == NULL)
        return NULL;
    read_rows(&walk, stream);
    conclude(&walk);
    free(walk.times_ms);
    return walk.out;
}
