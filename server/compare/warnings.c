#include "compare/warnings.h"

#include <math.h>
#include <string.h>

#include "session/circumstances.h"
#include "support/quantity.h"

#define CLOCK_PERCENT 3.0
#define TEMPERATURE_DEGREES 3.0
#define LENGTH_PERCENT 10.0
#define COVERAGE_SHARE 0.05

bool is_clock(const char *series)
{
    size_t length = strcspn(series, "@");
    static const char *const clocks[] = {"gpu.freq", "sys.cpu_freq", "sys.bus_freq"};
    for (size_t at = 0; at < sizeof clocks / sizeof *clocks; at++)
        if (strlen(clocks[at]) == length && strncmp(clocks[at], series, length) == 0)
            return true;
    return false;
}

/* A circumstance, by its place in a session's JSON. "*" is each item of a list. */
static const struct {
    const char *what;
    const char *path[6];
    bool may_be_unknown; /* Its absence is then no difference. */
} circumstances[] = {
    {"The device", {"device", "model"}},
    {"The device's CPU", {"device", "cpu", "clusters", "*", "core"}},
    {"The device's top CPU clock (kHz)", {"device", "cpu", "clusters", "*", "max_khz"}},
    {"The device's GPU", {"device", "gpus", "*", "name"}},
    {"The GPU driver", {"device", "gpus", "*", "driver_version"}},
    {"The kernel", {"device", "kernel"}},
    {"The governor", {"conditions", "governor"}},
    {"The CPU clock's cap at the start", {"conditions", "start_cpu_cap"}, true},
    {"The GPU clock's cap at the start", {"conditions", "start_gpu_cap"}, true},
    {"The power meter", {"conditions", "power_meter"}, true},
    {"The charging state", {"conditions", "charging"}},
    {"The display's rate (Hz)", {"conditions", "display_hz"}},
    {"The app's version", {"conditions", "app_version"}},
    {"The app", {"settings", "target", "app"}},
    {"Leaving out descendants", {"settings", "no_inherit"}, true},
    {"The sampling interval (ms)", {"settings", "interval_ms"}},
    {"Being simulated", {"simulated"}},
};

static void describe(const cJSON *node, const char *const *path, text *out)
{
    const cJSON *item;
    if (node == NULL || cJSON_IsNull(node))
        return;
    if (*path == NULL) {
        text_add(out, out->length > 0 ? " + " : "");
        if (cJSON_IsString(node))
            text_add(out, node->valuestring);
        else
            json_print(out, node);
    } else if (strcmp(*path, "*") == 0) {
        cJSON_ArrayForEach (item, node)
            describe(item, path + 1, out);
    } else {
        describe(json_get(node, *path), path + 1, out);
    }
}

static void check_circumstance(struct comparison *self, size_t which)
{
    text first = {0};
    size_t first_at = 0;
    bool differs = false;
    for (size_t at = 0; !differs && at < self->first_run[SIDES]; at++) {
        text own = {0};
        describe(self->runs[at].session, circumstances[which].path, &own);
        if (own.length == 0 && !circumstances[which].may_be_unknown)
            text_add(&own, "none recorded");
        if (first.length == 0) {
            text_add(&first, text_string(&own));
            first_at = at;
        }
        differs = own.length > 0 && strcmp(text_string(&first), text_string(&own)) != 0;
        if (differs)
            add_warning(self, "%s differs: %s in session %lld (%s), %s in session %lld (%s).",
                        circumstances[which].what, text_string(&first), (long long)self->runs[first_at].id,
                        side_of(self, first_at) == BASE ? "base" : "new", text_string(&own),
                        (long long)self->runs[at].id, side_of(self, at) == BASE ? "also base" : "new");
        text_finish(&own);
    }
    text_finish(&first);
}

static double start_temperature(const compared_run *own)
{
    return condition_number(own->session, "start_temperature_c");
}

static double length_ns(const compared_run *own)
{
    return (double)(own->range.to_ns - own->range.from_ns);
}

/* Over the runs that have it. */
static double mean_of(const struct comparison *self, side_id which, double (*figure)(const compared_run *))
{
    double sum = 0;
    double count = 0;
    for (size_t at = self->first_run[which]; at < self->first_run[which + 1]; at++) {
        double value = figure(&self->runs[at]);
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
    }
    return sum / count;
}

static void check_means(struct comparison *self)
{
    double base = mean_of(self, BASE, start_temperature);
    double new = mean_of(self, NEW, start_temperature);
    if (fabs(new - base) >= TEMPERATURE_DEGREES)
        add_warning(self, "The starting temperature differs: %.1f °C for base, %.1f °C for new.", base, new);
    base = mean_of(self, BASE, length_ns);
    new = mean_of(self, NEW, length_ns);
    if (self->per == IN_TOTAL && !all_are_launched(self) && 100 * fabs(new - base) > LENGTH_PERCENT * base)
        add_warning(self, "Totals are compared, but the length differs: %s for base, %s for new.",
                    quantity(base, "ns").text, quantity(new, "ns").text);
}

