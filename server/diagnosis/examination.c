#include "diagnosis/examination.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/formula.h"
#include "session/circumstances.h"

enum { MAX_INPUTS = 4 };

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
    const double *settings;
    double gpu_top_hz;
    throttling heat;
    double throttled_share;
    bool watches_heat;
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
    return (input){want(self, name), NULL};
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

examination *examination_open(reader *session, const double *settings, double gpu_top_hz, problem *why)
{
    examination *self = calloc(1, sizeof *self);
    if (self == NULL) {
        (void)refuse_memory(why);
        return NULL;
    }
    self->session = session;
    self->settings = settings;
    self->gpu_top_hz = gpu_top_hz;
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
        values[place] = meter_read(self->sums, from.series).value;
        result.estimated |= strncmp(series->description, "Estimated", strlen("Estimated")) == 0;
        result.series = result.series != NULL ? result.series : series->name;
    }
    result.value = hws_formula_evaluate(bound->formula, values, NAN);
    result.measured = !isnan(result.value);
    if (isinf(result.value) ||
        (bound->needs != HWS_NONE && !(meter_read(self->sums, bound->needs).value > 0)))
        result.value = NAN;
    return result;
}

static void read_figures(const examination *self, figure *figures)
{
    for (size_t id = 0; id < FIGURES; id++)
        figures[id] = (figure){.value = NAN};
    for (size_t at = 0; probes[at].formula != NULL; at++) {
        figure reading = read_probe(self, at);
        for (size_t id = 0; id < FIGURES && reading.measured; id++) {
            bool is_better =
                isnan(figures[id].value) || (!probes[at].estimate && reading.value > figures[id].value);
            if ((probes[at].feeds & BIT(id)) != 0 && is_better)
                figures[id] = reading;
        }
    }
}

static bool passes(double value, test which, double limit_value)
{
    return which == ABOVE      ? value > limit_value
           : which == AT_LEAST ? value >= limit_value
           : which == BELOW    ? value < limit_value
                               : value <= limit_value;
}

static bool applies(const diagnosis_rule *rule, const outcome *so_far)
{
    for (const diagnosis_rule *earlier = diagnosis_rules; rule->only_if != NULL && earlier < rule; earlier++)
        if (strcmp(earlier->id, rule->only_if) == 0)
            return (so_far->holding & BIT(earlier - diagnosis_rules)) != 0;
    return rule->limit == NO_LIMIT || so_far->limiting == NULL;
}

void examine(examination *self, time_range window, outcome *out)
{
    *out = (outcome){0};
    meter_reset(self->sums);
    meter_add(self->sums, window);
    self->throttled_share = throttled_share(&self->heat, self->session, window);
    if (self->throttled_share == 0 && !self->watches_heat)
        self->throttled_share = NAN;
    read_figures(self, out->figures);
    for (size_t at = 0; diagnosis_rules[at].id != NULL; at++) {
        const diagnosis_rule *rule = &diagnosis_rules[at];
        const figure *tested = &out->figures[rule->figure];
        if (!applies(rule, out))
            continue;
        out->undecided |= tested->measured ? 0 : BIT(at);
        if (!passes(tested->value, rule->test, self->settings[rule->threshold]) ||
            (rule->peak_of != FPS && tested->value < out->figures[rule->peak_of].value))
            continue;
        out->holding |= BIT(at);
        out->limiting = rule->limit != NO_LIMIT ? rule : out->limiting;
    }
}
