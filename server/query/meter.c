#include "query/meter.h"

#include <stdlib.h>

#include "query/trace.h"
#include "session/parts.h"
#include "session/rows.h"
#include "support/series_json.h"

/* Sources take a moment between two readings, which is not worth reading every sample for. */
enum { UNEVEN_ONE_IN = 10000 };
/* Where every stream has more samples than this in a window, how its edges are shared out no longer shows. */
enum { FEW_SAMPLES = 2000 };

/* The sums of one track. */
typedef struct {
    const track *summed;
    hws_sum *sums;
    hws_sum *cut_parts;  /* What the samples that were cut added to `sums`. */
    hws_sum *cut_wholes; /* All that they hold. */
    hws_sum *trial;      /* Room to try other sums in. */
    trace *steps;        /* Of a joined track, once they have been needed. */
} account;

typedef struct {
    store_walker *walker;
    bool is_of_thread;  /* The next three are for those that are. */
    int32_t whole;      /* The series that it is a part of, or HWS_NONE. */
    int64_t whole_ns;   /* How long that was measured before the latest window. */
    int64_t absent_ns;  /* Time outside its life, which its sums do not have yet. */
    time_range covered; /* From its first row to its last, in the latest window. */
    int64_t samples;    /* In that window. */
} meter_stream;

struct meter {
    reader *source;
    track *all;
    track_list
        joined; /* Formulas across streams, which are summed over the time that those have in common. */
    meter_stream *streams; /* By stream. */
    account *accounts;     /* That of `all`, then one for each joined track. */
    size_t account_count;
};

static bool open_account(meter *self, const track *summed)
{
    hws_sum *sums = calloc(4 * summed->sum_count, sizeof *sums);
    if (sums != NULL)
        self->accounts[self->account_count++] =
            (account){summed, sums, sums + summed->sum_count, sums + 2 * summed->sum_count,
                      sums + 3 * summed->sum_count};
    return sums != NULL;
}

/* The series' leaves, and for a thread's the whole that they are a part of. */
static track *track_with_wholes(meter *self, reader *source, series_list series)
{
    series_list leaves = reader_leaves(source, series);
    series_list all = {calloc(2 * leaves.count + 1, sizeof *all.indexes), 0};
    for (size_t at = 0; all.indexes != NULL && at < leaves.count; at++) {
        const hws_series *leaf =
            hws_series_set_get(source->set, all.indexes[all.count++] = leaves.indexes[at]);
        meter_stream *stream = &self->streams[leaf->stream];
        if (stream->is_of_thread || leaf->role == HWS_ROLE_INTERNAL || !series_is_of_thread(leaf))
            continue;
        stream->is_of_thread = true;
        stream->whole = series_whole(source->set, leaf);
        if (stream->whole != HWS_NONE && hws_series_set_get(source->set, stream->whole)->kind == HWS_DERIVED)
            stream->whole = HWS_NONE;
        if (stream->whole != HWS_NONE)
            all.indexes[all.count++] = stream->whole;
    }
    track *made = all.indexes != NULL ? track_new(reader_layout(source), all) : NULL;
    free(leaves.indexes);
    free(all.indexes);
    return made;
}

static bool open_tracks(meter *self, reader *source, series_list series)
{
    series_list across = {calloc(series.count + 1, sizeof *across.indexes), 0};
    for (size_t at = 0; across.indexes != NULL && at < series.count; at++)
        if (hws_series_set_get(source->set, series.indexes[at])->stream == HWS_NONE)
            across.indexes[across.count++] = series.indexes[at];
    bool opened = across.indexes != NULL && tracks_add(&self->joined, reader_layout(source), across) &&
                  (self->all = track_with_wholes(self, source, series)) != NULL &&
                  (self->accounts = calloc(self->joined.count + 1, sizeof *self->accounts)) != NULL &&
                  open_account(self, self->all);
    for (size_t at = 0; opened && at < self->joined.count; at++)
        opened = open_account(self, self->joined.items[at]);
    free(across.indexes);
    return opened;
}

meter *meter_open(reader *source, series_list series)
{
    meter *self = reader_allocate(source, 0, sizeof *self);
    if (self == NULL)
        return NULL;
    self->source = source;
    self->streams = reader_allocate(source, (size_t)source->stream_count, sizeof *self->streams);
    if (self->streams == NULL || !open_tracks(self, source, series)) {
        (void)refuse_memory(&source->failure);
        meter_close(self);
        return NULL;
    }
    for (const track_input *input = self->all->inputs; input < self->all->inputs + self->all->input_count;
         input++)
        self->streams[input->stream].walker =
            reader_walker(source, input->stream, input->series, (series_list){0});
    return self;
}

