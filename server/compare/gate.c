#include "compare/gate.h"

#include <math.h>

#include "compare/verdicts.h"
#include "support/array.h"
#include "support/quantity.h"
#include "support/statistics.h"

const char *gate_result_name(gate_result result)
{
    static const char *const names[] = {"pass", "could not measure", "fail"};
    return names[result];
}

/* A scene's length is compared even where wall.time was not recorded. */
static compared_series *series_of(const gate_rule *one, const compared_part *where)
{
    bool is_length = one->series[0] == '\0' && hws_name_matches("wall.time", one->parsed.series);
    return run_table_find(&where->series, is_length ? "wall.time" : one->series);
}

/* Elsewhere a unit's "/s" may be left out. Here, 'max(app.cpu_time)>1s' would be a gate that cannot trip. */
static bool names_amount_for_rate(const rule *parsed, const compared_series *series)
{
    const char *per = strchr(series->runs.unit, '/');
    bool is_a_prefix_alone = isfinite(unit_factor(parsed->unit, ""));
    return series->statistic[0] != '\0' && per != NULL && !is_a_prefix_alone &&
           strpbrk(parsed->unit, "/%") == NULL;
}

bool mark_gated_series(struct comparison *self, problem *why)
{
    compared_series *leading = self->rule_count == 0 && self->query.leading != NULL
                                   ? run_table_find(&self->parts[0].series, self->query.leading)
                                   : NULL;
    if (leading != NULL)
        leading->is_gated = true;
    for (const gate_rule *one = self->rules; one < self->rules + self->rule_count; one++)
        for (size_t at = 0; at < self->part_count; at++) {
            compared_series *series = series_of(one, &self->parts[at]);
            rule_limit limit;
            if (series == NULL)
                continue;
            if (!rule_limit_in(&one->parsed, series->runs.unit, &limit, why))
                return false;
            if (names_amount_for_rate(&one->parsed, series))
                return refuse(why, PROBLEM_INVALID,
                              "end its unit in /s, or gate the total: the series without a statistic",
                              "the rule \"%s\" gives an amount, but a count's samples are rates, in %s",
                              one->parsed.typed, series->runs.unit);
            series->is_gated |= limit.kind != LIMIT_BUDGET;
        }
    return true;
}

/* One rule on one series. */
typedef struct {
    const struct comparison *all;
    const rule *parsed;
    rule_limit limit;
    const compared_series *series;
    text reason;
    bool is_undecided;
    size_t runs_needed;
} trial;

static bool trips(const trial *self, double value)
{
    return rule_is_passed_by(self->parsed, value, self->limit.value);
}

static gate_result cannot(trial *self, const char *reason)
{
    text_printf(&self->reason, "%s%s", self->reason.length > 0 ? ", but " : "", reason);
    return GATE_COULD_NOT_MEASURE;
}

/* What a budget tests: the peak of memory, or else the new side's value. That may leave out an outlier, so
 * the mean of all its runs must keep to the budget too. */
static double budgeted(const trial *self, const char **words)
{
    const compared_series *series = self->series;
    *words = "";
    if (series->is_over_runs)
        return statistic_over_runs(self->all, series, NEW);
    double room[COMPARE_MAX_RUNS];
    run_values runs = side_values(self->all, series, NEW, room);
    double mean = statistics_mean(runs.values, runs.count);
    double usual = series->comparable ? series->found.new.value : mean;
    bool by_peak = self->parsed->direction > 0 && !isnan(series->peak);
    bool by_mean = !trips(self, usual) && trips(self, mean);
    *words = by_peak ? "the peak of " : by_mean ? "the mean of all runs, " : "";
    return by_peak ? series->peak : by_mean ? mean : usual;
}

