#include "diagnosis/diagnosis.h"

#include <math.h>
#include <strings.h>

#include "diagnosis/examination.h"
#include "session/circumstances.h"
#include "support/array.h"
#include "support/clock.h"

enum { USUAL_STEPS = 120, MAX_STEPS = 1000 };

/* Any shorter, and one late frame would colour the band. */
#define SHORTEST_STEP_NS (250 * NS_PER_MS)

static void word_title(const outcome *found, text *title)
{
    const diagnosis_rule *limiting = found->limiting;
    if (limiting == NULL) {
        text_add(title, found->limit_in_doubt    ? "The GPU's load is only an estimate"
                        : !found->knows_load     ? "No load was measured"
                        : found->others_are_busy ? "The machine is busy, but not with the target"
                                                 : "Nothing measured is saturated");
        return;
    }
    text_printf(title, "%s%s", limiting->title,
                found->figures[limiting->figure].estimated ? " (estimated)" : "");
    if (limiting->limit == FRAME_CAP && found->own_cap > 0)
        text_printf(title, ": its own, of %.4g fps", found->own_cap);
    for (size_t at = 0, details = found->own_cap > 0; diagnosis_rules[at].id != NULL; at++)
        if ((found->holding & BIT(at)) != 0 && diagnosis_rules[at].detail != NULL)
            text_printf(title, "%s%s", details++ == 0 ? ": " : ", ", diagnosis_rules[at].detail);
}

static conclusion conclude(const outcome *found)
{
    conclusion result = {.limit = found->limiting != NULL                       ? found->limiting->limit
                                  : found->knows_load && !found->limit_in_doubt ? NO_LIMIT
                                                                                : UNKNOWN_LIMIT,
                         .holding = found->holding};
    text title = {0};
    word_title(found, &title);
    snprintf(result.title, sizeof result.title, "%s", text_string(&title));
    text_finish(&title);
    return result;
}

static evidence evidence_of(const figure *shown, const char *suffix)
{
    evidence result = {.value = shown->value, .unit = shown->origin->unit, .estimated = shown->estimated};
    snprintf(result.label, sizeof result.label, "%s%s%s", shown->origin->label, suffix,
             shown->estimated ? " (estimated)" : "");
    snprintf(result.series, sizeof result.series, "%s", shown->series != NULL ? shown->series : "");
    return result;
}

static bool add_evidence(finding *to, const figure *shown, const char *suffix)
{
    if (!ARRAY_GROW(to->figures, to->figure_count))
        return false;
    to->figures[to->figure_count++] = evidence_of(shown, suffix);
    return true;
}

static bool add_finding(diagnosis_result *self, const diagnosis_rule *rule, const outcome *found)
{
    finding *added = &self->findings[self->finding_count++];
    added->rule = rule;
    const figure *tested = &found->figures[rule->figure];
    bool is_peak = rule->figure == BUSIEST_QUEUE || rule->figure == BUSIEST_UNIT;
    bool complete = add_evidence(added, tested, is_peak ? ", the busiest" : "");
    for (size_t id = 0; complete && id < FIGURES; id++) {
        const figure *context = &found->figures[id];
        if ((rule->context & BIT(id)) != 0 && !isnan(context->value) && context->origin != tested->origin)
            complete = add_evidence(added, context, id >= FIRST_PER_FRAME ? " per frame" : "");
    }
    return complete;
}

static const cJSON *find_by_name(const cJSON *list, const char *key, const char *name)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, list)
        if (strcasecmp(name, json_text(entry, key, "")) == 0)
            return entry;
    return NULL;
}

/* Asking for a preset is of no use where the device has no such source, or where it was recorded already. */
static void word_remedy(const topic *lacking, const cJSON *session, char *hint, size_t size)
{
    const cJSON *source =
        find_by_name(json_get(json_get(session, "device"), "sources"), "name", lacking->source);
    if (source != NULL && !json_flag(source, "available")) {
        snprintf(hint, size, "the preset %s could not be had on this device: %s", lacking->preset,
                 json_text(source, "reason", ""));
    } else if (*lacking->also == '\0' && find_by_name(json_get(json_get(session, "settings"), "counters"),
                                                      NULL, lacking->preset) != NULL) {
        snprintf(hint, size, "the preset %s was recorded, but these gave no values here", lacking->preset);
    } else {
        snprintf(hint, size, "record the preset %s: `hwscope record -e overview,%s%s`", lacking->preset,
                 lacking->preset, lacking->also);
    }
}

