#include "compare/measuring.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/functions.h"
#include "compare/series_choice.h"
#include "session/circumstances.h"
#include "session/moments.h"
#include "support/series_json.h"

typedef struct {
    struct comparison *all;
    size_t index; /* Of the run. */
    reader *session;
    series_choice chosen;
    stretch_list scenes;
    stretch_list spans;
    meter *sums;
    bool lost_stretches; /* Some of the markers or spans that say what is compared. */
} measuring;

static bool ends_with_user_mode(const char *name)
{
    size_t length = strcspn(name, "@");
    return length > 2 && name[length - 1] == 'u' && strchr(":/", name[length - 2]) != NULL;
}

/* perf's clocks run in both modes, whichever is asked for. */
static void note_perf_counts(compared_series *taken, const hws_series_set *set, int32_t index)
{
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, index, &count);
    for (size_t at = 0; at < count; at++) {
        const hws_series *leaf = hws_series_set_get(set, leaves[at]);
        if (strncmp(leaf->name, "cpu.", 4) != 0 || leaf->role == HWS_ROLE_INTERNAL)
            continue;
        taken->is_perf_count = true;
        taken->depends_on_modes |= strcmp(leaf->unit, "ns") != 0 && !ends_with_user_mode(leaf->name);
    }
}

static bool has_rule(const struct comparison *all, const char *series)
{
    for (size_t at = 0; at < all->rule_count; at++)
        if (strcmp(all->rules[at].series, series) == 0)
            return true;
    return false;
}

/* Finds the part's row for a series, or adds it. NULL when memory runs out. */
static compared_series *take(measuring *m, compared_part *where, const hws_series *series)
{
    char unit[128];
    snprintf(unit, sizeof unit, "%.100s%s", series->unit,
             hws_series_is_rate(series) ? basis_divisor(m->all->per) : "");
    bool is_users = strncmp(series->name, "user.", 5) == 0;
    compared_series *taken = run_table_find(&where->series, series->name);
    if (taken == NULL) {
        taken = run_table_add(&where->series, series->name, unit, sizeof *taken);
        if (taken == NULL || (is_users && (taken->formula = strdup(series->formula)) == NULL))
            return NULL;
        taken->kind = series_kind_name(series);
        taken->peak = NAN;
        taken->is_detail = series->role != HWS_ROLE_CHOSEN || strchr(series->name, '@') != NULL;
        taken->is_of_thread = series_is_of_thread(series);
    }
    /* Arm's formulas differ from one GPU to the next and mean the same; a user's need not. */
    taken->defined_unlike |=
        (is_users && strcmp(taken->formula, series->formula) != 0) || strcmp(taken->runs.unit, unit) != 0;
    taken->estimated |= (series->traits & HWS_ESTIMATED) != 0;
    taken->recorded[side_of(m->all, m->index)] = true;
    return taken;
}

static bool record_series(measuring *m, compared_part *where, const reduction *reducing, size_t at)
{
    const hws_series_set *set = reader_series(m->session);
    int32_t index = m->chosen.series.indexes[at];
    side_id side = side_of(m->all, m->index);
    compared_series *taken = take(m, where, hws_series_set_get(set, index));
    if (taken == NULL)
        return false;
    taken->shown |= at < m->chosen.shown_count;
    note_perf_counts(taken, set, index);
    run_value value = reduce(reducing, index);
    if (isnan(value.value))
        return true;
    taken->step = fmax(taken->step, reduce_step(reducing, index));
    taken->spoiled[side] |= m->lost_stretches || reduction_is_spoiled(reducing, index);
    if (side == NEW && (hws_series_set_get(set, index)->traits & HWS_PEAK_MATTERS) != 0 &&
        has_rule(m->all, taken->runs.name))
        taken->peak = fmax(taken->peak, reduce_to_peak(reducing, index));
    return run_series_set(&taken->runs, m->index, value);
}

static compared_series *take_statistic(measuring *m, compared_part *where, const chosen_statistic *chosen)
{
    const hws_series_set *set = reader_series(m->session);
    hws_series of =
        chosen->series != HWS_NONE ? *hws_series_set_get(set, chosen->series) : (hws_series){.unit = "ns"};
    char unit[128];
    snprintf(unit, sizeof unit, "%.100s%s", of.unit,
             chosen->series != HWS_NONE && !chosen->is_of_length && hws_series_is_rate(&of) ? "/s" : "");
    compared_series *taken = take(m, where,
                                  &(hws_series){.name = chosen->name,
                                                .formula = "",
                                                .kind = HWS_GAUGE,
                                                .unit = unit,
                                                .traits = of.traits & HWS_ESTIMATED});
    if (taken == NULL)
        return NULL;
    taken->shown = true;
    taken->is_over_runs = chosen->is_of_length && !isnan(chosen->asked.percent);
    taken->percent = chosen->asked.percent;
    memcpy(taken->statistic, chosen->asked.function, sizeof taken->statistic);
    if (chosen->series != HWS_NONE)
        note_perf_counts(taken, set, chosen->series);
    return taken;
}

