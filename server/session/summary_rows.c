#include "session/summary_rows.h"

#include <stdlib.h>

#include "support/array.h"

typedef struct {
    hws_sum sum;
    peaks peaks;
    int64_t pick;
} series_digest;

/* The summary row that is being made. */
typedef struct {
    int64_t start_ns;
    int64_t end_ns;
    int64_t pick_length_ns;
    int64_t parts;       /* Rows of the level below that it has taken in. */
    int64_t picked_part; /* The one that its pick comes from. */
    int64_t rows_made;
    series_digest series[];
} open_row;

typedef struct {
    int32_t index;
    const hws_series *series;
} member;

struct summariser {
    const hws_series_set *set;
    store_recorder *recorder;
    int32_t stream;
    member *members;
    size_t count;
    uint32_t width;
    open_row *levels[STORE_LEVELS];
};

/* Adding 0 turns -0, whose bits mean "no value", into 0. */
static int64_t bits_of(double value)
{
    int64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double number_of(int64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

peaks summary_peaks(const int64_t *columns)
{
    return columns[SUMMARY_LOW] == STORE_NO_VALUE
               ? NO_PEAKS
               : (peaks){number_of(columns[SUMMARY_LOW]), number_of(columns[SUMMARY_HIGH])};
}

hws_sum summary_sum(const int64_t *columns, hws_kind kind, int64_t row_ns)
{
    int64_t measured_ns = columns[SUMMARY_MEASURED];
    if (measured_ns <= 0 || measured_ns > row_ns)
        return (hws_sum){0};
    return kind == HWS_GAUGE
               ? (hws_sum){.weighted = number_of(columns[SUMMARY_SUM]), .measured_ns = measured_ns}
               : (hws_sum){.total = columns[SUMMARY_SUM], .measured_ns = measured_ns};
}

/* SplitMix64's mixing function. */
int64_t pick_one_of(int64_t count, int64_t turn)
{
    uint64_t mixed = ((uint64_t)turn + 1) * UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (int64_t)((mixed ^ (mixed >> 31)) % (uint64_t)count);
}

summariser *summariser_new(const hws_series_set *set, store_recorder *recorder, int32_t stream)
{
    summariser *self = malloc(sizeof *self);
    if (self != NULL)
        *self = (summariser){.set = set, .recorder = recorder, .stream = stream, .width = SUMMARY_HEAD};
    return self;
}

void summariser_free(summariser *self)
{
    if (self == NULL)
        return;
    for (int level = 0; level < STORE_LEVELS; level++)
        free(self->levels[level]);
    free(self->members);
    free(self);
}

bool summariser_add_series(summariser *self, int32_t series, int32_t *column)
{
    const hws_series *added = hws_series_set_get(self->set, series);
    *column = HWS_NONE;
    if (self->levels[1] != NULL || (added->kind == HWS_DERIVED && added->role == HWS_ROLE_INTERNAL))
        return true;
    if (!ARRAY_GROW(self->members, self->count))
        return false;
    self->members[self->count++] = (member){series, added};
    *column = (int32_t)self->width;
    self->width += summary_column_count(added);
    return true;
}

static int64_t parts_in_row(int level)
{
    return samples_in_row(level) / samples_in_row(level - 1);
}

/* The level's open row, stretched over one more part. */
static open_row *extend(summariser *self, int level, int64_t start_ns, int64_t end_ns)
{
    if (self->levels[level] == NULL)
        self->levels[level] = calloc(1, sizeof(open_row) + self->count * sizeof(series_digest));
    open_row *row = self->levels[level];
    if (row == NULL)
        return NULL;
    if (row->parts++ == 0) {
        row->start_ns = start_ns;
        row->picked_part = 1 + pick_one_of(parts_in_row(level), row->rows_made++ * STORE_LEVELS + level);
        for (size_t at = 0; at < self->count; at++)
            row->series[at] = (series_digest){.peaks = NO_PEAKS};
    }
    row->end_ns = end_ns;
    return row;
}

static bool store_row(summariser *self, int level, const open_row *row)
{
    int64_t *stored = malloc((STORE_ROW_HEAD + self->width) * sizeof *stored);
    if (stored == NULL)
        return false;
    stored[STORE_ROW_START] = row->start_ns;
    stored[STORE_ROW_END] = row->end_ns;
    stored[STORE_ROW_HEAD + SUMMARY_PICK_LENGTH] = row->pick_length_ns;
    int64_t *columns = stored + STORE_ROW_HEAD + SUMMARY_HEAD;
    for (size_t at = 0; at < self->count; columns += summary_column_count(self->members[at++].series)) {
        const series_digest *digest = &row->series[at];
        hws_kind kind = self->members[at].series->kind;
        bool has_peaks = digest->peaks.low <= digest->peaks.high;
        columns[SUMMARY_LOW] = has_peaks ? bits_of(digest->peaks.low) : STORE_NO_VALUE;
        columns[SUMMARY_HIGH] = has_peaks ? bits_of(digest->peaks.high) : STORE_NO_VALUE;
        if (kind == HWS_DERIVED)
            continue;
        columns[SUMMARY_SUM] = kind == HWS_GAUGE ? bits_of(digest->sum.weighted) : digest->sum.total;
        columns[SUMMARY_MEASURED] = digest->sum.measured_ns;
        columns[SUMMARY_PICK] = digest->pick;
    }
    store_add_row(self->recorder, self->stream, level, stored, self->width);
    free(stored);
    return true;
}

static bool carry_up(summariser *self, int level, const open_row *part)
{
    open_row *row = extend(self, level, part->start_ns, part->end_ns);
    if (row == NULL)
        return false;
    bool picked = row->parts == row->picked_part;
    if (picked)
        row->pick_length_ns = part->pick_length_ns;
    for (size_t at = 0; at < self->count; at++) {
        sum_merge(&row->series[at].sum, part->series[at].sum);
        peaks_merge(&row->series[at].peaks, part->series[at].peaks);
        if (picked)
            row->series[at].pick = part->series[at].pick;
    }
    return true;
}

bool summariser_add_sample(summariser *self, const int64_t *row)
{
    open_row *first = extend(self, 1, row[HWS_ROW_START], row[HWS_ROW_END]);
    if (first == NULL)
        return false;
    int64_t length_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
    bool picked = first->parts == first->picked_part;
    if (picked)
        first->pick_length_ns = length_ns;
    for (size_t at = 0; at < self->count; at++) {
        const hws_series *series = self->members[at].series;
        series_digest *digest = &first->series[at];
        if (series->role != HWS_ROLE_INTERNAL)
            peaks_merge(&digest->peaks,
                        peaks_of(hws_series_row_value(self->set, self->members[at].index, row)));
        if (series->kind == HWS_DERIVED)
            continue;
        int64_t value = row[HWS_ROW_HEAD + series->column];
        hws_sum_add(&digest->sum, series->kind, value, length_ns, length_ns);
        if (picked)
            digest->pick = value;
    }

    for (int level = 1; level < STORE_LEVELS && self->levels[level]->parts == parts_in_row(level); level++) {
        open_row *full = self->levels[level];
        full->parts = 0;
        if (!store_row(self, level, full) || (level + 1 < STORE_LEVELS && !carry_up(self, level + 1, full)))
            return false;
    }
    return true;
}
