#include "compare/comparison.h"

#include <stdarg.h>
#include <string.h>

#include "session/circumstances.h"
#include "support/array.h"

_Static_assert(COMPARE_MAX_RUNS <= CHANGE_MAX_RUNS, "the method takes every run");

run_values side_values(const struct comparison *self, const compared_series *series, side_id which,
                       double room[COMPARE_MAX_RUNS])
{
    size_t count =
        run_series_measured(&series->runs, self->first_run[which], self->first_run[which + 1], room);
    return (run_values){room, count, series->step};
}

size_t measured_runs(const struct comparison *self, const compared_series *series, side_id which)
{
    double room[COMPARE_MAX_RUNS];
    return side_values(self, series, which, room).count;
}

bool is_left_out(const struct comparison *self, const compared_series *series, size_t run)
{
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

const char *flaw_of(const compared_run *own)
{
    const char *state = json_text(own->session, "state", "");
    if (own->damaged)
        return "has damaged samples";
    if (strcmp(state, "complete") != 0)
        return strcmp(state, "recording") == 0 ? "is still recording" : "was interrupted";
    return condition_number(own->session, "exit_code") > 0 ? "ran a command that failed" : NULL;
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