static gate_result judge_budget(trial *self)
{
    const compared_series *series = self->series;
    int direction = self->parsed->direction;
    const char *words;
    double value = budgeted(self, &words);
    bool is_broken = trips(self, value);
    text_printf(&self->reason, "%s%s is %s the budget of %s", words, quantity(value, series->runs.unit).text,
                !is_broken      ? "within"
                : direction > 0 ? "over"
                                : "under",
                quantity(self->limit.value, series->runs.unit).text);
    if (series->estimated)
        return cannot(self, doubt_words(DOUBT_ESTIMATE));
    /* What was lost could only have added to a total or a peak. */
    if (series->spoiled[NEW] && !(is_broken && direction > 0))
        return cannot(self, doubt_words(DOUBT_LOSS));
    int toward = is_broken ? -direction : direction;
    bool by_peak = direction > 0 && !isnan(series->peak);
    if (!by_peak && trips(self, value + toward * cut_margin(self->all, series, NEW, toward)) != is_broken)
        return cannot(self, doubt_words(DOUBT_CUT_SAMPLES));
    return is_broken ? GATE_FAIL : GATE_PASS;
}

/* A difference in the limit's terms. */
static double as_limited(const trial *self, double difference)
{
    return self->limit.kind == LIMIT_PERCENT_CHANGE ? change_percent(&self->series->found, difference)
                                                    : difference;
}

static double limit_as_difference(const trial *self)
{
    return self->limit.value *
           (self->limit.kind == LIMIT_PERCENT_CHANGE ? fabs(self->series->found.base.value) / 100 : 1);
}

static gate_result ask_for_runs(trial *self, const char *reason, const change *noise, double size)
{
    size_t base = run_count(self->all, BASE);
    size_t new = run_count(self->all, NEW);
    self->runs_needed =
        change_runs_needed(noise, size, family_of(self->all, self->series), 1 + (base < new ? base : new));
    self->is_undecided = true;
    cannot(self, reason);
    if (self->runs_needed > 0)
        text_printf(&self->reason, "; about %zu runs a side would tell", self->runs_needed);
    else
        text_printf(&self->reason, "; it would take over %d runs a side to tell", COMPARE_MAX_RUNS);
    return GATE_COULD_NOT_MEASURE;
}

/* One stray run is an accident. Several that are past the limit from every base run may be the change. */
static bool has_bad_tail(const trial *self, change *all)
{
    double room[SIDES][COMPARE_MAX_RUNS];
    run_values new = side_values(self->all, self->series, NEW, room[NEW]);
    *all = change_of_means(side_values(self->all, self->series, BASE, room[BASE]), new);
    double nearest = self->parsed->direction > 0 ? all->base.most : all->base.least;
    size_t past = 0;
    for (size_t at = 0; at < new.count; at++)
        past += trips(self, as_limited(self, new.values[at] - nearest));
    return past > 1 && trips(self, as_limited(self, change_difference(all)));
}

/* As a failure must rule out no change at all, a pass must rule out one of twice the limit. It need not if
 * every new run is within the limit of every base run, or if the limit is no change at all. */
static gate_result judge_pass(trial *self)
{
    change all;
    if (has_bad_tail(self, &all))
        return ask_for_runs(self, "several new runs are far past it", &all, fabs(change_difference(&all)));
    const change *noise = &self->series->noise;
    int direction = self->parsed->direction;
    double room = (2 * limit_as_difference(self) - change_difference(noise)) * direction;
    double margin = ((direction > 0 ? noise->high : noise->low) - change_difference(noise)) * direction;
    double worst_pair =
        direction > 0 ? noise->new.most - noise->base.least : noise->new.least - noise->base.most;
    if (margin <= room || limit_as_difference(self) == 0 || !trips(self, as_limited(self, worst_pair)))
        return GATE_PASS;
    return ask_for_runs(self, "noise could hide a change of twice the limit", noise, room);
}

