#include "diagnosis/examination.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/formula.h"
#include "query/meter.h"
#include "query/summary/frames.h"
#include "session/circumstances.h"
#include "support/clock.h"

enum { MAX_INPUTS = 4 };

/* A frame rate is steady if each of a few parts of the window has it. */
enum { MOST_PARTS = 4 };
#define SHORTEST_PART_NS (500 * NS_PER_MS)

/* How far from the cap the median frame, and each of those parts, may be. */
#define STEADY_SHARE 0.1

#define LEAST_KEPT_SHARE 0.97

/* A series, or else a number. With neither, the session lacks it. */
typedef struct {
    int32_t series;
    const double *number;
} input;

typedef struct {
    hws_formula *formula;
    input inputs[MAX_INPUTS];
    int32_t needs;
} bound_probe;

struct examination {
    reader *session;
    double settings[THRESHOLDS];
    bool seeks_own_cap;
    bool knows_display;
    bool has_target;
    double cpus;
    double gpu_top_hz;
    int32_t fps;
    hws_loss lost;
    int64_t window_ns;
    throttling heat;
    double throttled_share;
    bool watches_heat;
    const slow_frames *slow;
    double waiting_share;
    double quicker_share; /* What is left of a frame's time without one refresh, at a cap that is a few of
                             them. */
    bound_probe probes[MAX_PROBES];
    int32_t wanted[MAX_PROBES * (MAX_INPUTS + 1)];
    size_t wanted_count;
    meter *sums;
};

static int32_t want(examination *self, const char *name)
{
    int32_t index = name != NULL ? hws_series_set_find(reader_series(self->session), name) : HWS_NONE;
    if (index != HWS_NONE)
        self->wanted[self->wanted_count++] = index;
    return index;
}

static input bind_input(examination *self, const char *name)
{
    for (size_t at = 0; at < THRESHOLDS; at++)
        if (strcmp(name, thresholds[at].name) == 0)
            return (input){HWS_NONE, &self->settings[at]};
    if (strcmp(name, "gpu_top_hz") == 0)
        return (input){HWS_NONE, &self->gpu_top_hz};
    if (strcmp(name, "throttled_share") == 0)
        return (input){HWS_NONE, &self->throttled_share};
    if (strcmp(name, "waiting_share") == 0)
        return (input){HWS_NONE, &self->waiting_share};
    if (strcmp(name, "quicker_share") == 0)
        return (input){HWS_NONE, &self->quicker_share};
    int32_t series = want(self, name);
    /* A session may hold the cycles under Arm's name alone. */
    if (series == HWS_NONE && strcmp(name, "gpu.cycles") == 0)
        series = want(self, "gpu.MaliGPUActiveCy");
    return (input){series, NULL};
}

/* Only then does the absence of a marker show that nothing was throttled. */
static bool watches_heat(const hws_series_set *set)
{
    static const char *const signs[] = {"sys.cpu_freq_cap", "sys.cooling", "sys.thermal_status"};
    for (int32_t index = 0; index < hws_series_set_count(set); index++)
        for (size_t at = 0; at < sizeof signs / sizeof *signs; at++)
            if (strncmp(hws_series_set_get(set, index)->name, signs[at], strlen(signs[at])) == 0)
                return true;
    return false;
}

static bool bind_probes(examination *self, problem *why)
{
    for (size_t at = 0; probes[at].formula != NULL; at++) {
        bound_probe *bound = &self->probes[at];
        hws_error error = {0};
        if (hws_formula_parse(probes[at].formula, &bound->formula, &error) != HWS_OK)
            return refuse_sampler(why, &error);
        if (hws_formula_input_count(bound->formula) > MAX_INPUTS)
            return refuse(why, PROBLEM_FAILED, NULL, "too many inputs in %s", probes[at].formula);
        for (size_t place = 0; place < hws_formula_input_count(bound->formula); place++)
            bound->inputs[place] = bind_input(self, hws_formula_input(bound->formula, place));
        bound->needs = want(self, probes[at].needs);
    }
    self->sums = meter_open(self->session, (series_list){self->wanted, self->wanted_count});
    return reader_succeeded(self->session, why);
}

