#include "compare/json.h"

#include <math.h>

#include "compare/gate.h"
#include "compare/wording.h"

/* `scale` is for the two values. */
static void add_change(cJSON *object, const change *found, double scale)
{
    json_add_number(object, "base", found->base.value * scale);
    json_add_number(object, "new", found->new.value *scale);
    json_add_number(object, "change_percent", change_percent(found, change_difference(found)));
    json_add_number(object, "low", change_percent(found, found->low));
    json_add_number(object, "high", change_percent(found, found->high));
    json_add_text(object, "verdict", verdict_name(found->verdict));
}

static void add_figures(const struct comparison *self, cJSON *object, const compared_series *series,
                        double scale)
{
    const change *found = &series->found;
    add_change(object, found, scale);
    json_add_text(object, "reason", doubt_words(series->doubt));
    json_add_text(object, "center", found->by_rank ? "median" : found->by_ratio ? "geometric mean" : "mean");
    cJSON *outliers = json_add_array(object, "outliers");
    cJSON *runs[SIDES] = {json_add_array(object, "base_runs"), NULL};
    runs[NEW] = json_add_array(object, "new_runs");
    for (size_t at = 0; at < self->first_run[SIDES]; at++) {
        json_add_number(runs[side_of(self, at)], NULL, run_series_get(&series->runs, at).value * scale);
        if (is_left_out(self, series, at))
            json_add_integer(outliers, NULL, self->runs[at].id);
    }
}

static void add_row(const struct comparison *self, cJSON *list, const compared_series *series)
{
    cJSON *object = json_add_object(list, NULL);
    json_add_text(object, "name", series->runs.name);
    json_add_text(object, "kind", series->kind);
    json_add_text(object, "unit", series->runs.unit);
    json_add_flag(object, "estimated", series->estimated);
    json_add_optional_text(object, "statistic", series->statistic);
    if (series->formula != NULL)
        json_add_text(object, "formula", series->formula);
    add_figures(self, object, series, 1);
}

/* Times are in ms, as in a profile. */
static void add_functions(const struct comparison *self, cJSON *document)
{
    if (!is_on_both_sides(&self->functions) || self->unlike_stacks) {
        json_add_text(document, "functions", NULL);
        return;
    }
    bool are_events = false;
    for (size_t at = 0; at < self->first_run[SIDES]; at++)
        are_events |= self->runs[at].stacks.are_events;
    char in_ms[16];
    snprintf(in_ms, sizeof in_ms, "ms%s", basis_divisor(self->per));
    cJSON *list = json_add_array(document, "functions");
    for (size_t at = 0; at < self->functions.row_count; at++) {
        const compared_series *one = self->functions.rows[at];
        cJSON *object = json_add_object(list, NULL);
        json_add_text(object, "name", one->runs.name);
        json_add_text(object, "module", one->module);
        json_add_text(object, "unit", are_events ? one->runs.unit : in_ms);
        add_figures(self, object, one, are_events ? 1 : 1e-6);
    }
}

static void add_series(const struct comparison *self, const compared_part *where, cJSON *parent)
{
    cJSON *list = json_add_array(parent, "series");
    for (size_t at = 0; at < where->row_count; at++)
        add_row(self, list, where->rows[at]);
}

static void add_left_out(const struct comparison *self, cJSON *document)
{
    static const char *const keys[ABSENCES] = {"only_base", "only_new", "not_measured"};
    const run_table *all = &self->parts[0].series;
    for (absence which = 0; which < ABSENCES; which++) {
        cJSON *names = json_add_array(document, keys[which]);
        for (size_t at = 0; at < all->count; at++)
            if (absence_of(all->rows[at]) == which)
                json_add_text(names, NULL, ((const run_series *)all->rows[at])->name);
    }
}

static void add_range(cJSON *object, time_range range)
{
    json_add_milliseconds(object, "from", range.from_ns);
    json_add_milliseconds(object, "to", range.to_ns);
}

static void add_markers(cJSON *list, const compared_run *own)
{
    const cJSON *marker;
    cJSON_ArrayForEach (marker, json_get(own->session, "markers")) {
        int64_t at_ns = llround(json_number(marker, "t") * 1e6);
        if (at_ns >= own->range.from_ns && at_ns <= own->range.to_ns)
            json_add(list, NULL, cJSON_Duplicate(marker, true));
    }
}

static void add_side(const struct comparison *self, side_id which, cJSON *object)
{
    json_add_text(object, "label", side_label(self, which));
    cJSON *sessions = json_add_array(object, "sessions");
    for (size_t at = self->first_run[which]; at < self->first_run[which + 1]; at++) {
        const compared_run *own = &self->runs[at];
        cJSON *session = json_add_object(sessions, NULL);
        json_add_integer(session, "id", own->id);
        json_add_text(session, "name", json_text(own->session, "name", ""));
        json_add_flag(session, "simulated", json_flag(own->session, "simulated"));
        add_range(session, own->range);
        cJSON *stretches = json_add_array(session, "stretches");
        for (size_t stretch = 0; stretch < own->stretch_count; stretch++)
            add_range(json_add_object(stretches, NULL), own->stretches[stretch]);
        add_markers(json_add_array(session, "markers"), own);
        json_add_loss(session, &own->lost);
    }
}

static void add_gate(const struct comparison *self, cJSON *object)
{
    json_add_text(object, "result", gate_result_name(self->result));
    cJSON *list = json_add_array(object, "rules");
    for (const judgement *one = self->judgements; one < self->judgements + self->judgement_count; one++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "rule", one->of->typed);
        json_add_text(entry, "series", one->series != NULL ? one->series->runs.name : NULL);
        json_add_text(entry, "scene", one->where->scene);
        if (one->series != NULL && one->series->comparable)
            add_change(entry, &one->series->found, 1);
        json_add_text(entry, "result", gate_result_name(one->result));
        json_add_text(entry, "reason", one->reason);
        json_add_number(entry, "runs_needed", one->runs_needed > 0 ? (double)one->runs_needed : NAN);
    }
}

cJSON *comparison_json(const struct comparison *self, problem *why)
{
    cJSON *document = cJSON_CreateObject();
    add_side(self, BASE, json_add_object(document, "base"));
    add_side(self, NEW, json_add_object(document, "new"));
    json_add_flag(document, "simulated", is_simulated(self));
    json_add_flag(document, "paired", self->query.paired);
    json_add_text(document, "per", basis_name(self->per));
    json_add_optional_text(document, "span", self->span);
    json_add_text(document, "from", self->query.from);
    json_add_text(document, "to", self->query.to);
    json_add_text(document, "scene", self->query.scene);
    json_add_optional_text(document, "method", word_method(self).text);
    add_series(self, &self->parts[0], document);
    cJSON *scenes = json_add_array(document, "scenes");
    for (const compared_part *where = self->parts + 1; where < self->parts + self->part_count; where++) {
        if (!is_on_both_sides(where))
            continue;
        cJSON *scene = json_add_object(scenes, NULL);
        json_add_text(scene, "name", where->scene);
        add_series(self, where, scene);
    }
    add_functions(self, document);
    add_left_out(self, document);
    if (self->rule_count > 0)
        add_gate(self, json_add_object(document, "gate"));
    cJSON *warnings = json_add_array(document, "warnings");
    for (size_t at = 0; at < self->warning_count; at++)
        json_add_text(warnings, NULL, self->warnings[at]);
    if (warnings != NULL)
        return document;
    cJSON_Delete(document);
    (void)refuse_memory(why);
    return NULL;
}