static gate_result judge_change(trial *self)
{
    const compared_series *series = self->series;
    const change *found = &series->found;
    double difference = change_difference(found);
    if (self->limit.kind == LIMIT_PERCENT_CHANGE && isfinite(as_limited(self, difference)))
        text_printf(&self->reason, "%+.4g%%", as_limited(self, difference));
    else
        text_printf(&self->reason, "%s%s", difference > 0 ? "+" : "",
                    quantity(difference, series->runs.unit).text);
    bool is_past = trips(self, as_limited(self, difference));
    text_add(&self->reason, is_past ? " is past the limit" : " is within the limit");
    if (found->verdict == VERDICT_CANNOT_TELL)
        return cannot(self, doubt_words(series->doubt));
    /* A rule such as '<+10%' demands a gain, and noise is no excuse for its absence. */
    bool demands_gain = self->limit.value * self->parsed->direction < 0;
    int toward_none = difference > 0 ? -1 : 1;
    double cut =
        cut_margin(self->all, series, NEW, toward_none) + cut_margin(self->all, series, BASE, -toward_none);
    if (is_past != demands_gain && cut > 0 && cut >= fabs(difference))
        return cannot(self, doubt_words(DOUBT_CUT_SAMPLES));
    if (found->verdict == VERDICT_NOISE_UNKNOWN) {
        text_printf(&self->reason, "; noise unknown %s, so judged on the threshold alone",
                    series->is_over_runs ? "for a statistic of the runs" : "with one run a side");
        return is_past ? GATE_FAIL : GATE_PASS;
    }
    if (is_past == demands_gain)
        return is_past ? GATE_FAIL : judge_pass(self);
    if (!change_is_clear(found))
        return ask_for_runs(self, "noise could explain it", &series->noise, fabs(difference) - cut);
    text_add(&self->reason, " and is not explained by noise");
    return is_past ? GATE_FAIL : GATE_PASS;
}

/* Whether a run that the rule rests on is missing or unsound; the reason then names the first such. */
static bool has_missing_data(trial *self, side_id first)
{
    const struct comparison *all = self->all;
    for (size_t at = all->first_run[first]; at < all->first_run[SIDES]; at++) {
        const compared_run *own = &all->runs[at];
        bool is_missing = isnan(run_series_get(&self->series->runs, at).value);
        if (!is_missing && flaw_of(all, own) == NULL)
            continue;
        self->reason.length = 0;
        self->runs_needed = 0;
        self->is_undecided = false;
        if (is_missing)
            text_printf(&self->reason, "not measured in session %lld", (long long)own->id);
        else
            text_printf(&self->reason, "session %lld %s", (long long)own->id, flaw_of(all, own));
        return true;
    }
    return false;
}

static gate_result judge(trial *self)
{
    const struct comparison *all = self->all;
    bool is_budget = self->limit.kind == LIMIT_BUDGET;
    if (all->is_ambiguous[NEW] || (all->is_ambiguous[BASE] && !is_budget))
        return cannot(self,
                      "a side's name was given to runs of different things; name its runs by their ids");
    if (is_budget ? self->series->defined_unlike : why_unlike(all, self->series) != NULL)
        return cannot(self, why_unlike(all, self->series));
    gate_result result = GATE_COULD_NOT_MEASURE;
    if (is_budget ? measured_runs(all, self->series, NEW) > 0 : self->series->comparable)
        result = is_budget ? judge_budget(self) : judge_change(self);
    return result != GATE_FAIL && has_missing_data(self, is_budget ? NEW : BASE) ? GATE_COULD_NOT_MEASURE
                                                                                 : result;
}

static judgement judge_in(const struct comparison *all, const gate_rule *one, const compared_part *where)
{
    trial self = {.all = all, .parsed = &one->parsed, .series = series_of(one, where)};
    judgement found = {self.parsed, where, self.series, GATE_COULD_NOT_MEASURE};
    problem refused_before;
    if (self.series != NULL &&
        rule_limit_in(self.parsed, self.series->runs.unit, &self.limit, &refused_before))
        found.result = judge(&self);
    else if (where->scene != NULL)
        text_add(&self.reason, "not measured in this scene");
    else
        text_printf(&self.reason, "%s; %s", one->not_found.message, one->not_found.hint);
    found.is_undecided = self.is_undecided;
    found.runs_needed = self.runs_needed;
    found.reason = strdup(text_string(&self.reason));
    text_finish(&self.reason);
    return found;
}

void judge_rules(struct comparison *self)
{
    for (const gate_rule *one = self->rules; one < self->rules + self->rule_count; one++)
        for (size_t at = 0; at < self->part_count; at++) {
            judgement *added = ARRAY_ADD(self->judgements, self->judgement_count);
            if (added == NULL || (*added = judge_in(self, one, &self->parts[at])).reason == NULL)
                self->out_of_memory = true;
            else if (added->result > self->result)
                self->result = added->result;
        }
}
