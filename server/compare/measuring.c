/* Reduces each run to one value for each series and part. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/comparison.h"
#include "compare/stretches.h"
#include "hwscope/formula.h"
#include "session/circumstances.h"
#include "support/array.h"

enum { ITEM_SIZE = HWS_NAME_SIZE + HWS_MAX_FORMULA_LENGTH };

typedef struct {
    comparison *all;
    size_t index; /* Of the run. */
    reader *session;
    series_list series;
    size_t shown_count; /* The first so many are shown; the rest serve the warnings. */
    stretch_list scenes;
    stretch_list spans;
    meter *sums;
    int32_t frames;
} measuring;

/* A run may lack what others have, so an unknown name is only noted, in `unknown`. */
static bool select_series(measuring *m, const char *list, problem *unknown, problem *why)
{
    series_list found = {0};
    *unknown = (problem){0};
    bool selected = reader_select(m->session, list, &found, unknown);
    for (size_t at = 0; selected && at < found.count; at++) {
        selected = ARRAY_GROW(m->series.indexes, m->series.count) || refuse_memory(unknown);
        if (selected)
            m->series.indexes[m->series.count++] = found.indexes[at];
    }
    free(found.indexes);
    if (!selected && unknown->code != PROBLEM_UNKNOWN_SERIES)
        *why = *unknown;
    return selected || unknown->code == PROBLEM_UNKNOWN_SERIES;
}

/* `seen` has a flag for each item of the list. One that the last run lacks too is a mistake. */
static bool select_listed(measuring *m, bool *seen, problem *why)
{
    const char *list = m->all->query->series;
    problem unknown;
    if (list == NULL)
        return select_series(m, NULL, &unknown, why);
    char item[ITEM_SIZE];
    for (size_t at = 0, length; (length = hws_next_list_item(&list, item, sizeof item)) > 0; at++) {
        if (length >= sizeof item || at == HWS_MAX_COUNTERS)
            return refuse(why, PROBLEM_INVALID, "shorten it", "the list of series is too long");
        if (!select_series(m, item, &unknown, why))
            return false;
        seen[at] |= unknown.code == PROBLEM_NONE;
        if (!seen[at] && m->index + 1 == m->all->first_run[SIDES]) {
            *why = unknown;
            return false;
        }
    }
    return true;
}

static bool select_gated(measuring *m, problem *why)
{
    comparison *all = m->all;
    for (size_t at = 0; at < all->rule_count; at++) {
        size_t before = m->series.count;
        if (!select_series(m, all->rules[at].series, &all->not_gated[at], why))
            return false;
        if (m->series.count > before + 1)
            return refuse(why, PROBLEM_INVALID, "give each series its own rule",
                          "the rule \"%s\" names more than one series", all->rules[at].typed);
        if (m->series.count > before)
            snprintf(all->gated[at], sizeof all->gated[at], "%s",
                     hws_series_set_get(reader_series(m->session), m->series.indexes[before])->name);
    }
    return true;
}

static bool select_background(measuring *m, problem *why)
{
    const hws_series_set *set = reader_series(m->session);
    m->shown_count = m->series.count;
    m->frames = hws_series_set_find(set, "frame.count");
    for (int32_t index = 0; index < hws_series_set_count(set); index++) {
        if (index != m->frames && !is_clock(hws_series_set_get(set, index)->name))
            continue;
        if (!ARRAY_GROW(m->series.indexes, m->series.count))
            return refuse_memory(why);
        m->series.indexes[m->series.count++] = index;
    }
    return true;
}

static measure *take(measuring *m, part *where, const hws_series *series)
{
    static const char *const divisors[] = {
        [PER_SECOND] = "/s", [PER_FRAME] = "/frame", [PER_SPAN] = "/span", [IN_TOTAL] = ""};
    char unit[128];
    snprintf(unit, sizeof unit, "%.100s%s", series->unit,
             series->kind == HWS_COUNT ? divisors[m->all->per] : "");
    measure *taken = take_measure(m->all, where, series, unit);
    if (taken != NULL)
        taken->recorded[side_of(m->all, m->index)] = true;
    return taken;
}