void meter_close(meter *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; self->streams != NULL && self->all != NULL && at < self->all->input_count; at++)
        store_walker_close(self->streams[self->all->inputs[at].stream].walker);
    for (size_t at = 0; at < self->account_count; at++) {
        trace_close(self->accounts[at].steps);
        free(self->accounts[at].sums);
    }
    free(self->accounts);
    free(self->streams);
    tracks_free(&self->joined);
    track_free(self->all);
    free(self);
}

void meter_reset(meter *self)
{
    for (size_t at = 0; self != NULL && at < self->account_count; at++) {
        const account *cleared = &self->accounts[at];
        track_clear_sums(cleared->summed, cleared->sums);
        track_clear_sums(cleared->summed, cleared->cut_parts);
        track_clear_sums(cleared->summed, cleared->cut_wholes);
    }
    for (size_t at = 0; self != NULL && at < self->all->input_count; at++) {
        meter_stream *stream = &self->streams[self->all->inputs[at].stream];
        stream->absent_ns = stream->whole_ns = 0;
    }
}

typedef struct {
    const account *into;
    const track_input *input;
    time_range window;
    time_range covered;
    int64_t samples;
} adder;

static void add_row(void *arg, int level, const int64_t *row)
{
    adder *self = arg;
    self->samples += samples_in_row(level);
    step next = step_of_row(level, row);
    time_range inside = step_within(&next, self->window);
    self->covered =
        (time_range){self->covered.to_ns == 0 ? inside.from_ns : self->covered.from_ns, inside.to_ns};
    track_add_row(self->input, level, row, range_length(inside), self->into->sums);
    if (range_length(inside) < next.end_ns - next.start_ns) {
        track_add_row(self->input, level, row, range_length(inside), self->into->cut_parts);
        track_add_row(self->input, level, row, next.end_ns - next.start_ns, self->into->cut_wholes);
    }
}

static adder add_rows(const meter *self, const account *into, const track_input *input, time_range window)
{
    adder adding = {into, input, window};
    store_walk(self->streams[input->stream].walker, window.from_ns, window.to_ns, STORE_COARSEST, add_row,
               &adding);
    return adding;
}

/* A thread counts nothing before it starts and after it ends, so its rates are over the same time as those of
 * its whole. */
static void add_absence(const meter *self, const track_input *input, time_range window)
{
    meter_stream *stream = &self->streams[input->stream];
    hws_sum *sums = self->accounts->sums;
    int64_t watched_ns = range_length(window);
    if (stream->whole != HWS_NONE) {
        watched_ns = sums[stream->whole - self->all->first].measured_ns - stream->whole_ns;
        stream->whole_ns += watched_ns;
    }
    stream->absent_ns += watched_ns - range_length(stream->covered);
    if (stream->absent_ns <= 0)
        return;
    bool has_lived = false;
    for (const track_leaf *leaf = input->leaves; leaf < input->leaves + input->series.count; leaf++)
        if (leaf->kind == HWS_COUNT && sums[leaf->sum_at].measured_ns > 0) {
            sums[leaf->sum_at].measured_ns += stream->absent_ns;
            has_lived = true;
        }
    stream->absent_ns = has_lived ? 0 : stream->absent_ns;
}

/* Whether the streams have their gaps in the same places, as far as their lengths tell. */
static bool is_evenly_measured(const track *joined, const hws_sum *sums)
{
    int64_t first_ns = sums[joined->inputs->leaves->sum_at].measured_ns;
    for (const track_input *input = joined->inputs; input < joined->inputs + joined->input_count; input++)
        if (llabs(sums[input->leaves->sum_at].measured_ns - first_ns) > first_ns / UNEVEN_ONE_IN)
            return false;
    return true;
}

/* The sums of the formulas' own steps, so that a mean lies between their peaks. In a long window without gaps
 * the streams' summaries give the same, and sooner. */
static void add_common_time(const meter *self, account *into, time_range window)
{
    const track *joined = into->summed;
    time_range common = window;
    bool is_long = true;
    for (size_t at = 0; at < joined->input_count; at++) {
        common = range_within(common, self->streams[joined->inputs[at].stream].covered);
        is_long &= self->streams[joined->inputs[at].stream].samples > FEW_SAMPLES;
    }
    account tried = *into;
    tried.sums = into->trial;
    track_clear_sums(joined, tried.sums);
    for (size_t at = 0; at < joined->input_count; at++)
        add_rows(self, &tried, &joined->inputs[at], common);
    if (joined->input_count == 0 || (is_long && is_evenly_measured(joined, tried.sums))) {
        track_merge_sums(joined, into->sums, tried.sums);
        return;
    }
    if (into->steps == NULL)
        into->steps = trace_open(self->source, joined, window);
    else
        trace_restart(into->steps, window);
    for (const step *next; (next = trace_next(into->steps)) != NULL;)
        track_add_step(joined, next, range_length(step_within(next, window)), into->sums);
}

