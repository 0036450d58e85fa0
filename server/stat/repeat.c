#include "stat/repeat.h"

#include <string.h>

static void note_missing(void *report, const problem *missing)
{
    stat_report_add_message(report, missing->message, missing->hint);
}

/* Wall time is always measured, and shown unless instruments alone were chosen and leave it out. */
bool stat_choose_counters(stat_report *report, const machine *host, settings *wanted, problem *why)
{
    const instruments *chosen = report->chosen;
    if (!chosen->given && wanted->counters == NULL)
        return true;
    report->hides_wall_time = wanted->counters == NULL && chosen->scales[FAMILY_WALL_CLOCK] == NULL;
    return instruments_choose_counters(chosen, host, wanted, note_missing, report, why) &&
           (chosen->scales[FAMILY_WALL_CLOCK] != NULL || settings_add_counters(wanted, "wall.time", why));
}

/* Renamed, so that `compare` does not take it for one of the runs. */
static void set_session_aside(const run_plan *plan, const run_result *result)
{
    char name[128];
    snprintf(name, sizeof name, "%s: %.100s", result->interrupted ? "interrupted" : "failed", plan->name);
    cJSON *changes = cJSON_CreateObject();
    json_add_text(changes, "name", name);
    problem ignored;
    cJSON_Delete(sessions_edit(plan->sessions, result->session_id, changes, &ignored));
    cJSON_Delete(changes);
}

typedef struct {
    char text[96];
} failure_words;

static failure_words word_failure(const stat_failure *failure)
{
    failure_words words;
    if (failure->signal != 0)
        snprintf(words.text, sizeof words.text, "was killed by signal %d (%s)", failure->signal,
                 strsignal(failure->signal));
    else
        snprintf(words.text, sizeof words.text, "failed with exit code %d", failure->exit_code);
    return words;
}

static bool run_once(const repetition *all, int64_t done, stat_report *report, run_result *result,
                     problem *why)
{
    bool warmup = done < all->warmups;
    int64_t number = 1 + (warmup ? done : done - all->warmups);
    const char *label = warmup ? "Warm-up run" : "Run";
    bool is_one_of_several = all->warmups + all->runs > 1;
    if (is_one_of_several)
        fprintf(all->progress, "%s %lld of %lld\n", label, (long long)number,
                (long long)(warmup ? all->warmups : all->runs));
    hws_sink sink = stat_report_begin_run(report);
    run_plan plan = all->plan;
    plan.sink = &sink;
    plan.sessions = warmup ? NULL : plan.sessions;
    bool measured = run_measurement(&plan, result, why);
    bool succeeded = measured && result->exit_code == 0 && !result->interrupted;
    stat_report_end_run(report, result, succeeded && !warmup);
    if (!succeeded && result->session_id != 0)
        set_session_aside(&plan, result);
    if (measured && result->exit_code != 0) {
        stat_failure failure = {number, warmup, result->exit_code, result->signal, result->session_id};
        stat_report_add_failure(report, failure);
        if (is_one_of_several)
            fprintf(all->progress, "%s %lld %s\n", label, (long long)number, word_failure(&failure).text);
    }
    return measured && (!report->out_of_memory || refuse_memory(why));
}

bool stat_repeat(const repetition *all, stat_report *report, int *exit_code, problem *why)
{
    run_result last = {0};
    *exit_code = 0;
    for (int64_t done = 0; !last.interrupted && done < all->warmups + all->runs; done++) {
        bool going = run_once(all, done, report, &last, why);
        *exit_code = *exit_code != 0 ? *exit_code : last.exit_code;
        if (!going)
            return false;
    }
    if (report->failure_count > 0)
        problem_set(why, PROBLEM_FAILED, NULL, "%s %s; %zu failed %s left out", all->plan.command[0],
                    word_failure(&report->failures[0]).text, report->failure_count,
                    report->failure_count == 1 ? "run is" : "runs are");
    else if (last.interrupted)
        problem_set(why, PROBLEM_FAILED, NULL, "interrupted after %zu of %lld runs", report->runs,
                    (long long)all->runs);
    return true;
}