static void add_missing(diagnosis_result *self, topic_id id, const outcome *found, const cJSON *session)
{
    unchecked lacking = {.preset = topics[id].preset};
    for (size_t at = 0; diagnosis_rules[at].id != NULL; at++) {
        if ((found->undecided & BIT(at)) == 0 || diagnosis_rules[at].topic != id)
            continue;
        /* The usual case is that all of the GPU's rules but one could be judged. */
        lacking.topic = id == TOPIC_GPU && lacking.rules == 0 ? diagnosis_rules[at].title : topics[id].title;
        lacking.rules |= BIT(at);
    }
    if (lacking.rules == 0)
        return;
    word_remedy(&topics[id], session, lacking.hint, sizeof lacking.hint);
    if (id == TOPIC_GPU && found->limit_in_doubt)
        snprintf(lacking.hint, sizeof lacking.hint,
                 "its load is estimated at %.0f%%, but that estimate also reads high on a GPU that is "
                 "partly idle",
                 found->figures[GPU_BUSY].value);
    self->missing[self->missing_count++] = lacking;
}

static bool add_timeline(diagnosis_result *self, examination *exam, int points)
{
    int64_t most = (self->range.to_ns - self->range.from_ns) / SHORTEST_STEP_NS;
    int64_t steps = points <= 0 ? USUAL_STEPS : points < MAX_STEPS ? points : MAX_STEPS;
    steps = most < 1 ? 1 : steps < most ? steps : most;
    diagnosed_stretch *last = NULL;
    for (int64_t step = 0; step < steps; step++) {
        time_range window = range_part(self->range, (size_t)step, (size_t)steps);
        outcome examined;
        examine(exam, window, &examined);
        conclusion found = conclude(&examined);
        if (last == NULL || found.holding != last->found.holding ||
            strcmp(found.title, last->found.title) != 0) {
            if ((last = ARRAY_ADD(self->timeline, self->stretch_count)) == NULL)
                return false;
            *last = (diagnosed_stretch){window, found};
        }
        last->range.to_ns = window.to_ns;
    }
    return true;
}

static bool add_outcome(diagnosis_result *self, const outcome *found, const cJSON *session)
{
    self->found = conclude(found);
    if (found->own_cap > 0)
        diagnosis_settings_take_own_cap(&self->used, found->own_cap);
    for (size_t at = 0; diagnosis_rules[at].id != NULL; at++)
        if ((found->holding & BIT(at)) != 0 && !add_finding(self, &diagnosis_rules[at], found))
            return false;
    for (size_t id = FIRST_PER_FRAME; id < FIGURES; id++)
        if (!isnan(found->figures[id].value))
            self->per_frame[self->per_frame_count++] = evidence_of(&found->figures[id], "");
    for (topic_id id = TOPIC_NONE + 1; id < TOPICS; id++)
        add_missing(self, id, found, session);
    return true;
}

static bool work_out(diagnosis_result *self, reader *source, const cJSON *session, const session_query *query,
                     const char *typed, problem *why)
{
    self->session = query->id;
    self->simulated = reader_session(source)->simulated;
    self->lost = reader_loss(source);
    if (!diagnosis_settings_read(typed, condition_number(session, "display_hz"), &self->used, why) ||
        !reader_range(source, query->from_ms, query->to_ms, &self->range, why) ||
        !slow_frames_read(&self->slow, source, self->range, why))
        return false;
    examination *exam = examination_open(source, session, &self->used, &self->slow, why);
    if (exam == NULL)
        return false;
    outcome found;
    examine(exam, self->range, &found);
    if (found.limiting != NULL && found.limiting->figure == THREAD_BUSY)
        self->hot = hot_thread_of(source, self->range);
    bool complete = add_outcome(self, &found, session) && add_timeline(self, exam, query->points);
    examination_close(exam);
    return complete ? reader_succeeded(source, why) : refuse_memory(why);
}

diagnosis_result *diagnose(store *sessions, const session_query *query, const char *typed_thresholds,
                           problem *why)
{
    diagnosis_result *self = calloc(1, sizeof *self);
    reader *source = self != NULL || refuse_memory(why) ? reader_open(sessions, query->id, why) : NULL;
    cJSON *session = source != NULL ? reader_describe(source, why) : NULL;
    bool done = session != NULL && work_out(self, source, session, query, typed_thresholds, why);
    cJSON_Delete(session);
    reader_close(source);
    if (done)
        return self;
    diagnosis_free(self);
    return NULL;
}

void diagnosis_free(diagnosis_result *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; at < self->finding_count; at++)
        free(self->findings[at].figures);
    slow_frames_free(&self->slow);
    free(self->timeline);
    free(self);
}

double diagnosis_share(const diagnosis_result *self, limit_id limit)
{
    int64_t limited_ns = 0;
    for (const diagnosed_stretch *one = self->timeline; one < self->timeline + self->stretch_count; one++)
        limited_ns += one->found.limit == limit ? one->range.to_ns - one->range.from_ns : 0;
    return (double)limited_ns / (double)(self->range.to_ns - self->range.from_ns);
}