examination *examination_open(reader *session, const cJSON *described, const diagnosis_settings *used,
                              const slow_frames *slow, problem *why)
{
    examination *self = calloc(1, sizeof *self);
    if (self == NULL) {
        (void)refuse_memory(why);
        return NULL;
    }
    self->session = session;
    self->slow = slow;
    const cJSON *device = json_get(described, "device");
    memcpy(self->settings, used->value, sizeof self->settings);
    self->seeks_own_cap = !used->target_is_given;
    self->knows_display = condition_number(described, "display_hz") > 0;
    self->has_target = target_of(described).kind != TARGET_MACHINE;
    self->cpus = fmax(1, cJSON_GetArraySize(json_get(json_get(device, "cpu"), "online")));
    self->gpu_top_hz = json_number(cJSON_GetArrayItem(json_get(device, "gpus"), 0), "max_hz");
    self->lost = reader_loss(session);
    self->fps = hws_series_set_find(reader_series(session), "frame.fps");
    self->watches_heat = watches_heat(reader_series(session));
    if (bind_probes(self, why))
        return self;
    examination_close(self);
    return NULL;
}

void examination_close(examination *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; at < MAX_PROBES; at++)
        hws_formula_free(self->probes[at].formula);
    meter_close(self->sums);
    free(self);
}

/* The frames that were kept say nothing of those that were lost, which may be the slow ones. */
static double value_of(const examination *self, int32_t series)
{
    const hws_series_set *set = reader_series(self->session);
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(set, series, &count);
    for (size_t at = 0; at < count; at++)
        if (loss_spoils(&self->lost, set, leaves[at]) &&
            (double)meter_sum(self->sums, leaves[at]).measured_ns <
                LEAST_KEPT_SHARE * (double)self->window_ns)
            return NAN;
    return meter_read(self->sums, series).value;
}

static figure read_probe(const examination *self, size_t at)
{
    const bound_probe *bound = &self->probes[at];
    figure result = {.origin = &probes[at], .estimated = probes[at].estimate};
    double values[MAX_INPUTS];
    for (size_t place = 0; place < hws_formula_input_count(bound->formula); place++) {
        input from = bound->inputs[place];
        values[place] = from.number != NULL ? *from.number : NAN;
        if (from.series == HWS_NONE)
            continue;
        const hws_series *series = hws_series_set_get(reader_series(self->session), from.series);
        values[place] = value_of(self, from.series);
        result.is_unsound |= (series->traits & HWS_ESTIMATED) != 0;
        result.series = result.series != NULL ? result.series : series->name;
    }
    result.value = hws_formula_evaluate(bound->formula, values, NAN);
    result.estimated |= result.is_unsound;
    result.measured = !isnan(result.value);
    if (isinf(result.value) ||
        (bound->needs != HWS_NONE && !(meter_read(self->sums, bound->needs).value > 0)))
        result.value = NAN;
    return result;
}

/* A probe that estimates never reads high, so it settles an unsound figure only by proving the GPU busy. */
static bool is_better(const examination *self, const figure *reading, const figure *so_far)
{
    if (isnan(so_far->value))
        return true;
    if (reading->is_unsound != so_far->is_unsound)
        return so_far->is_unsound &&
               (!reading->origin->estimate || reading->value >= self->settings[GPU_BUSY_AT]);
    return !reading->origin->estimate && reading->value > so_far->value;
}

static void read_figures(const examination *self, figure *figures)
{
    for (size_t id = 0; id < FIGURES; id++)
        figures[id] = (figure){.value = NAN};
    for (size_t at = 0; probes[at].formula != NULL; at++) {
        figure reading = read_probe(self, at);
        for (size_t id = 0; id < FIGURES && reading.measured; id++)
            if ((probes[at].feeds & BIT(id)) != 0 && is_better(self, &reading, &figures[id]))
                figures[id] = reading;
    }
    if (!self->has_target)
        figures[TARGET_LOAD] = (figure){.value = NAN};
}

static bool passes(double value, test_id which, double limit)
{
    return which == ABOVE      ? value > limit
           : which == AT_LEAST ? value >= limit
           : which == BELOW    ? value < limit
                               : value <= limit;
}

static load_owner owner_of_load(const examination *self, const figure *figures)
{
    double share = 100 * figures[TARGET_LOAD].value / (self->cpus * figures[CPU_BUSY].value);
    return !self->has_target || share >= self->settings[OWN_SHARE_AT] ? OWN_LOAD : OTHERS_LOAD;
}

static bool applies(const examination *self, const diagnosis_rule *rule, const outcome *so_far)
{
    if (rule->whose != ANY_LOAD && rule->whose != owner_of_load(self, so_far->figures))
        return false;
    for (const diagnosis_rule *earlier = diagnosis_rules; rule->only_if != NULL && earlier < rule; earlier++)
        if (strcmp(earlier->id, rule->only_if) == 0)
            return (so_far->holding & BIT(earlier - diagnosis_rules)) != 0;
    return rule->limit == NO_LIMIT || so_far->limiting == NULL;
}

/* Quick frames and a stall can have the cap's rate as their mean. Where frames were only counted, the mean is
 * all there is. */
