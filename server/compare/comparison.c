#include "compare/comparison.h"

#include <stdarg.h>
#include <string.h>

#include "session/circumstances.h"
#include "support/array.h"

_Static_assert(COMPARE_MAX_RUNS <= CHANGE_MAX_RUNS, "the method takes every run");

static double value_in_pair(const struct comparison *self, const compared_series *series, size_t pair,
                            side_id which)
{
    return run_series_get(&series->runs, self->first_run[which] + pair).value;
}

run_values side_values(const struct comparison *self, const compared_series *series, side_id which,
                       double room[COMPARE_MAX_RUNS])
{
    if (!self->query.paired) {
        size_t count =
            run_series_measured(&series->runs, self->first_run[which], self->first_run[which + 1], room);
        return (run_values){room, count, series->step};
    }
    size_t count = 0;
    for (size_t pair = 0; pair < self->first_run[NEW]; pair++)
        if (!isnan(value_in_pair(self, series, pair, BASE) + value_in_pair(self, series, pair, NEW)))
            room[count++] = value_in_pair(self, series, pair, which);
    return (run_values){room, count, series->step};
}

size_t measured_runs(const struct comparison *self, const compared_series *series, side_id which)
{
    double room[COMPARE_MAX_RUNS];
    return side_values(self, series, which, room).count;
}

size_t family_of(const struct comparison *self, const compared_series *series)
{
    size_t family = series->is_function ? self->function_family
                    : series->is_gated  ? self->gated_family
                                        : self->other_family;
    return (family > 0 ? family : 1) * (self->query.looks > 0 ? self->query.looks : 1);
}

const char *side_label(const struct comparison *self, side_id which)
{
    const compare_query *query = &self->query;
    return query->labels[which] != NULL ? query->labels[which] : which == BASE ? query->base : query->new;
}

const char *basis_divisor(count_basis per)
{
    static const char *const divisors[] = {
        [PER_SECOND] = "/s", [PER_FRAME] = "/frame", [PER_SPAN] = "/span", [IN_TOTAL] = ""};
    return divisors[per];
}

bool is_left_out(const struct comparison *self, const compared_series *series, size_t run)
{
    size_t pair = run - self->first_run[side_of(self, run)];
    if (self->query.paired)
        return series->comparable &&
               change_leaves_out_pair(&series->found, value_in_pair(self, series, pair, BASE),
                                      value_in_pair(self, series, pair, NEW));
    const change_side *kept = side_of(self, run) == BASE ? &series->found.base : &series->found.new;
    double value = run_series_get(&series->runs, run).value;
    return series->comparable && (value < kept->least || value > kept->most);
}

const char *why_unlike(const struct comparison *self, const compared_series *series)
{
    if (series->defined_unlike)
        return "its unit or formula differs between the sessions";
    if (series->depends_on_modes && self->unlike_modes)
        return "some runs counted user mode alone and others the kernel too";
    return series->is_perf_count && self->unlike_scopes
               ? "some runs could count only their user's own processes"
               : NULL;
}

const char *doubt_words(doubt_id doubt)
{
    static const char *const words[DOUBTS] = {
        [DOUBT_CUT_SAMPLES] =
            "samples that reach beyond the range could decide it; record with a shorter --interval",
        [DOUBT_ESTIMATE] = "it is only an estimate",
        [DOUBT_LOSS] = "a run lost some of what it is made of, or did not measure all of it"};
    return words[doubt];
}

absence absence_of(const compared_series *series)
{
    if (!series->shown || series->comparable || series->is_of_thread)
        return ABSENCES;
    return !series->recorded[NEW] ? ONLY_IN_BASE : !series->recorded[BASE] ? ONLY_IN_NEW : NOT_MEASURED_ALIKE;
}

bool is_simulated(const struct comparison *self)
{
    for (size_t at = 0; at < self->first_run[SIDES]; at++)
        if (json_flag(self->runs[at].session, "simulated"))
            return true;
    return false;
}

bool all_are_launched(const struct comparison *self)
{
    for (size_t at = 0; at < self->first_run[SIDES]; at++)
        if (target_of(self->runs[at].session).kind != TARGET_COMMAND)
            return false;
    return true;
}

const char *flaw_of(const struct comparison *self, const compared_run *own)
{
    const char *state = json_text(own->session, "state", "");
    if (own->damaged)
        return "has damaged samples";
    if (strcmp(state, "complete") != 0)
        return strcmp(state, "recording") == 0 ? "is still recording" : "was interrupted";
    return !self->query.ignores_exit_codes && condition_number(own->session, "exit_code") > 0
               ? "ran a command that failed"
               : NULL;
}

void add_warning(struct comparison *self, const char *format, ...)
{
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    char *kept = ARRAY_GROW(self->warnings, self->warning_count) ? valid_utf8(words) : NULL;
    self->out_of_memory |= kept == NULL;
    if (kept != NULL)
        self->warnings[self->warning_count++] = kept;
}
