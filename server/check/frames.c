/* An app's frames against the display's rate. */
#include <math.h>
#include <stdio.h>

#include "check/parts.h"
#include "check/trial.h"
#include "support/clock.h"

/* The first samples find the app's layer. Frames are known only once shown, so some cross each end. */
enum { SETTLING_SAMPLES = 2, SAMPLES = 10, LATE_FRAMES = 4 };

#define PERIOD_NS (200 * NS_PER_MS)
#define SHOW_SOMETHING "check again with a game or a video on the screen, or name one with `--app PACKAGE`"

static void measure(trial *run, check_result *result)
{
    const hws_os *os = run->subject->os;
    double frames = 0;
    /* A sample holds frames from the start of the one before to its own end, at most. */
    int64_t first_ns = 0;
    for (int at = -SETTLING_SAMPLES; at < SAMPLES; at++) {
        subject_wait(run->subject, PERIOD_NS);
        if (at == -1)
            first_ns = os->now(os, CLOCK_MONOTONIC);
        trial_sample(run);
        double count = trial_value(run, "frame.count");
        frames += at >= 0 && !isnan(count) ? count : 0;
    }
    double seconds = (double)(os->now(os, CLOCK_MONOTONIC) - first_ns) / NS_PER_S;
    if (frames == 0) {
        check_skip(result, *run->last_note.cause != '\0' ? run->last_note.cause : "the app drew nothing",
                   SHOW_SOMETHING);
    } else if (run->display_hz <= 0) {
        check_skip(result, "the display does not tell its rate", NULL);
    } else {
        CHECK_SAY(result->expected, "%.0f fps at most, the display's rate", run->display_hz);
        check_judge(result, frames / seconds, "fps", 0, run->display_hz * 1.02 + LATE_FRAMES / seconds);
    }
}

void check_frames(check_subject *subject)
{
    check_result result = {.name = "frames"};
    subject_step(subject, "frames");
    if (hws_find_android(subject->os) == HWS_NOT_ANDROID) {
        check_skip(&result, "only Android tells what its display shows", "check on an Android device");
    } else if (subject->app_pid == 0) {
        check_skip(&result, "no app is in the foreground", SHOW_SOMETHING);
    } else {
        trial run;
        hws_error error = {0};
        if (trial_open(&run, subject, "frames", "frame.count", subject->app_pid, &error) &&
            trial_start(&run, &error))
            measure(&run, &result);
        else
            check_give_up(&result, &error);
        trial_close(&run);
    }
    check_report_add(subject->report, &result);
}
