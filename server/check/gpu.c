/* GPU counters against their own invariants. The library has those for each vendor, as the preset
 * "gpu.checks": shares of a part in its whole. */
#include <math.h>
#include <stdio.h>

#include "check/parts.h"
#include "check/trial.h"
#include "support/clock.h"

#define INVARIANTS "gpu.checks"
#define CYCLES "gpu.cycles"
/* Blocks of counters are read a moment apart. */
#define MOST_PERCENT 102.0

static void judge_invariant(void *arg, const hws_counter *invariant)
{
    const trial *run = arg;
    if (invariant->status != HWS_OK)
        return;
    check_result result = {0};
    CHECK_SAY(result.name, "%s", invariant->name);
    CHECK_SAY(result.expected, "0 to 100%%: %s",
              invariant->description != NULL ? invariant->description : invariant->formula);
    double share = trial_value(run, invariant->name);
    if (isnan(share) || (share == 0 && trial_value(run, CYCLES) == 0))
        check_skip(&result, "the GPU did no such work", "check again while a game or a benchmark runs");
    else
        check_judge(&result, share, "%", 0, MOST_PERCENT);
    check_report_add(run->subject->report, &result);
}

static void judge_counts(const trial *run, bool has_cycles, check_result *result)
{
    double cycles = has_cycles ? trial_value(run, CYCLES) : 0;
    CHECK_SAY(result->expected, "possible counts from the driver");
    /* An impossible count is a loss. It would leave its invariants empty, as an idle GPU does. */
    if (isnan(cycles) || hws_sampler_progress(run->sampler).lost_samples > 0)
        trial_blame_silence(run, result);
    else if (has_cycles)
        check_judge(result, cycles, "cycles", 0, INFINITY);
    else
        CHECK_SAY(result->got, "a sample");
}

void check_gpu(check_subject *subject)
{
    subject_step(subject, "gpu");
    hws_error error = {0};
    bool has_cycles = trial_offers(subject, CYCLES, NULL, &error);
    check_result result = {.name = "gpu.counters"};
    trial run;
    if (trial_open(&run, subject, "gpu", has_cycles ? CYCLES "," INVARIANTS : INVARIANTS, 0, &error) &&
        trial_start(&run, &error)) {
        /* V3D's 32 bits can wrap in 350 ms. */
        subject_wait(subject, 250 * NS_PER_MS);
        trial_sample(&run);
        judge_counts(&run, has_cycles, &result);
    } else {
        check_give_up(&result, &error);
    }
    check_report_add(subject->report, &result);
    if (result.outcome == CHECK_PASS)
        hws_find_counters(subject->context, NULL, INVARIANTS, judge_invariant, &run, NULL);
    trial_close(&run);
}