static bool record_statistic(measuring *m, compared_part *where, const reduction *reducing,
                             const chosen_statistic *chosen)
{
    compared_series *taken = take_statistic(m, where, chosen);
    if (taken == NULL)
        return false;
    const compared_run *own = &m->all->runs[m->index];
    bool *spoiled = &taken->spoiled[side_of(m->all, m->index)];
    *spoiled |= m->lost_stretches;
    if (chosen->is_of_length) {
        run_value length =
            reducing->is_cut ? run_value_exactly(reducing->over->length_ns)
                             : (run_value){.value = meter_read(m->sums, chosen->series).total, .coverage = 1};
        return reducing->over->stretches == 0 || run_series_set(&taken->runs, m->index, length);
    }
    if (chosen->series != HWS_NONE) {
        *spoiled |= reduction_is_spoiled(reducing, chosen->series);
        return run_series_set(&taken->runs, m->index,
                              statistic_of_series(&chosen->asked, reducing, chosen->series));
    }
    *spoiled |= loss_touches(&own->lost, HWS_LOST_SPANS) || loss_touches(&own->lost, HWS_LOST_KERNELS);
    stretch_list spans = {0};
    problem ignored;
    bool complete =
        find_spans(m->session, chosen->asked.of, own->range, &(stretch_list){0}, &spans, &ignored) &&
        run_series_set(&taken->runs, m->index, statistic_of_spans(&chosen->asked, &spans, reducing->over));
    free_stretches(&spans);
    return complete;
}

/* How long a span or a scene took is the first thing to know about it, recorded or not. */
static bool record_length(measuring *m, compared_part *where, const reduction *reducing)
{
    static const hws_series length = {.name = "wall.time", .kind = HWS_COUNT, .unit = "ns", .formula = ""};
    if (!(m->all->per == PER_SPAN || (m->all->per == IN_TOTAL && reducing->is_cut)))
        return true;
    compared_series *taken = take(m, where, &length);
    if (taken == NULL)
        return false;
    taken->shown = true;
    const cover *over = reducing->over;
    if (over->stretches == 0)
        return true;
    taken->spoiled[side_of(m->all, m->index)] |= m->lost_stretches;
    run_value value = run_value_exactly(over->length_ns);
    if (m->all->per == PER_SPAN)
        value = (run_value){.value = value.value / (double)over->stretches, .coverage = 1};
    return run_series_set(&taken->runs, m->index, value);
}

/* The time of a scene, or for NULL of the run's range. */
static cover cover_scene(const measuring *m, const char *scene, bool by_spans)
{
    cover over = {0};
    size_t count = scene != NULL ? m->scenes.count : 1;
    for (size_t at = 0; at < count; at++) {
        if (scene != NULL && !is_same_marker(scene, m->scenes.items[at].name))
            continue;
        time_range window = scene != NULL ? m->scenes.items[at].range : m->all->runs[m->index].range;
        if (by_spans)
            cover_add_spans(&over, &m->spans, window);
        else
            cover_add(&over, window);
    }
    return over;
}

static bool has_lost_stretches(const measuring *m, const char *scene)
{
    const compare_query *query = &m->all->query;
    const hws_loss *lost = &m->all->runs[m->index].lost;
    bool by_spans = m->all->per == PER_SPAN;
    bool by_markers = by_spans || scene != NULL || query->from != NULL || query->to != NULL;
    return (by_markers && loss_touches(lost, HWS_LOST_MARKERS)) ||
           (by_spans && (loss_touches(lost, HWS_LOST_SPANS) || loss_touches(lost, HWS_LOST_KERNELS)));
}

/* Gives the number of windows or spans that it found, or -1 when memory runs out. */
static int64_t measure_part(measuring *m, compared_part *where, const char *scene)
{
    const struct comparison *all = m->all;
    cover over = cover_scene(m, scene, all->per == PER_SPAN);
    bool is_cut = all->per == PER_SPAN || scene != NULL || all->query.from != NULL || all->query.to != NULL;
    reduction reducing = {m->session, m->sums, &over, all->per, m->chosen.frames, is_cut};
    m->lost_stretches = has_lost_stretches(m, scene);
    meter_reset(m->sums);
    for (size_t at = 0; at < over.count; at++)
        meter_add(m->sums, over.items[at]);
    where->runs_with_it[side_of(all, m->index)] += over.stretches > 0;
    bool complete = !over.out_of_memory;
    for (size_t at = 0; complete && at < m->chosen.series.count; at++)
        complete = record_series(m, where, &reducing, at);
    for (size_t at = 0; complete && at < m->chosen.statistic_count; at++)
        complete = record_statistic(m, where, &reducing, &m->chosen.statistics[at]);
    complete = complete && record_length(m, where, &reducing) &&
               (where != all->parts || over.count == 0 || measure_functions(m->all, m->index, &reducing));
    free(over.items);
    return complete ? over.stretches : -1;
}