void meter_add(meter *self, time_range window)
{
    if (self == NULL || range_length(window) <= 0)
        return;
    const track_input *end = self->all->inputs + self->all->input_count;
    for (const track_input *input = self->all->inputs; input < end; input++) {
        adder added = add_rows(self, self->accounts, input, window);
        self->streams[input->stream].covered = added.covered;
        self->streams[input->stream].samples = added.samples;
    }
    for (const track_input *input = self->all->inputs; input < end; input++)
        if (self->streams[input->stream].is_of_thread)
            add_absence(self, input, window);
    for (size_t at = 1; at < self->account_count; at++)
        add_common_time(self, &self->accounts[at], window);
}

static const account *account_of(const meter *self, int32_t series)
{
    if (hws_series_set_get(self->all->layout.set, series)->stream != HWS_NONE)
        return self->accounts;
    for (const account *own = self->accounts + 1; own < self->accounts + self->account_count; own++)
        for (size_t at = 0; at < own->summed->series.count; at++)
            if (own->summed->series.indexes[at] == series)
                return own;
    return self->accounts;
}

static hws_reading read_sums(const account *own, int32_t series, const hws_sum *sums)
{
    return hws_series_read_from(own->summed->layout.set, series, sums, own->summed->first);
}

hws_reading meter_read(const meter *self, int32_t series)
{
    if (self == NULL)
        return (hws_reading){.value = NAN, .total = NAN, .coverage = NAN};
    const account *own = account_of(self, series);
    return read_sums(own, series, own->sums);
}

hws_sum meter_sum(const meter *self, int32_t series)
{
    bool has_sum = self != NULL && hws_series_set_get(self->all->layout.set, series)->kind != HWS_DERIVED;
    return has_sum ? self->accounts->sums[series - self->all->first] : (hws_sum){0};
}

/* The two furthest sums that a leaf could have. False if nothing bounds it. */
static bool find_extremes(const account *own, int32_t leaf, hws_sum out[2])
{
    const hws_series *series = hws_series_set_get(own->summed->layout.set, leaf);
    size_t at = (size_t)(leaf - own->summed->first);
    hws_sum part = own->cut_parts[at];
    hws_sum whole = own->cut_wholes[at];
    out[0] = out[1] = own->sums[at];
    /* Time itself passes evenly, and multiplexing times only scale their count. */
    bool is_time =
        series->kind == HWS_COUNT && (series->role == HWS_ROLE_INTERNAL || whole.total == whole.measured_ns);
    if (part.measured_ns == 0 || is_time)
        return true;
    out[0].weighted -= part.weighted;
    if (series->kind == HWS_COUNT) {
        /* A joined step may have taken less of the row than its share of time. */
        out[0].weighted = whole.total >= 0 ? fmax(out[0].weighted, -(double)out[0].total) : out[0].weighted;
        out[1].weighted = out[0].weighted + (double)whole.total;
        return true;
    }
    int64_t whole_samples_ns = out[0].measured_ns - part.measured_ns;
    if (whole_samples_ns > 0)
        out[0].weighted *= (double)out[0].measured_ns / (double)whole_samples_ns;
    return whole_samples_ns > 0;
}

/* Each leaf in turn takes the extreme that moves the value furthest in that direction. */
static hws_reading push_furthest(const account *own, int32_t series, double direction)
{
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(own->summed->layout.set, series, &count);
    for (size_t at = 0; at < count; at++)
        own->trial[leaves[at] - own->summed->first] = own->sums[leaves[at] - own->summed->first];
    hws_reading furthest = read_sums(own, series, own->trial);
    for (size_t at = 0; isfinite(furthest.value) && at < count; at++) {
        hws_sum *sum = &own->trial[leaves[at] - own->summed->first];
        hws_sum best = *sum;
        hws_sum extremes[2];
        if (!find_extremes(own, leaves[at], extremes))
            return (hws_reading){direction * INFINITY, isnan(furthest.total) ? NAN : direction * INFINITY,
                                 .coverage = furthest.coverage};
        for (int side = 0; side < 2; side++) {
            *sum = extremes[side];
            hws_reading tried = read_sums(own, series, own->trial);
            if (direction * tried.value > direction * furthest.value) {
                furthest = tried;
                furthest.exact = false;
                best = *sum;
            }
        }
        *sum = best;
    }
    return furthest;
}

meter_bounds meter_read_bounds(const meter *self, int32_t series)
{
    if (self == NULL)
        return (meter_bounds){meter_read(self, series), meter_read(self, series)};
    const account *own = account_of(self, series);
    return (meter_bounds){push_furthest(own, series, -1), push_furthest(own, series, 1)};
}
