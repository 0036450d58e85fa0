/* The diagnosis's JSON. */
#include "diagnosis/diagnosis.h"

#include <math.h>
#include <strings.h>

#include "diagnosis/examination.h"
#include "diagnosis/settings.h"
#include "session/circumstances.h"
#include "support/clock.h"

enum { USUAL_STEPS = 120, MAX_STEPS = 1000 };

/* Any shorter, and one late frame would colour the band. */
#define SHORTEST_STEP_NS (250 * NS_PER_MS)

static bool is_known(const outcome *found)
{
    return found->figures[GPU_BUSY].measured || found->figures[THREAD_BUSY].measured ||
           found->figures[CPU_BUSY].measured;
}

static void add_limit(cJSON *object, const outcome *found)
{
    static const char *const names[] = {[FRAME_CAP] = "frame_cap", [GPU_LIMIT] = "gpu", [CPU_LIMIT] = "cpu"};
    const diagnosis_rule *limiting = found->limiting;
    if (limiting == NULL) {
        json_add_text(object, "limit", is_known(found) ? "none" : "unknown");
        json_add_text(object, "title",
                      is_known(found) ? "Nothing measured is saturated" : "No load was measured");
        return;
    }
    text title = {0};
    text_printf(&title, "%s%s", limiting->title,
                found->figures[limiting->figure].estimated ? " (estimated)" : "");
    for (size_t at = 0, details = 0; limiting->limit == GPU_LIMIT && diagnosis_rules[at].id != NULL; at++)
        if ((found->holding & BIT(at)) != 0 && diagnosis_rules[at].detail != NULL)
            text_printf(&title, "%s%s", details++ == 0 ? ": " : ", ", diagnosis_rules[at].detail);
    json_add_text(object, "limit", names[limiting->limit]);
    json_add_text(object, "title", text_string(&title));
    text_finish(&title);
}

static cJSON *add_figure(cJSON *list, const figure *shown, const char *suffix)
{
    char label[160];
    snprintf(label, sizeof label, "%s%s%s", shown->origin->label, suffix,
             shown->estimated ? " (estimated)" : "");
    cJSON *entry = json_add_object(list, NULL);
    json_add_text(entry, "label", label);
    json_add_text(entry, "series", shown->series);
    json_add_number(entry, "value", shown->value);
    json_add_text(entry, "unit", shown->origin->unit);
    return entry;
}

static void add_test(cJSON *evidence, const char *sign, double value, const char *setting)
{
    json_add_text(evidence, "test", sign);
    json_add_number(evidence, "threshold", value);
    json_add_text(evidence, "setting", setting);
}

static void add_finding(cJSON *list, const diagnosis_rule *rule, const outcome *found,
                        const diagnosis_settings *used)
{
    static const char *const signs[] = {[ABOVE] = ">", [AT_LEAST] = ">=", [BELOW] = "<", [AT_MOST] = "<="};
    cJSON *finding = json_add_object(list, NULL);
    json_add_text(finding, "id", rule->id);
    json_add_text(finding, "title", rule->title);
    cJSON *evidence = json_add_array(finding, "evidence");
    const figure *tested = &found->figures[rule->figure];
    bool is_peak = rule->figure == BUSIEST_QUEUE || rule->figure == BUSIEST_UNIT;
    add_test(add_figure(evidence, tested, is_peak ? ", the busiest" : ""), signs[rule->test],
             used->value[rule->threshold], thresholds[rule->threshold].name);
    for (size_t id = 0; id < FIGURES; id++) {
        const figure *context = &found->figures[id];
        if ((rule->context & BIT(id)) != 0 && !isnan(context->value) && context->origin != tested->origin)
            add_test(add_figure(evidence, context, id >= FIRST_PER_FRAME ? " per frame" : ""), NULL, NAN,
                     NULL);
    }
    json_add_text(finding, "origin", threshold_origin(used, rule->threshold));
    json_add_text(finding, "advice", rule->advice);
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
static void word_remedy(const topic *lacking, const cJSON *session, text *out)
{
    const cJSON *source =
        find_by_name(json_get(json_get(session, "device"), "sources"), "name", lacking->source);
    if (source != NULL && !json_flag(source, "available")) {
        text_printf(out, "the preset %s could not be had on this device: %s", lacking->preset,
                    json_text(source, "reason", ""));
    } else if (*lacking->also == '\0' && find_by_name(json_get(json_get(session, "settings"), "counters"),
                                                      NULL, lacking->preset) != NULL) {
        text_printf(out, "the preset %s was recorded, but these gave no values here", lacking->preset);
    } else {
        text_printf(out, "record the preset %s: `hwscope record -e overview,%s%s`", lacking->preset,
                    lacking->preset, lacking->also);
    }
}

static void add_missing(cJSON *list, const outcome *found, const cJSON *session)
{
    for (topic_id id = TOPIC_NONE + 1; id < TOPICS; id++) {
        cJSON *rules = cJSON_CreateArray();
        const char *title = NULL;
        for (size_t at = 0; diagnosis_rules[at].id != NULL; at++) {
            if ((found->undecided & BIT(at)) == 0 || diagnosis_rules[at].topic != id)
                continue;
            json_add_text(rules, NULL, diagnosis_rules[at].id);
            /* The usual case is that all of the GPU's rules but one could be judged. */
            title = id == TOPIC_GPU && title == NULL ? diagnosis_rules[at].title : topics[id].title;
        }
        if (title == NULL) {
            cJSON_Delete(rules);
            continue;
        }
        text hint = {0};
        word_remedy(&topics[id], session, &hint);
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "topic", title);
        json_add_text(entry, "preset", topics[id].preset);
        json_add_text(entry, "hint", text_string(&hint));
        json_add(entry, "rules", rules);
        text_finish(&hint);
    }
}