static bool frames_sit_at_cap(const examination *self, time_range window)
{
    frame_statistics *frames = frame_statistics_of(self->session, window);
    double median_ms = frames != NULL ? frames->times.p50 : NAN;
    free(frames);
    return !(fabs(median_ms * self->settings[TARGET_FPS] / 1000 - 1) > STEADY_SHARE);
}

static void apply_rules(examination *self, time_range window, outcome *out)
{
    *out = (outcome){0};
    const figure *figures = out->figures;
    meter_reset(self->sums);
    meter_add(self->sums, window);
    self->window_ns = window.to_ns - window.from_ns;
    read_figures(self, out->figures);
    out->knows_load = (figures[GPU_BUSY].measured && !figures[GPU_BUSY].is_unsound) ||
                      figures[THREAD_BUSY].measured ||
                      figures[self->has_target ? TARGET_LOAD : CPU_BUSY].measured;
    for (size_t at = 0; diagnosis_rules[at].id != NULL; at++) {
        const diagnosis_rule *rule = &diagnosis_rules[at];
        const figure *tested = &figures[rule->figure];
        if (!applies(self, rule, out))
            continue;
        out->undecided |= tested->measured ? 0 : BIT(at);
        if (!passes(tested->value, rule->test, self->settings[rule->threshold]) ||
            (rule->peak_of != FPS && tested->value < figures[rule->peak_of].value))
            continue;
        if (rule->limit == FRAME_CAP && !frames_sit_at_cap(self, window))
            continue;
        if (tested->is_unsound) {
            out->undecided |= BIT(at);
            out->limit_in_doubt |= rule->limit == GPU_LIMIT;
            continue;
        }
        out->holding |= BIT(at);
        out->limiting = rule->limit != NO_LIMIT ? rule : out->limiting;
        out->others_are_busy |= rule->whose == OTHERS_LOAD;
    }
}

static bool is_at(const examination *self, double fps, double cap)
{
    return 100 * fabs(fps - cap) <= self->settings[CAP_TOLERANCE] * cap;
}

/* Programs cap themselves at every second, third or fourth refresh, or at one of a few round rates. */
static double nearest_cap(const examination *self, const outcome *found)
{
    double display = self->settings[TARGET_FPS];
    double fps = found->figures[FPS].value;
    double caps[] = {display / 2, display / 3, display / 4, 24, 25, 30, 60, 90, 120, 144};
    double nearest = caps[0];
    for (size_t at = 1; at < sizeof caps / sizeof *caps; at++)
        if (fabs(caps[at] - fps) < fabs(nearest - fps) &&
            (caps[at] < display || (!self->knows_display && found->knows_load)))
            nearest = caps[at];
    return nearest;
}

static bool holds_steadily(examination *self, time_range window, double cap)
{
    /* A rate that wanders passes any cap for a moment, so a short window is judged with what is around it. */
    int64_t lacking_ns = 2 * SHORTEST_PART_NS - (window.to_ns - window.from_ns);
    if (lacking_ns > 0) {
        window.from_ns = window.from_ns > lacking_ns / 2 ? window.from_ns - lacking_ns / 2 : 0;
        window.to_ns = window.from_ns + 2 * SHORTEST_PART_NS;
    }
    int64_t parts = (window.to_ns - window.from_ns) / SHORTEST_PART_NS;
    parts = parts < MOST_PARTS ? parts : MOST_PARTS;
    for (int64_t at = 0; at < parts; at++) {
        meter_reset(self->sums);
        meter_add(self->sums, range_part(window, (size_t)at, (size_t)parts));
        double fps = meter_read(self->sums, self->fps).value;
        if (fabs(fps / cap - 1) > STEADY_SHARE)
            return false;
    }
    return true;
}

void examine(examination *self, time_range window, outcome *out)
{
    self->throttled_share = throttled_share(&self->heat, self->session, window);
    if (self->throttled_share == 0 && !self->watches_heat)
        self->throttled_share = NAN;
    self->waiting_share = waiting_share(self->slow, window);
    self->quicker_share = NAN;
    apply_rules(self, window, out);
    double cap = nearest_cap(self, out);
    if (!self->seeks_own_cap || out->limiting != NULL || out->limit_in_doubt ||
        !is_at(self, out->figures[FPS].value, cap) || !holds_steadily(self, window, cap))
        return;
    double display = self->settings[TARGET_FPS];
    self->settings[TARGET_FPS] = cap;
    bool is_of_refreshes = self->knows_display && is_at(self, cap * round(display / cap), display);
    self->quicker_share = is_of_refreshes ? 1 - cap / display : NAN;
    apply_rules(self, window, out);
    self->settings[TARGET_FPS] = display;
    if (out->limiting != NULL)
        out->own_cap = cap;
    else
        apply_rules(self, window, out);
}
