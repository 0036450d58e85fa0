#include "stat/repeat.h"

#include <string.h>

#include "stat/progress.h"
#include "stat/spawn.h"
#include "support/clock.h"

/* Beside a command that is longer, starting a sampler costs nothing that matters. */
#define BRIEF_NS (50 * NS_PER_MS)

static void note_missing(void *report, const problem *missing)
{
    stat_report_add_message(report, missing->message, missing->hint);
}

/* The default table's row can be asked for by its name. It is made from app.rss. */
static void take_peak_memory(stat_report *report, char *list)
{
    static const char series[] = "app.rss";
    for (char *at = list; at != NULL && (at = strcasestr(at, PEAK_MEMORY)) != NULL; at++) {
        const char *before = at;
        while (before > list && before[-1] == ' ')
            before--;
        if (before > list && before[-1] != ',')
            continue;
        const char *rest = at + strlen(PEAK_MEMORY);
        memmove(mempcpy(at, series, strlen(series)), rest, strlen(rest) + 1);
        stat_report_add_peak_memory(report);
    }
}

/* Wall time is always measured, and shown unless instruments alone were chosen and leave it out. */
bool stat_choose_counters(stat_report *report, const machine *host, settings *wanted, problem *why)
{
    const instruments *chosen = report->chosen;
    report->is_default = !chosen->given && wanted->counters == NULL;
    report->filter.hides_threads = report->is_default && !wanted->per_thread;
    if (report->is_default) {
        stat_report_lead_with_basics(report);
        bool is_command = report->command != NULL && wanted->target_kind == HWS_TARGET_DEFAULT;
        return is_command || settings_add_counters(wanted, "overview,wall.time", why);
    }
    take_peak_memory(report, wanted->counters);
    report->filter.hides_wall_time = wanted->counters == NULL && chosen->scales[FAMILY_WALL_CLOCK] == NULL;
    return instruments_choose_counters(chosen, host, wanted, note_missing, report, why) &&
           (chosen->scales[FAMILY_WALL_CLOCK] != NULL || settings_add_counters(wanted, "wall.time", why));
}

void set_session_aside(const run_plan *plan, const run_result *result)
{
    char name[128];
    snprintf(name, sizeof name, "%s: %.100s", result->interrupted ? "interrupted" : "failed", plan->name);
    cJSON *changes = cJSON_CreateObject();
    json_add_text(changes, "name", name);
    problem ignored;
    cJSON_Delete(sessions_edit(plan->sessions, result->session_id, changes, &ignored));
    cJSON_Delete(changes);
}

failure_words word_failure(int exit_code, int signal)
{
    failure_words words;
    if (signal != 0)
        snprintf(words.text, sizeof words.text, "was killed by signal %d (%s)", signal, strsignal(signal));
    else
        snprintf(words.text, sizeof words.text, "failed with exit code %d", exit_code);
    return words;
}

typedef struct {
    const repetition *all;
    stat_report *report;
    progress_line progress;
    int64_t done;
    char what[64];
    run_result last;
} repeating;

static void show_progress(void *arg, const hws_progress *progress, int64_t session_id)
{
    repeating *self = arg;
    int64_t all = self->all->habits.warmups + self->all->runs;
    if (self->report->intervals.visit != NULL)
        intervals_visit_ready(&self->report->intervals, &self->report->counted);
    else if (all > 1 || self->progress.is_on_terminal)
        progress_show(&self->progress, self->what, self->done, all);
}

/* Once a run has shown that there is nothing but a brief command's time to measure. */
static bool needs_no_sampler(const repeating *self)
{
    const run_plan *plan = &self->all->plan;
    const hws_progress *last = &self->last.progress;
    return self->report->has_wall_time_alone && plan->command != NULL && plan->sessions == NULL &&
           plan->wanted->duration_ns == 0 && self->report->intervals.visit == NULL &&
           !self->report->chosen->timestamps[FAMILY_WALL_CLOCK] && last->command_ended_ns > 0 &&
           last->command_ended_ns - last->command_began_ns < BRIEF_NS;
}

/* With no command, an interrupt is how a run ends. */
static bool has_succeeded(const repeating *self)
{
    return (self->last.exit_code == 0 || self->all->habits.ignores_failure) &&
           (!self->last.interrupted || self->all->plan.command == NULL);
}

static bool measure_once(repeating *self, bool warmup, problem *why)
{
    run_plan plan = self->all->plan;
    if (needs_no_sampler(self) && spawn_and_wait(plan.command, plan.output_to_stderr, &self->last) == 0) {
        if (has_succeeded(self) && !warmup)
            stat_report_add_timed_run(self->report, &self->last);
        return true;
    }
    hws_sink sink = stat_report_begin_run(self->report);
    plan.sink = &sink;
    plan.sessions = warmup ? NULL : plan.sessions;
    plan.on_progress = show_progress;
    plan.arg = self;
    bool measured = run_measurement(&plan, &self->last, why);
    bool succeeded = measured && has_succeeded(self);
    stat_report_end_run(self->report, &self->last, succeeded && !warmup);
    if (!succeeded && self->last.session_id != 0)
        set_session_aside(&plan, &self->last);
    return measured;
}

static bool run_once(repeating *self, int *exit_code, problem *why)
{
    const run_habits *habits = &self->all->habits;
    bool warmup = self->done < habits->warmups;
    int64_t number = 1 + (warmup ? self->done : self->done - habits->warmups);
    const char *label = warmup ? "Warm-up run" : "Run";
    snprintf(self->what, sizeof self->what, "%s %lld of %lld", label, (long long)number,
             (long long)(warmup ? habits->warmups : self->all->runs));
    show_progress(self, NULL, 0);
    if (!run_helper_line(habits->prepare, "--prepare", why))
        return false;
    bool measured = measure_once(self, warmup, why);
    const run_result *last = &self->last;
    bool failed = last->exit_code != 0 && !(last->interrupted || (measured && habits->ignores_failure));
    *exit_code = *exit_code == 0 && failed ? last->exit_code : *exit_code;
    if (measured && failed) {
        stat_report_add_failure(
            self->report, (stat_failure){number, warmup, last->exit_code, last->signal, last->session_id});
        progress_clear(&self->progress);
        if (habits->warmups + self->all->runs > 1)
            fprintf(stderr, "%s %lld %s\n", label, (long long)number,
                    word_failure(last->exit_code, last->signal).text);
    }
    return measured && (!self->report->out_of_memory || refuse_memory(why));
}

bool stat_repeat(const repetition *all, stat_report *report, int *exit_code, problem *why)
{
    repeating self = {all, report, progress_begin()};
    bool going = true;
    *exit_code = 0;
    for (; going && !self.last.interrupted && self.done < all->habits.warmups + all->runs; self.done++)
        going = run_once(&self, exit_code, why);
    progress_clear(&self.progress);
    if (!run_helper_line(all->habits.cleanup, "--cleanup", going ? why : &(problem){0}) || !going)
        return false;
    const stat_failure *first = report->failures;
    if (report->failure_count > 0)
        problem_set(why, PROBLEM_FAILED, "--ignore-failure counts such runs", "%s %s; %zu failed %s left out",
                    all->plan.command[0], word_failure(first->exit_code, first->signal).text,
                    report->failure_count, report->failure_count == 1 ? "run is" : "runs are");
    else if (self.last.interrupted && report->runs < (size_t)all->runs)
        problem_set(why, PROBLEM_FAILED, NULL, "interrupted after %zu of %lld runs", report->runs,
                    (long long)all->runs);
    return true;
}
