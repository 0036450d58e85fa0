/* Judges each rule, on the whole and on each scene. */
#include <math.h>

#include "compare/comparison.h"
#include "support/quantity.h"

/* Of several results, the last in this order stands. */
typedef enum { PASS, COULD_NOT_MEASURE, FAIL } result;

static const char *const result_names[] = {"pass", "could not measure", "fail"};

/* Whether a run that the rule rests on is missing or unsound; `reason` gets the first such. */
static bool has_missing_data(const comparison *self, const measure *series, side first, text *reason)
{
    for (size_t at = self->first_run[first]; at < self->first_run[SIDES]; at++) {
        const run *own = &self->runs[at];
        if (isnan(series->values[at]))
            text_printf(reason, "not measured in session %lld", (long long)own->id);
        else if (flaw_of(own) != NULL)
            text_printf(reason, "session %lld %s", (long long)own->id, flaw_of(own));
        else
            continue;
        return true;
    }
    if (series->has_gaps || series->defined_unlike)
        text_add(reason, series->has_gaps ? "more than a tenth of a run's samples were lost"
                                          : "the sessions define it differently");
    return series->has_gaps || series->defined_unlike;
}

static result judge_budget(const rule *parsed, rule_limit limit, const measure *series, const change *found,
                           text *reason)
{
    bool trips = rule_is_passed_by(parsed, found->new, limit.value);
    text_printf(reason, "%s is %s the budget of %s", quantity(found->new, series->unit).text,
                !trips                  ? "within"
                : parsed->direction > 0 ? "over"
                                        : "under",
                quantity(limit.value, series->unit).text);
    return trips ? FAIL : PASS;
}

static result judge_change(const rule *parsed, rule_limit limit, const measure *series, const change *found,
                           text *reason)
{
    double difference = found->new - found->base;
    bool in_percent = limit.kind == LIMIT_PERCENT_CHANGE;
    if (in_percent && isfinite(found->percent))
        text_printf(reason, "%+.4g%%", found->percent);
    else
        text_printf(reason, "%s%s", difference > 0 ? "+" : "", quantity(difference, series->unit).text);
    if (!rule_is_passed_by(parsed, in_percent ? found->percent : difference, limit.value)) {
        text_add(reason, " is within the limit");
        return PASS;
    }
    text_add(reason, " is past the limit");
    /* A rule such as '<+10%' demands a gain, and noise is no excuse for its absence. */
    if (limit.value * parsed->direction < 0)
        return FAIL;
    if (found->verdict == VERDICT_NO_CLEAR_CHANGE) {
        text_add(reason, ", but noise could explain it; more runs would tell");
        return PASS;
    }
    if (found->verdict != VERDICT_NOISE_UNKNOWN)
        text_add(reason, " and is not explained by noise");
    return FAIL;
}

typedef struct {
    const comparison *all;
    size_t family;
    cJSON *list;
    result worst;
} gate;

static result judge_series(const gate *self, const rule *parsed, rule_limit limit, const measure *series,
                           cJSON *entry, text *reason)
{
    bool is_budget = limit.kind == LIMIT_BUDGET;
    change found = change_of(self->all, series, self->family);
    if (is_comparable(self->all, series))
        add_change(entry, &found);
    result outcome = COULD_NOT_MEASURE;
    if (is_budget ? !isnan(found.new) : is_comparable(self->all, series))
        outcome = (is_budget ? judge_budget : judge_change)(parsed, limit, series, &found, reason);
    if (!is_budget && found.verdict == VERDICT_NOISE_UNKNOWN)
        text_add(reason, "; noise unknown with one run a side, so judged on the threshold alone");
    text missing = {0};
    if (outcome != FAIL && has_missing_data(self->all, series, is_budget ? NEW : BASE, &missing)) {
        outcome = COULD_NOT_MEASURE;
        reason->length = 0;
        text_add(reason, text_string(&missing));
    }
    text_finish(&missing);
    return outcome;
}

static bool judge(gate *self, size_t number, const part *where, problem *why)
{
    const comparison *all = self->all;
    const rule *parsed = &all->rules[number];
    const measure *series = find_measure(where, all->gated[number]);
    if (series == NULL && all->gated[number][0] == '\0' && hws_name_matches("wall.time", parsed->series))
        series = find_measure(where, "wall.time");
    rule_limit limit = {0};
    if (series != NULL && !rule_limit_in(parsed, series->unit, &limit, why))
        return false;
    cJSON *entry = json_add_object(self->list, NULL);
    json_add_text(entry, "rule", parsed->typed);
    json_add_text(entry, "series", series != NULL ? series->name : NULL);
    json_add_text(entry, "scene", where->scene);
    text reason = {0};
    result outcome = COULD_NOT_MEASURE;
    if (series != NULL)
        outcome = judge_series(self, parsed, limit, series, entry, &reason);
    else if (where->scene != NULL)
        text_add(&reason, "not measured in this scene");
    else
        text_printf(&reason, "%s; %s", all->not_gated[number].message, all->not_gated[number].hint);
    json_add_text(entry, "result", result_names[outcome]);
    json_add_text(entry, "reason", text_string(&reason));
    self->worst = outcome > self->worst ? outcome : self->worst;
    return text_finish(&reason) || refuse_memory(why);
}

/* The series that are judged against noise. Two rules on one series share its interval. */
static size_t count_gated(const comparison *self)
{
    const measure *counted[COMPARE_MAX_RULES];
    size_t count = 0;
    for (size_t at = 0; at < self->rule_count; at++) {
        const measure *series = find_measure(&self->parts[0], self->gated[at]);
        rule_limit limit;
        problem unused;
        if (series == NULL || !rule_limit_in(&self->rules[at], series->unit, &limit, &unused) ||
            limit.kind == LIMIT_BUDGET)
            continue;
        size_t earlier = 0;
        while (earlier < count && counted[earlier] != series)
            earlier++;
        if (earlier == count)
            counted[count++] = series;
    }
    return (count > 0 ? count : 1) * self->part_count;
}

bool add_gate(const comparison *self, cJSON *document, problem *why)
{
    cJSON *object = json_add_object(document, "gate");
    gate judging = {self, count_gated(self), json_add_array(object, "rules"), PASS};
    for (size_t number = 0; number < self->rule_count; number++)
        for (size_t at = 0; at < self->part_count; at++)
            if (!judge(&judging, number, &self->parts[at], why))
                return false;
    json_add_text(object, "result", result_names[judging.worst]);
    return true;
}
