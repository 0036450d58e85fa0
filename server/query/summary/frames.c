/* Frame statistics, over single frames however long the session is. The frame source writes a row for each
 * frame, or where it only knows their number, one row for several. */
#include <stdlib.h>

#include "query/summary/parts.h"
#include "support/clock.h"

enum { COUNT, TIMED, JANK, BIG_JANK, JANK_TIME, FRAME_SERIES };

static const char *const frame_series[FRAME_SERIES] = {"frame.count", "frame.timed", "frame.jank",
                                                       "frame.big_jank", "frame.jank_time"};

enum { LONGEST_MS = 1000, MOST_FRAMES = 1 << 22 };

/* Google Play's slow session: after the first minute, over a quarter of the frames take over 50 ms. */
static const int64_t warm_up_ns = 60 * NS_PER_S;
static const double slow_session_share = 0.25;

typedef struct {
    int32_t series[FRAME_SERIES];
    hws_sum sums[FRAME_SERIES];
    double *times_ms;
    size_t timed;
    bool has_unknown_times;
    int64_t histogram[LONGEST_MS + 1];
    int64_t after_warm_up;
    int64_t over_34_ms;
    int64_t over_50_ms;
} frames;

static void add_frame(reader *source, frames *self, int64_t length_ns, int64_t end_ns)
{
    if (self->timed == MOST_FRAMES || !reader_grow(source, &self->times_ms, self->timed, sizeof(double))) {
        self->has_unknown_times = true;
        return;
    }
    self->times_ms[self->timed++] = (double)length_ns / (double)NS_PER_MS;
    int64_t whole_ms = length_ns / NS_PER_MS;
    self->histogram[whole_ms < LONGEST_MS ? whole_ms : LONGEST_MS]++;
    if (end_ns > warm_up_ns) {
        self->after_warm_up++;
        self->over_34_ms += whole_ms > 34;
        self->over_50_ms += whole_ms > 50;
    }
}

static void read_frames(reader *source, frames *self, int32_t stream, time_range range)
{
    int32_t present[FRAME_SERIES];
    series_list wanted = {.indexes = present};
    for (int which = 0; which < FRAME_SERIES; which++)
        if (self->series[which] != HWS_NONE)
            present[wanted.count++] = self->series[which];
    store_cursor *cursor = reader_rows(source, stream, wanted, range.from_ns);
    for (const int64_t *row; (row = store_cursor_next(cursor)) != NULL && row[HWS_ROW_END] <= range.to_ns;) {
        int64_t length_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
        int64_t values[FRAME_SERIES];
        for (int which = 0; which < FRAME_SERIES; which++) {
            int32_t index = self->series[which];
            values[which] = index == HWS_NONE
                                ? HWS_NOT_MEASURED
                                : row[HWS_ROW_HEAD + hws_series_set_get(source->set, index)->column];
            hws_sum_add(&self->sums[which], HWS_COUNT, values[which], length_ns, length_ns);
        }
        int64_t timed = values[self->series[TIMED] != HWS_NONE ? TIMED : COUNT];
        if (timed == 1)
            add_frame(source, self, length_ns, row[HWS_ROW_END]);
        self->has_unknown_times |= timed > 1;
    }
    store_cursor_close(cursor);
}

static void add_count(cJSON *parent, const char *key, hws_sum sum)
{
    if (sum.measured_ns > 0)
        json_add_integer(parent, key, sum.total);
    else
        json_add_text(parent, key, NULL);
}

static double share(int64_t part, int64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : NAN;
}

/* The frame rate over the slowest hundredth of the frames. */
static double one_percent_low(frames *self)
{
    if (self->timed == 0)
        return NAN;
    size_t first = self->timed - (self->timed + 99) / 100;
    place_rank(self->times_ms, self->timed, first);
    double total_ms = 0;
    for (size_t at = first; at < self->timed; at++)
        total_ms += self->times_ms[at];
    return 1000 * (double)(self->timed - first) / total_ms;
}

static const char *reason_for_nulls(const frames *self)
{
    if (self->sums[COUNT].measured_ns == 0)
        return "frames were not measured in this window";
    if (self->has_unknown_times)
        return "single frames' times are not known here: the source gave only their number, or there are "
               "over "
               "four million";
    if (self->timed == 0)
        return "no frame followed another in this window";
    if (self->sums[JANK].measured_ns == 0 || self->sums[JANK_TIME].measured_ns == 0)
        return "jank was not measured; record the preset frame.pacing";
    return self->after_warm_up == 0 ? "a slow session is judged only after its first minute" : NULL;
}

static cJSON *describe(frames *self, spread *times)
{
    if (self->has_unknown_times)
        self->timed = (size_t)(self->after_warm_up = 0);
    spread own = {.peaks = NO_PEAKS, .p50 = NAN, .p95 = NAN, .p99 = NAN, .samples = (int64_t)self->timed};
    for (size_t at = 0; at < self->timed; at++)
        peaks_merge(&own.peaks, peaks_of(self->times_ms[at]));
    if (self->timed > 0) {
        find_percentiles(&own, self->times_ms, self->timed);
        *times = own;
    }

    cJSON *out = cJSON_CreateObject();
    add_count(out, "count", self->sums[COUNT]);
    json_add_number(out, "fps", 1e9 * share(self->sums[COUNT].total, self->sums[COUNT].measured_ns));
    json_add_number(out, "one_percent_low", one_percent_low(self));
    json_add_number(out, "p50", own.p50);
    json_add_number(out, "p95", own.p95);
    json_add_number(out, "p99", own.p99);
    json_add_number(out, "max", own.peaks.high);
    add_count(out, "jank", self->sums[JANK]);
    add_count(out, "big_jank", self->sums[BIG_JANK]);
    json_add_number(out, "stutter", share(self->sums[JANK_TIME].total, self->sums[JANK_TIME].measured_ns));
    double slow = share(self->over_50_ms, self->after_warm_up);
    json_add_number(out, "slow_50ms", slow);
    json_add_number(out, "slow_34ms", share(self->over_34_ms, self->after_warm_up));
    json_add(out, "slow_session",
             isnan(slow) ? cJSON_CreateNull() : cJSON_CreateBool(slow > slow_session_share));
    json_add_text(out, "reason", reason_for_nulls(self));
    cJSON *histogram = json_add_array(out, "histogram");
    for (int ms = 0; self->timed > 0 && ms <= LONGEST_MS; ms++) {
        if (self->histogram[ms] == 0)
            continue;
        cJSON *bucket = json_add_object(histogram, NULL);
        json_add_integer(bucket, "ms", ms);
        json_add_integer(bucket, "count", self->histogram[ms]);
    }
    return out;
}

cJSON *summary_frames(reader *source, time_range range, spread *times)
{
    frames *self = reader_allocate(source, 0, sizeof *self);
    if (self == NULL)
        return NULL;
    int32_t stream = HWS_NONE;
    for (int which = 0; which < FRAME_SERIES; which++) {
        int32_t index = hws_series_set_find(source->set, frame_series[which]);
        const hws_series *series = index != HWS_NONE ? hws_series_set_get(source->set, index) : NULL;
        bool is_count = series != NULL && series->kind == HWS_COUNT;
        if (is_count && which == COUNT)
            stream = series->stream;
        self->series[which] = is_count && series->stream == stream ? index : HWS_NONE;
    }
    if (stream != HWS_NONE)
        read_frames(source, self, stream, range);
    cJSON *out = stream != HWS_NONE ? describe(self, times) : cJSON_CreateNull();
    free(self->times_ms);
    free(self);
    return out;
}