static bool narrow_to_scene(measuring *m, const char *scene, problem *why)
{
    compared_run *own = &m->all->runs[m->index];
    cover over = cover_scene(m, scene, false);
    own->stretches = over.items;
    own->stretch_count = over.count;
    if (over.out_of_memory)
        return refuse_memory(why);
    if (over.count > 0)
        own->range = (time_range){over.items[0].from_ns, over.items[over.count - 1].to_ns};
    return over.count > 0 || scene == NULL ||
           refuse(why, PROBLEM_NOT_FOUND, "a scene is named after the marker that starts it",
                  "session %lld has no scene \"%.200s\"", (long long)own->id, scene);
}

static bool measure_whole(measuring *m, problem *why)
{
    struct comparison *all = m->all;
    long long id = all->runs[m->index].id;
    if (!narrow_to_scene(m, all->query.scene, why))
        return false;
    int64_t found = measure_part(m, &all->parts[0], all->query.scene);
    if (found < 0)
        return refuse_memory(why);
    if (found == 0)
        return refuse(why, PROBLEM_CANNOT_MEASURE, "`hwscope show ID` lists a session's spans and markers",
                      "session %lld has no span, kernel or marker \"%s\" there", id, all->span);
    if (all->per == PER_FRAME &&
        !(m->chosen.frames != HWS_NONE && meter_read(m->sums, m->chosen.frames).value > 0))
        return refuse(why, PROBLEM_CANNOT_MEASURE, "record frame.fps too, or compare per second",
                      "session %lld has no frames there", id);
    return true;
}

static bool measure_scenes(measuring *m, problem *why)
{
    struct comparison *all = m->all;
    bool measured[1 + MAX_SCENES] = {false};
    for (const stretch *scene = m->scenes.items; scene != NULL && scene < m->scenes.items + m->scenes.count;
         scene++) {
        size_t at = 1;
        while (at < all->part_count && !is_same_marker(all->parts[at].scene, scene->name))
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
    struct comparison *all = m->all;
    compared_run *own = &all->runs[m->index];
    own->lost = reader_loss(m->session);
    if (all->per == PER_SPAN && all->span[0] == '\0' &&
        !find_only_span(m->session, all->span, sizeof all->span, why))
        return false;
    m->chosen = (series_choice){all, m->session, m->index + 1 == all->first_run[SIDES]};
    if (!choose_series(&m->chosen, seen, why) ||
        !reader_find_range(m->session, all->query.from, all->query.to, &own->range, why) ||
        !find_scenes(m->session, own->range, &m->scenes, why) ||
        (all->per == PER_SPAN && !find_spans(m->session, all->span, own->range, &m->scenes, &m->spans, why)))
        return false;
    m->sums = meter_open(m->session, m->chosen.series);
    if (!reader_succeeded(m->session, why) || !measure_whole(m, why) ||
        (all->query.scenes && !measure_scenes(m, why)))
        return false;
    throttling heat = {0};
    for (size_t at = 0; at < own->stretch_count; at++)
        own->throttled |= throttled_share(&heat, m->session, own->stretches[at]) > 0;
    cJSON *damage = cJSON_CreateArray();
    reader_report_damage(m->session, damage);
    own->damaged = cJSON_GetArraySize(damage) > 0;
    cJSON_Delete(damage);
    return reader_succeeded(m->session, why);
}

bool measure_runs(struct comparison *self, store *sessions, problem *why)
{
    bool seen[HWS_MAX_COUNTERS] = {false};
    bool measured = true;
    for (size_t at = 0; measured && at < self->first_run[SIDES]; at++) {
        measuring m = {.all = self, .index = at, .session = reader_open(sessions, self->runs[at].id, why)};
        measured = m.session != NULL && measure_run(&m, seen, why);
        meter_close(m.sums);
        free_stretches(&m.scenes);
        free_stretches(&m.spans);
        free(m.chosen.series.indexes);
        free(m.chosen.statistics);
        reader_close(m.session);
    }
    return measured && (settle_functions(self) || refuse_memory(why));
}
