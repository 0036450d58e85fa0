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

void check_gpu(check_subject *subject)
{
    check_result result = {.name = CYCLES};
    trial run;
    hws_error error = {0};
    bool counts =
        trial_open(&run, subject, "gpu", CYCLES "," INVARIANTS, 0, &error) && trial_start(&run, &error);
    if (counts) {
        subject_wait(subject, 500 * NS_PER_MS);
        trial_sample(&run);
        double cycles = trial_value(&run, CYCLES);
        CHECK_SAY(result.expected, "possible counts from the driver");
        /* An impossible count is a loss. It would leave its invariants empty, as an idle GPU does. */
        counts = !isnan(cycles) && hws_sampler_progress(run.sampler).lost_samples == 0;
        if (counts)
            check_judge(&result, cycles, "cycles", 0, INFINITY);
        else
            trial_blame_silence(&run, &result);
    } else {
        check_give_up(&result, &error);
    }
    check_report_add(subject->report, &result);
    if (counts)
        hws_find_counters(subject->context, NULL, INVARIANTS, judge_invariant, &run, NULL);
    trial_close(&run);
}
