#include "compare/verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/statistic.h"
#include "support/array.h"

static const char *condition_of(const compared_run *own, const char *key)
{
    return json_text(json_get(own->session, "conditions"), key, NULL);
}

/* Sessions of format 1 state it as the route. */
static const char *scope_of(const compared_run *own)
{
    const char *scope = condition_of(own, "cpu_scope");
    return scope != NULL ? scope : condition_of(own, "cpu_route");
}

static void find_unlike_counting(struct comparison *self)
{
    const char *modes = NULL;
    bool has_scope[2] = {false};
    for (const compared_run *own = self->runs; own < self->runs + self->first_run[SIDES]; own++) {
        const char *own_modes = condition_of(own, "cpu_modes");
        self->unlike_modes |= modes != NULL && own_modes != NULL && strcmp(modes, own_modes) != 0;
        modes = own_modes != NULL ? own_modes : modes;
        if (scope_of(own) != NULL)
            has_scope[strcmp(scope_of(own), "own processes") == 0] = true;
    }
    self->unlike_scopes = has_scope[false] && has_scope[true];
}

double cut_margin(const struct comparison *self, const compared_series *series, side_id which, int direction)
{
    double sum = 0;
    double count = 0;
    for (size_t run = self->first_run[which]; run < self->first_run[which + 1]; run++) {
        run_value one = run_series_get(&series->runs, run);
        if (isnan(one.value) || is_left_out(self, series, run))
            continue;
        sum += direction < 0 ? one.below : one.above;
        count++;
    }
    return sum / count;
}

/* Whether a range is so short that most of the value is shared out from samples that reach beyond it. */
static bool is_mostly_cut(const struct comparison *self, const compared_series *series, side_id which)
{
    double value = which == BASE ? series->found.base.value : series->found.new.value;
    double margin = fmax(cut_margin(self, series, which, -1), cut_margin(self, series, which, 1));
    return margin > fmax(fabs(value) / 2, series->step);
}

static void withhold(compared_series *series, doubt_id doubt)
{
    series->doubt = doubt;
    series->found.verdict = VERDICT_CANNOT_TELL;
    series->found.low = series->found.high = NAN;
}

/* A change stands only if it would wherever in a cut sample the counts fell. */
static void allow_for_cut_samples(const struct comparison *self, compared_series *series)
{
    change *found = &series->found;
    double down = cut_margin(self, series, NEW, -1) + cut_margin(self, series, BASE, 1);
    double up = cut_margin(self, series, NEW, 1) + cut_margin(self, series, BASE, -1);
    bool knows_noise = found->verdict != VERDICT_NOISE_UNKNOWN;
    found->low -= down;
    found->high += up;
    double low = knows_noise ? found->low : change_difference(found) - down;
    double high = knows_noise ? found->high : change_difference(found) + up;
    if (low > 0 || high < 0)
        return;
    if (is_mostly_cut(self, series, BASE) || is_mostly_cut(self, series, NEW))
        withhold(series, DOUBT_CUT_SAMPLES);
    else if (knows_noise)
        found->verdict = VERDICT_NO_CLEAR_CHANGE;
}

double statistic_over_runs(const struct comparison *self, const compared_series *series, side_id which)
{
    double room[COMPARE_MAX_RUNS];
    size_t count = side_values(self, series, which, room).count;
    return statistic_of_values(series->percent, room, count);
}

/* It takes all of a side's runs to make one value, so nothing tells its noise, and no run is an outlier. */
static change change_over_runs(const struct comparison *self, const compared_series *series)
{
    change found = {.least_pair = -INFINITY,
                    .most_pair = INFINITY,
                    .low = NAN,
                    .high = NAN,
                    .verdict = VERDICT_NOISE_UNKNOWN};
    found.base = (change_side){statistic_over_runs(self, series, BASE), 0, -INFINITY, INFINITY};
    found.new = (change_side){statistic_over_runs(self, series, NEW), 0, -INFINITY, INFINITY};
    return found;
}

