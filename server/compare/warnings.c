/* What else differs between the sides, or within one, and could explain a change. */
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "compare/comparison.h"
#include "session/circumstances.h"
#include "support/quantity.h"

#define CLOCK_PERCENT 3.0
#define TEMPERATURE_DEGREES 3.0
#define LENGTH_PERCENT 10.0
#define COVERAGE_SHARE 0.05

void warn(comparison *self, const char *format, ...)
{
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    json_add_text(self->warnings, NULL, words);
}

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
} circumstances[] = {
    {"The device", {"device", "model"}},
    {"The device's CPU", {"device", "cpu", "clusters", "*", "core"}},
    {"The device's top CPU clock (kHz)", {"device", "cpu", "clusters", "*", "max_khz"}},
    {"The device's GPU", {"device", "gpus", "*", "name"}},
    {"The GPU driver", {"device", "gpus", "*", "driver_version"}},
    {"The kernel", {"device", "kernel"}},
    {"The governor", {"conditions", "governor"}},
    {"The charging state", {"conditions", "charging"}},
    {"The display's rate (Hz)", {"conditions", "display_hz"}},
    {"The app's version", {"conditions", "app_version"}},
    {"The app", {"settings", "target", "app"}},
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

static void check_circumstance(comparison *self, const char *what, const char *const *path)
{
    text first = {0};
    describe(self->runs[0].session, path, &first);
    bool differs = false;
    for (size_t at = 1; !differs && at < self->first_run[SIDES]; at++) {
        text other = {0};
        describe(self->runs[at].session, path, &other);
        differs = strcmp(text_string(&first), text_string(&other)) != 0;
        if (differs)
            warn(self, "%s differs: %s in session %lld (base), %s in session %lld (%s).", what,
                 first.length > 0 ? text_string(&first) : "none recorded", (long long)self->runs[0].id,
                 other.length > 0 ? text_string(&other) : "none recorded", (long long)self->runs[at].id,
                 side_of(self, at) == BASE ? "also base" : "new");
        text_finish(&other);
    }
    text_finish(&first);
}

static double start_temperature(const run *own)
{
    return condition_number(own->session, "start_temperature_c");
}

static double length_ns(const run *own)
{
    return (double)(own->range.to_ns - own->range.from_ns);
}

/* Over the runs that have it. */
static double mean_of(const comparison *self, side which, double (*figure)(const run *))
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

static void check_means(comparison *self)
{
    double base = mean_of(self, BASE, start_temperature);
    double new = mean_of(self, NEW, start_temperature);
    if (fabs(new - base) >= TEMPERATURE_DEGREES)
        warn(self, "The starting temperature differs: %.1f °C for base, %.1f °C for new.", base, new);
    base = mean_of(self, BASE, length_ns);
    new = mean_of(self, NEW, length_ns);
    if (self->per == IN_TOTAL && !all_are_launched(self) && 100 * fabs(new - base) > LENGTH_PERCENT * base)
        warn(self, "Totals are compared, but the length differs: %s for base, %s for new.",
             quantity(base, "ns").text, quantity(new, "ns").text);
}

const char *flaw_of(const run *own)
{
    const char *state = json_text(own->session, "state", "");
    if (own->damaged)
        return "has damaged samples";
    if (strcmp(state, "complete") != 0)
        return strcmp(state, "recording") == 0 ? "is still recording" : "was interrupted";
    return condition_number(own->session, "exit_code") > 0 ? "ran a command that failed" : NULL;
}

static void check_runs(comparison *self)
{
    size_t throttled[SIDES] = {0};
    size_t shared = 0;
    for (size_t at = 0; at < self->first_run[SIDES]; at++) {
        const run *own = &self->runs[at];
        double lost = json_number(own->session, "lost_samples");
        double due = lost + json_number(own->session, "samples");
        if (flaw_of(own) != NULL)
            warn(self, "Session %lld %s.", (long long)own->id, flaw_of(own));
        if (lost > COVERAGE_SHARE * due)
            warn(self, "Session %lld lost %.0f%% of its samples.", (long long)own->id, 100 * lost / due);
        throttled[side_of(self, at)] += own->throttled;
        for (size_t other = self->first_run[NEW]; side_of(self, at) == BASE && other < self->first_run[SIDES];
             other++)
            shared += self->runs[other].id == own->id;
    }
    if (throttled[BASE] + throttled[NEW] > 0)
        warn(self, "The device was throttled in %zu of %zu base runs and %zu of %zu new runs.",
             throttled[BASE], run_count(self, BASE), throttled[NEW], run_count(self, NEW));
    if (shared > 0)
        warn(self, "%zu of the sessions %s on both sides.", shared, shared == 1 ? "is" : "are");
}

typedef struct {
    size_t count;
    const measure *first;
} tally;

static void count_if(tally *self, bool holds, const measure *series)
{
    if (holds && self->count++ == 0)
        self->first = series;
}

static void check_series(comparison *self)
{
    tally unshared = {0};
    tally partial = {0};
    tally coverage = {0};
    for (size_t at = 0; at < self->parts[0].count; at++) {
        const measure *series = self->parts[0].measures[at];
        bool comparable = is_comparable(self, series);
        if (comparable && is_clock(series->name)) {
            change clock = change_of(self, series, 1);
            if (fabs(clock.percent) > CLOCK_PERCENT)
                warn(self, "The clock %s differs: %s for base, %s for new.", series->name,
                     quantity(clock.base, series->unit).text, quantity(clock.new, series->unit).text);
        }
        if (!series->shown)
            continue;
        if (series->defined_unlike)
            warn(self, "%s is left out: its unit or formula differs between the sessions.", series->name);
        size_t measured = measured_runs(self, series, BASE) + measured_runs(self, series, NEW);
        count_if(&unshared, series->recorded[BASE] != series->recorded[NEW], series);
        count_if(&partial, comparable && measured < self->first_run[SIDES], series);
        count_if(&coverage,
                 comparable && fabs(series->coverage[BASE] - series->coverage[NEW]) > COVERAGE_SHARE, series);
    }
    if (unshared.count > 0)
        warn(self, "The counter sets differ: %zu series on one side only, such as %s.", unshared.count,
             unshared.first->name);
    if (partial.count > 0)
        warn(self, "Some runs did not measure %zu series, such as %s; the others are used.", partial.count,
             partial.first->name);
    if (coverage.count > 0)
        warn(self,
             "Coverage differs for %zu multiplexed series, such as %s: counted %.0f%% of the time for base, "
             "%.0f%% for new.",
             coverage.count, coverage.first->name, 100 * coverage.first->coverage[BASE],
             100 * coverage.first->coverage[NEW]);
}

static const char *target_kind(const run *own)
{
    const cJSON *target = json_get(json_get(own->session, "settings"), "target");
    return target != NULL && target->child != NULL && target->child->string != NULL ? target->child->string
                                                                                    : "system";
}

void warn_of_differences(comparison *self)
{
    for (size_t at = 0; at < sizeof circumstances / sizeof *circumstances; at++)
        check_circumstance(self, circumstances[at].what, circumstances[at].path);
    const char *base = target_kind(&self->runs[0]);
    const char *new = target_kind(&self->runs[self->first_run[NEW]]);
    if (strcmp(base, new) != 0)
        warn(self, "The kind of target differs: %s for base, %s for new.", base, new);
    check_means(self);
    check_runs(self);
    check_series(self);
    for (const part *where = self->parts + 1; where < self->parts + self->part_count; where++)
        if (where->found[BASE] != where->found[NEW])
            warn(self, "The scene \"%s\" is only in %s.", where->scene, where->found[BASE] ? "base" : "new");
    if (self->query->scenes && self->part_count == 1)
        warn(self, "There are no scenes: a scene runs from one marker to the next.");
}