/* Frames have their own sample times, so a count per frame is a ratio of rates. */
static double in_basis(const measuring *m, const span_tally *tally, double total, double per_second)
{
    switch (m->all->per) {
    case PER_SECOND:
        return per_second;
    case PER_FRAME:
        return m->frames != HWS_NONE ? per_second / meter_read(m->sums, m->frames).value : NAN;
    case PER_SPAN:
        return total / (double)tally->count;
    default:
        return total;
    }
}

static bool record_series(measuring *m, part *where, const span_tally *tally, size_t at)
{
    int32_t index = m->series.indexes[at];
    const hws_series *series = hws_series_set_get(reader_series(m->session), index);
    measure *taken = take(m, where, series);
    if (taken == NULL)
        return false;
    taken->shown |= at < m->shown_count;
    hws_reading reading = meter_read(m->sums, index);
    bool is_count = series->kind == HWS_COUNT;
    double value = is_count ? in_basis(m, tally, reading.total, reading.value) : reading.value;
    if (!isfinite(value))
        return true;
    taken->values[m->index] = value;
    double *coverage = &taken->coverage[side_of(m->all, m->index)];
    *coverage = fmin(*coverage, reading.coverage);
    if (is_count) {
        double measured_ns = (double)meter_sum(m->sums, index).measured_ns;
        taken->step = fmax(taken->step, in_basis(m, tally, series->scale, series->scale * 1e9 / measured_ns));
        taken->has_gaps |= reader_session(m->session)->progress.lost_samples > 0 &&
                           measured_ns < 0.9 * (double)tally->covered_ns;
    }
    return true;
}

/* How long a span or a scene took is the first thing to know about it, recorded or not. */
static bool record_length(measuring *m, part *where, const span_tally *tally)
{
    static const hws_series length = {.name = "wall.time", .kind = HWS_COUNT, .unit = "ns", .formula = ""};
    const compare_query *query = m->all->query;
    bool is_cut = where->scene != NULL || query->scene != NULL || query->from != NULL || query->to != NULL;
    if (!(m->all->per == PER_SPAN || (m->all->per == IN_TOTAL && is_cut)))
        return true;
    measure *taken = take(m, where, &length);
    if (taken == NULL)
        return false;
    taken->shown = true;
    if (tally->count > 0)
        taken->values[m->index] = in_basis(m, tally, (double)tally->covered_ns, NAN);
    return true;
}

static void tally_window(measuring *m, span_tally *tally, time_range window)
{
    if (m->all->per == PER_SPAN)
        tally_spans(tally, &m->spans, window);
    else
        tally_range(tally, window);
}

/* Gives the number of windows or spans that it found, or -1 when memory runs out. */
static int64_t measure_part(measuring *m, part *where, const char *scene)
{
    span_tally tally = {.sums = m->sums};
    meter_reset(m->sums);
    if (scene == NULL)
        tally_window(m, &tally, m->all->runs[m->index].range);
    for (size_t at = 0; scene != NULL && at < m->scenes.count; at++)
        if (is_same_label(scene, m->scenes.items[at].name))
            tally_window(m, &tally, m->scenes.items[at].range);
    where->found[side_of(m->all, m->index)] |= tally.count > 0;
    for (size_t at = 0; at < m->series.count; at++)
        if (!record_series(m, where, &tally, at))
            return -1;
    return record_length(m, where, &tally) ? tally.count : -1;
}

