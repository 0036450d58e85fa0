/* Sensors are readable and plausible. The library refuses a value that cannot be true, so such a sensor shows
 * here as one that is present and gives nothing. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "check/parts.h"
#include "check/trial.h"
#include "support/clock.h"
#include "support/text.h"

/* Android's tools take a moment to give their first reading. */
enum { MOST_SAMPLES = 20 };

typedef enum {
    WITHIN_TOP_CLOCK = 1,
    NEEDS_TIME_TO_PASS = 2,
    MAY_HAVE_ONLY_PARTS = 4,
    MAY_BE_OFF = 8,
    NEEDS_NO_CHARGER = 16,
    NEEDS_THE_CURRENT = 32 /* Which some phones' tools turn out not to give. */
} sensor_rule;

static const struct {
    const char *counter;
    unsigned rules;
} sensors[] = {
    {"sys.cpu_util", NEEDS_TIME_TO_PASS},
    {"sys.mem_used"},
    {"sys.cpu_freq", WITHIN_TOP_CLOCK},
    {"sys.cpu_freq_cap", WITHIN_TOP_CLOCK},
    {"sys.bus_freq", MAY_HAVE_ONLY_PARTS},
    {"sys.temp"},
    {"sys.cooling"},
    {"sys.power", MAY_HAVE_ONLY_PARTS | NEEDS_NO_CHARGER | NEEDS_THE_CURRENT},
    {"sys.battery_voltage"},
    {"sys.battery_current", NEEDS_THE_CURRENT},
    {"sys.battery_temp"},
    {"sys.battery_level"},
    {"sys.npu_util"},
    {"gpu.freq", MAY_BE_OFF},
};

enum { SENSORS = sizeof sensors / sizeof *sensors };

typedef struct {
    check_result result;
    char unit[16];
    bool is_offered;
    double value;
} sensor_check;

/* Where the core is not Arm's, its boost can lie half as high again as the top that cpufreq gives. */
static void judge_clocks(const trial *run, const hws_topology *topology, check_result *result, double mean_hz)
{
    CHECK_SAY(result->expected, "a clock within each cluster's top");
    check_judge(result, mean_hz / 1e6, "MHz", 0, INFINITY);
    for (unsigned at = 0; at < topology->cluster_count && result->outcome == CHECK_PASS; at++) {
        char series[2 * HWS_NAME_SIZE];
        CHECK_SAY(series, "%s@cluster%u", result->name, at);
        double mhz = trial_value(run, series) / 1e6;
        double top = topology->clusters[at].max_khz / 1e3;
        if (top > 0 && mhz > top * (topology->clusters[at].midr != 0 ? 1.1 : 1.5)) {
            CHECK_SAY(result->expected, "%.0f MHz at most, the top of cluster%u", top, at);
            check_judge(result, mhz, "MHz", 0, top);
        }
    }
}

static void judge(const trial *run, const hws_topology *topology, sensor_check *check, unsigned rules)
{
    check_result *result = &check->result;
    bool is_clock = strcmp(check->unit, "Hz") == 0;
    CHECK_SAY(result->expected, "a plausible reading");
    if (!isnan(check->value) && (rules & WITHIN_TOP_CLOCK))
        judge_clocks(run, topology, result, check->value);
    else if (!isnan(check->value))
        check_judge(result, is_clock ? check->value / 1e6 : check->value, is_clock ? "MHz" : check->unit,
                    -INFINITY, INFINITY);
    else if ((rules & NEEDS_NO_CHARGER) && run->is_charging)
        check_skip(result, "a charger feeds the device", "unplug it; adb also works over Wi-Fi");
    else if ((rules & NEEDS_THE_CURRENT) && hws_find_android(run->subject->os) != HWS_NOT_ANDROID)
        check_skip(result, "Android's tools gave no current",
                   "unplug the charger; on Android 10, run `adb shell setprop persist.traced.enable 1`");
    else if (rules & MAY_HAVE_ONLY_PARTS)
        check_skip(result, "its sensors measure single components, and none the whole", NULL);
    else if (rules & MAY_BE_OFF)
        check_skip(result, "the GPU is off", "check again while a game or a benchmark runs");
    else if ((rules & NEEDS_TIME_TO_PASS) && run->subject->is_dump)
        check_skip(result, "time does not pass in a sysroot", "run `hwscope check` on the device itself");
    else if ((rules & WITHIN_TOP_CLOCK) && run->is_throttled)
        check_skip(result, "the firmware is throttling the CPUs",
                   "cool the board, or give it a stronger supply");
    else
        check_fail(result, "it is offered, but gave no value that can be true");
}