static void add_stretch(cJSON *timeline, time_range range, const outcome *found)
{
    cJSON *stretch = json_add_object(timeline, NULL);
    json_add_milliseconds(stretch, "from", range.from_ns);
    json_add_milliseconds(stretch, "to", range.to_ns);
    add_limit(stretch, found);
    cJSON *findings = json_add_array(stretch, "findings");
    for (size_t at = 0; diagnosis_rules[at].id != NULL; at++)
        if ((found->holding & BIT(at)) != 0)
            json_add_text(findings, NULL, diagnosis_rules[at].id);
}

/* Neighbouring steps with the same findings are joined. */
static void add_timeline(cJSON *timeline, examination *exam, time_range range, int points)
{
    int64_t most = (range.to_ns - range.from_ns) / SHORTEST_STEP_NS;
    int64_t steps = points <= 0 ? USUAL_STEPS : points < MAX_STEPS ? points : MAX_STEPS;
    steps = most < 1 ? 1 : steps < most ? steps : most;
    outcome current = {0};
    time_range stretch = {range.from_ns, range.from_ns};
    for (int64_t step = 0; step < steps; step++) {
        time_range window = range_part(range, (size_t)step, (size_t)steps);
        outcome found;
        examine(exam, window, &found);
        if (step > 0 && (found.holding != current.holding || is_known(&found) != is_known(&current))) {
            add_stretch(timeline, stretch, &current);
            stretch.from_ns = window.from_ns;
        }
        stretch.to_ns = window.to_ns;
        current = found;
    }
    add_stretch(timeline, stretch, &current);
}

static void add_outcome(cJSON *document, const outcome *found, const cJSON *session,
                        const diagnosis_settings *used)
{
    add_limit(document, found);
    cJSON *findings = json_add_array(document, "findings");
    for (size_t at = 0; diagnosis_rules[at].id != NULL; at++)
        if ((found->holding & BIT(at)) != 0)
            add_finding(findings, &diagnosis_rules[at], found, used);
    cJSON *per_frame = json_add_array(document, "per_frame");
    for (size_t id = FIRST_PER_FRAME; id < FIGURES; id++)
        if (!isnan(found->figures[id].value))
            add_figure(per_frame, &found->figures[id], "");
    add_missing(json_add_array(document, "missing"), found, session);
}

static cJSON *diagnose(reader *source, const cJSON *session, const session_query *query, const char *typed,
                       problem *why)
{
    const cJSON *gpu = cJSON_GetArrayItem(json_get(json_get(session, "device"), "gpus"), 0);
    diagnosis_settings used;
    time_range range;
    if (!diagnosis_settings_read(typed, condition_number(session, "display_hz"), &used, why) ||
        !reader_range(source, query->from_ms, query->to_ms, &range, why))
        return NULL;
    examination *exam = examination_open(source, used.value, json_number(gpu, "max_hz"), why);
    if (exam == NULL)
        return NULL;
    cJSON *document = cJSON_CreateObject();
    json_add_integer(document, "session", query->id);
    json_add_flag(document, "simulated", reader_session(source)->simulated);
    json_add_milliseconds(document, "from", range.from_ns);
    json_add_milliseconds(document, "to", range.to_ns);
    outcome found;
    examine(exam, range, &found);
    add_outcome(document, &found, session, &used);
    add_timeline(json_add_array(document, "timeline"), exam, range, query->points);
    add_thresholds(&used, json_add_array(document, "thresholds"));
    examination_close(exam);
    if (document != NULL ? reader_succeeded(source, why) : refuse_memory(why))
        return document;
    cJSON_Delete(document);
    return NULL;
}

cJSON *diagnose_session(store *sessions, const session_query *query, const char *typed_thresholds,
                        problem *why)
{
    reader *source = reader_open(sessions, query->id, why);
    cJSON *session = source != NULL ? reader_describe(source, why) : NULL;
    cJSON *document = session != NULL ? diagnose(source, session, query, typed_thresholds, why) : NULL;
    cJSON_Delete(session);
    reader_close(source);
    return document;
}