static bool narrow_to_scene(measuring *m, const char *scene, problem *why)
{
    run *own = &m->all->runs[m->index];
    bool found = false;
    for (size_t at = 0; at < m->scenes.count; at++) {
        if (!is_same_label(scene, m->scenes.items[at].name))
            continue;
        own->range = (time_range){(found ? own->range : m->scenes.items[at].range).from_ns,
                                  m->scenes.items[at].range.to_ns};
        found = true;
    }
    return found || refuse(why, PROBLEM_NOT_FOUND, "a scene is named after the marker that starts it",
                           "session %lld has no scene \"%.200s\"", (long long)own->id, scene);
}

static bool measure_whole(measuring *m, problem *why)
{
    comparison *all = m->all;
    long long id = all->runs[m->index].id;
    if (all->query->scene != NULL && !narrow_to_scene(m, all->query->scene, why))
        return false;
    int64_t found = measure_part(m, &all->parts[0], all->query->scene);
    if (found < 0)
        return refuse_memory(why);
    if (found == 0)
        return refuse(why, PROBLEM_CANNOT_MEASURE, "`hwscope show ID` lists a session's spans and markers",
                      "session %lld has no span, kernel or marker \"%s\" there", id, all->span);
    if (all->per == PER_FRAME && !isfinite(in_basis(m, NULL, 1, 1)))
        return refuse(why, PROBLEM_CANNOT_MEASURE, "record frame.fps too, or compare per second",
                      "session %lld has no frames there", id);
    return true;
}

static bool measure_scenes(measuring *m, problem *why)
{
    comparison *all = m->all;
    bool measured[1 + MAX_SCENES] = {false};
    for (const stretch *scene = m->scenes.items; scene != NULL && scene < m->scenes.items + m->scenes.count;
         scene++) {
        size_t at = 1;
        while (at < all->part_count && !is_same_label(all->parts[at].scene, scene->name))
            at++;
        if (at > MAX_SCENES)
            return refuse(why, PROBLEM_INVALID, "compare a shorter range, or one scene",
                          "there are more than %d scenes", MAX_SCENES);
        if (at == all->part_count && (all->parts[all->part_count++].scene = strdup(scene->name)) == NULL)
            return refuse_memory(why);
        if (!measured[at] && measure_part(m, &all->parts[at], scene->name) < 0)
            return refuse_memory(why);
        measured[at] = true;
    }
    return true;
}

static bool measure_run(measuring *m, bool *seen, problem *why)
{
    comparison *all = m->all;
    run *own = &all->runs[m->index];
    if (all->per == PER_SPAN && all->span[0] == '\0' &&
        !find_only_span(m->session, all->span, sizeof all->span, why))
        return false;
    if (!select_listed(m, seen, why) || !select_gated(m, why) || !select_background(m, why) ||
        !find_range(m->session, all->query->from, all->query->to, &own->range, why) ||
        !find_scenes(m->session, own->range, &m->scenes, why) ||
        (all->per == PER_SPAN && !find_spans(m->session, all->span, own->range, &m->scenes, &m->spans, why)))
        return false;
    m->sums = meter_open(m->session, m->series);
    if (!reader_succeeded(m->session, why) || !measure_whole(m, why) ||
        (all->query->scenes && !measure_scenes(m, why)))
        return false;
    own->throttled = throttled_share(&(throttling){0}, m->session, own->range) > 0;
    cJSON *damage = cJSON_CreateArray();
    reader_report_damage(m->session, damage);
    own->damaged = cJSON_GetArraySize(damage) > 0;
    cJSON_Delete(damage);
    return reader_succeeded(m->session, why);
}

bool measure_runs(comparison *self, store *sessions, problem *why)
{
    bool seen[HWS_MAX_COUNTERS] = {false};
    bool measured = true;
    for (size_t at = 0; measured && at < self->first_run[SIDES]; at++) {
        measuring m = {.all = self, .index = at, .session = reader_open(sessions, self->runs[at].id, why)};
        measured = m.session != NULL && measure_run(&m, seen, why);
        meter_close(m.sums);
        free_stretches(&m.scenes);
        free_stretches(&m.spans);
        free(m.series.indexes);
        reader_close(m.session);
    }
    return measured;
}