static bool is_never_negative(const compared_series *series)
{
    for (size_t run = 0; run < series->runs.runs; run++)
        if (series->runs.values[run].value < 0)
            return false;
    return true;
}

static void judge_one(const struct comparison *self, compared_series *series)
{
    double room[SIDES][COMPARE_MAX_RUNS];
    series->found = series->noise = (self->query.paired ? change_estimate_paired : change_estimate)(
        side_values(self, series, BASE, room[BASE]), side_values(self, series, NEW, room[NEW]),
        family_of(self, series));
    if (series->is_over_runs)
        series->found = series->noise = change_over_runs(self, series);
    if (series->estimated)
        withhold(series, DOUBT_ESTIMATE);
    else if (series->spoiled[BASE] || series->spoiled[NEW])
        withhold(series, DOUBT_LOSS);
    else
        allow_for_cut_samples(self, series);
    if (series->found.low < -series->found.base.value && is_never_negative(series))
        series->found.low = -series->found.base.value;
}

/* The least change that the interval allows; for an unclear one, how near it came to being clear. */
static double weight(const change *found)
{
    if (change_is_clear(found))
        return fmin(fabs(change_percent(found, found->low)), fabs(change_percent(found, found->high)));
    if (found->verdict != VERDICT_NO_CLEAR_CHANGE)
        return fabs(change_percent(found, change_difference(found)));
    return found->high > found->low ? fabs(change_difference(found)) / (found->high - found->low) : 0;
}

static int by_importance(const void *left, const void *right)
{
    const compared_series *a = *(compared_series *const *)left;
    const compared_series *b = *(compared_series *const *)right;
    if (change_is_clear(&a->found) != change_is_clear(&b->found))
        return change_is_clear(&b->found) - change_is_clear(&a->found);
    if (!change_is_clear(&a->found) && a->found.verdict != b->found.verdict)
        return (int)a->found.verdict - (int)b->found.verdict;
    if (a->is_detail != b->is_detail)
        return a->is_detail - b->is_detail;
    /* A function with few samples moves by a large share by chance, so the time that it moved by counts. */
    double moved = fabs(change_difference(&a->found)) - fabs(change_difference(&b->found));
    if (a->is_function && !change_is_clear(&a->found) && moved != 0)
        return moved > 0 ? -1 : 1;
    if (weight(&a->found) != weight(&b->found))
        return weight(&a->found) > weight(&b->found) ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* A family is all that could raise an alarm, in every scene. */
static void count_families(struct comparison *self, const compared_part *where)
{
    for (size_t at = 0; at < where->series.count; at++) {
        compared_series *series = where->series.rows[at];
        size_t base = measured_runs(self, series, BASE);
        size_t new = measured_runs(self, series, NEW);
        series->order = at;
        series->comparable = base > 0 && new > 0 && why_unlike(self, series) == NULL;
        if (series->comparable && series->shown && base > 1 && new > 1 && !series->is_over_runs)
            ++*(series->is_function ? &self->function_family
                : series->is_gated  ? &self->gated_family
                                    : &self->other_family);
    }
}

static void judge_part(struct comparison *self, compared_part *where)
{
    for (size_t at = 0; at < where->series.count; at++) {
        compared_series *series = where->series.rows[at];
        if (!series->comparable || (series->is_function && !series->shown))
            continue;
        judge_one(self, series);
        if (series->shown && ARRAY_GROW(where->rows, where->row_count))
            where->rows[where->row_count++] = series;
        else
            self->out_of_memory |= series->shown;
    }
    if (where->row_count > 0)
        qsort(where->rows, where->row_count, sizeof(compared_series *), by_importance);
}

void judge_series(struct comparison *self)
{
    find_unlike_counting(self);
    for (size_t at = 0; at < self->part_count; at++)
        count_families(self, &self->parts[at]);
    for (size_t at = 0; at < self->part_count; at++)
        judge_part(self, &self->parts[at]);
    count_families(self, &self->functions);
    judge_part(self, &self->functions);
}