static void sample_until_all_answer(trial *run, sensor_check *checks)
{
    for (bool waiting = true; waiting && run->samples < MOST_SAMPLES;) {
        subject_wait(run->subject, 200 * NS_PER_MS);
        trial_sample(run);
        waiting = false;
        for (sensor_check *check = checks; check < checks + SENSORS; check++) {
            if (check->is_offered && isnan(check->value))
                check->value = trial_value(run, check->result.name);
            unsigned rules = sensors[check - checks].rules;
            bool may_yet_answer = (rules & NEEDS_NO_CHARGER) ? !run->is_charging
                                                             : !(rules & (MAY_HAVE_ONLY_PARTS | MAY_BE_OFF));
            waiting |= check->is_offered && isnan(check->value) && may_yet_answer && !run->subject->is_dump;
        }
    }
}

static bool open_offered(trial *run, const sensor_check *checks, hws_error *error)
{
    text counters = {0};
    for (size_t at = 0; at < SENSORS; at++)
        if (checks[at].is_offered)
            text_printf(&counters, "%s%s", counters.length > 0 ? "," : "", sensors[at].counter);
    bool opened =
        counters.length > 0 && trial_open(run, run->subject, run->name, text_string(&counters), 0, error);
    run->subject->report->is_short |= !text_finish(&counters);
    return opened;
}

/* Some turn out to be missing only as they open, as a GPU's clock does, which must not cost the others. */
static void drop_those_that_fail(check_subject *subject, sensor_check *checks)
{
    for (sensor_check *check = checks; check < checks + SENSORS; check++) {
        trial alone;
        hws_error error = {0};
        if (!check->is_offered)
            continue;
        check->is_offered = trial_open(&alone, subject, "sensors", check->result.name, 0, &error);
        trial_close(&alone);
        if (!check->is_offered)
            check_give_up(&check->result, &error);
    }
}

void check_sensors(check_subject *subject)
{
    subject_step(subject, "sensors");
    hws_topology topology;
    hws_topology_read(subject->context, &topology, NULL);
    sensor_check checks[SENSORS];
    hws_error error = {0};
    for (size_t at = 0; at < SENSORS; at++) {
        sensor_check *check = &checks[at];
        *check = (sensor_check){.value = NAN};
        CHECK_SAY(check->result.name, "%s", sensors[at].counter);
        check->is_offered = trial_offers(subject, sensors[at].counter, check->unit, &error);
        if (!check->is_offered)
            check_give_up(&check->result, &error);
        if (check->result.outcome == CHECK_FAIL)
            CHECK_SAY(check->result.expected, "a plausible reading");
    }
    trial run = {subject, "sensors"};
    bool started = open_offered(&run, checks, &error);
    if (!started) {
        drop_those_that_fail(subject, checks);
        started = open_offered(&run, checks, &error);
    }
    started = started && trial_start(&run, &error);
    if (started)
        sample_until_all_answer(&run, checks);
    for (size_t at = 0; at < SENSORS; at++) {
        if (checks[at].is_offered && started)
            judge(&run, &topology, &checks[at], sensors[at].rules);
        else if (checks[at].is_offered)
            check_give_up(&checks[at].result, &error);
        check_report_add(subject->report, &checks[at].result);
    }
    trial_close(&run);
}