static void check_runs(struct comparison *self)
{
    size_t throttled[SIDES] = {0};
    size_t shared = 0;
    for (size_t at = 0; at < self->first_run[SIDES]; at++) {
        const compared_run *own = &self->runs[at];
        if (flaw_of(self, own) != NULL)
            add_warning(self, "Session %lld %s.", (long long)own->id, flaw_of(self, own));
        if (loss_is_any(&own->lost))
            add_warning(self, "Session %lld: %s.", (long long)own->id, loss_words(&own->lost).text);
        throttled[side_of(self, at)] += own->throttled;
        for (size_t other = self->first_run[NEW]; side_of(self, at) == BASE && other < self->first_run[SIDES];
             other++)
            shared += self->runs[other].id == own->id;
    }
    if (throttled[BASE] + throttled[NEW] > 0)
        add_warning(self, "The device was throttled in %zu of %zu base runs and %zu of %zu new runs.",
                    throttled[BASE], run_count(self, BASE), throttled[NEW], run_count(self, NEW));
    if (shared > 0)
        add_warning(self, "%zu of the sessions %s on both sides.", shared, shared == 1 ? "is" : "are");
}

/* Some series, and the first of them as an example. */
typedef struct {
    size_t count;
    const compared_series *first;
} examples;

static void count_if(examples *self, bool holds, const compared_series *series)
{
    if (holds && self->count++ == 0)
        self->first = series;
}

static double coverage_of(const struct comparison *self, const compared_series *series, side_id which)
{
    return run_series_coverage(&series->runs, self->first_run[which], self->first_run[which + 1]);
}

static void check_clock(struct comparison *self, const compared_series *clock)
{
    change found = clock->found;
    if (fabs(change_percent(&found, change_difference(&found))) > CLOCK_PERCENT)
        add_warning(self, "The clock %s differs: %s for base, %s for new.", clock->runs.name,
                    quantity(found.base.value, clock->runs.unit).text,
                    quantity(found.new.value, clock->runs.unit).text);
}

static void check_series(struct comparison *self)
{
    examples unshared = {0};
    examples partial = {0};
    examples coverage = {0};
    examples unlike = {0};
    for (size_t at = 0; at < self->parts[0].series.count; at++) {
        const compared_series *series = self->parts[0].series.rows[at];
        if (series->comparable && is_clock(series->runs.name))
            check_clock(self, series);
        if (!series->shown || series->is_of_thread)
            continue;
        if (series->defined_unlike)
            add_warning(self, "%s is left out: %s.", series->runs.name, why_unlike(self, series));
        size_t measured = measured_runs(self, series, BASE) + measured_runs(self, series, NEW);
        double coverage_gap = fabs(coverage_of(self, series, BASE) - coverage_of(self, series, NEW));
        count_if(&unlike, !series->defined_unlike && why_unlike(self, series) != NULL, series);
        count_if(&unshared, series->recorded[BASE] != series->recorded[NEW], series);
        count_if(&partial, series->comparable && measured < self->first_run[SIDES], series);
        count_if(&coverage, series->comparable && coverage_gap > COVERAGE_SHARE, series);
    }
    if (unlike.count > 0)
        add_warning(self,
                    "%zu series, such as %s, cannot be compared: %s. Record both sides as the same user.",
                    unlike.count, unlike.first->runs.name, why_unlike(self, unlike.first));
    if (unshared.count > 0)
        add_warning(self, "The counter sets differ: %zu series on one side only, such as %s.", unshared.count,
                    unshared.first->runs.name);
    if (partial.count > 0)
        add_warning(self, "Some runs did not measure %zu series, such as %s; the others are used.",
                    partial.count, partial.first->runs.name);
    if (coverage.count > 0)
        add_warning(
            self,
            "Coverage differs for %zu multiplexed series, such as %s: counted %.0f%% of the time for base, "
            "%.0f%% for new.",
            coverage.count, coverage.first->runs.name, 100 * coverage_of(self, coverage.first, BASE),
            100 * coverage_of(self, coverage.first, NEW));
}

static void check_scenes(struct comparison *self)
{
    for (const compared_part *where = self->parts + 1; where < self->parts + self->part_count; where++) {
        const size_t *with = where->runs_with_it;
        if (!is_on_both_sides(where) && with[BASE] + with[NEW] > 0)
            add_warning(self, "The scene \"%s\" is only in %s.", where->scene,
                        with[BASE] > 0 ? "base" : "new");
        else if (with[BASE] + with[NEW] < self->first_run[SIDES])
            add_warning(self,
                        "The scene \"%s\" is missing from %zu of %zu base runs and %zu of %zu new runs.",
                        where->scene, run_count(self, BASE) - with[BASE], run_count(self, BASE),
                        run_count(self, NEW) - with[NEW], run_count(self, NEW));
    }
    if (self->query.scenes && self->part_count == 1)
        add_warning(self, "There are no scenes: a scene runs from one marker to the next.");
}

void warn_of_differences(struct comparison *self)
{
    for (size_t at = 0; at < sizeof circumstances / sizeof *circumstances; at++)
        check_circumstance(self, at);
    target_kind base = target_of(self->runs[0].session).kind;
    target_kind new = target_of(self->runs[self->first_run[NEW]].session).kind;
    if (base != new)
        add_warning(self, "The kind of target differs: %s for base, %s for new.", target_kind_name(base),
                    target_kind_name(new));
    check_means(self);
    check_runs(self);
    check_series(self);
    check_scenes(self);
    const size_t *with_stacks = self->functions.runs_with_it;
    if (self->unlike_stacks)
        add_warning(self, "Functions are not compared: the runs' stacks were sampled on different events.");
    else if ((with_stacks[BASE] > 0) != (with_stacks[NEW] > 0))
        add_warning(self, "Only %s has stacks, so functions are not compared.",
                    with_stacks[BASE] > 0 ? "base" : "new");
}
