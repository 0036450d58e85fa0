#include "diagnosis/json.h"

#include <math.h>

#include "diagnosis/diagnosis.h"

static void add_conclusion(cJSON *object, time_range range, const conclusion *found)
{
    static const char *const limits[] = {
        [NO_LIMIT] = "none", [FRAME_CAP] = "frame_cap",   [GPU_LIMIT] = "gpu",
        [CPU_LIMIT] = "cpu", [WAITING_LIMIT] = "waiting", [UNKNOWN_LIMIT] = "unknown"};
    json_add_milliseconds(object, "from", range.from_ns);
    json_add_milliseconds(object, "to", range.to_ns);
    json_add_text(object, "limit", limits[found->limit]);
    json_add_text(object, "title", found->title);
}

static void add_rule_ids(cJSON *list, uint64_t rules)
{
    for (size_t at = 0; diagnosis_rules[at].id != NULL; at++)
        if ((rules & BIT(at)) != 0)
            json_add_text(list, NULL, diagnosis_rules[at].id);
}

static cJSON *add_evidence(cJSON *list, const evidence *shown)
{
    cJSON *entry = json_add_object(list, NULL);
    json_add_text(entry, "label", shown->label);
    json_add_optional_text(entry, "series", shown->series);
    json_add_number(entry, "value", shown->value);
    json_add_text(entry, "unit", shown->unit);
    json_add_flag(entry, "estimated", shown->estimated);
    return entry;
}

static void add_hot_thread(cJSON *object, const hot_thread *hot)
{
    cJSON *thread = json_add_object(object, "thread");
    json_add_integer(thread, "tid", hot->tid);
    json_add_text(thread, "name", hot->name);
    cJSON *list = json_add_array(object, "functions");
    for (const hot_function *one = hot->functions; one < hot->functions + hot->function_count; one++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "name", one->name);
        json_add_text(entry, "module", one->module);
        json_add_number(entry, "percent", one->percent);
    }
}

static void add_finding(cJSON *list, const finding *one, const diagnosis_result *self)
{
    const diagnosis_settings *used = &self->used;
    const diagnosis_rule *rule = one->rule;
    cJSON *object = json_add_object(list, NULL);
    json_add_text(object, "id", rule->id);
    json_add_text(object, "title", rule->title);
    cJSON *figures = json_add_array(object, "evidence");
    for (size_t at = 0; at < one->figure_count; at++) {
        cJSON *entry = add_evidence(figures, &one->figures[at]);
        json_add_text(entry, "test", at == 0 ? test_signs[rule->test] : NULL);
        json_add_number(entry, "threshold", at == 0 ? used->value[rule->threshold] : NAN);
        json_add_text(entry, "setting", at == 0 ? thresholds[rule->threshold].name : NULL);
    }
    json_add_text(object, "origin", used->origin[rule->threshold]);
    json_add_text(object, "advice", rule->advice);
    if (names_functions(self, one))
        add_hot_thread(object, &self->hot);
}

static void add_missing(cJSON *list, const unchecked *lacking)
{
    cJSON *entry = json_add_object(list, NULL);
    json_add_text(entry, "topic", lacking->topic);
    json_add_text(entry, "preset", lacking->preset);
    json_add_text(entry, "hint", lacking->hint);
    add_rule_ids(json_add_array(entry, "rules"), lacking->rules);
}

static void add_causes(cJSON *list, const slow_frames *slow)
{
    for (const slow_cause *one = slow->causes; one < slow->causes + slow->cause_count; one++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "cause", one->cause);
        json_add_integer(entry, "count", (int64_t)one->count);
        json_add_milliseconds(entry, "ms", one->extra_ns);
        json_add_text(entry, "text", one->text);
    }
}

static void add_thresholds(cJSON *list, const diagnosis_settings *used)
{
    for (threshold_id id = 0; id < THRESHOLDS; id++) {
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "name", thresholds[id].name);
        json_add_number(entry, "value", used->value[id]);
        json_add_number(entry, "default", used->standard[id]);
        json_add_text(entry, "unit", thresholds[id].unit);
        json_add_text(entry, "origin", used->origin[id]);
    }
}

static cJSON *diagnosis_json(const diagnosis_result *self)
{
    cJSON *document = cJSON_CreateObject();
    json_add_integer(document, "session", self->session);
    json_add_flag(document, "simulated", self->simulated);
    json_add_loss(document, &self->lost);
    add_conclusion(document, self->range, &self->found);
    cJSON *list = json_add_array(document, "findings");
    for (size_t at = 0; at < self->finding_count; at++)
        add_finding(list, &self->findings[at], self);
    json_add_optional_text(document, "slow_frames", self->slow.summary);
    add_causes(json_add_array(document, "causes"), &self->slow);
    list = json_add_array(document, "per_frame");
    for (size_t at = 0; at < self->per_frame_count; at++)
        add_evidence(list, &self->per_frame[at]);
    list = json_add_array(document, "missing");
    for (size_t at = 0; at < self->missing_count; at++)
        add_missing(list, &self->missing[at]);
    list = json_add_array(document, "timeline");
    for (const diagnosed_stretch *one = self->timeline; one < self->timeline + self->stretch_count; one++) {
        cJSON *stretch = json_add_object(list, NULL);
        add_conclusion(stretch, one->range, &one->found);
        add_rule_ids(json_add_array(stretch, "findings"), one->found.holding);
    }
    add_thresholds(json_add_array(document, "thresholds"), &self->used);
    return document;
}

cJSON *diagnose_as_json(store *sessions, const session_query *query, const char *typed_thresholds,
                        problem *why)
{
    diagnosis_result *result = diagnose(sessions, query, typed_thresholds, why);
    if (result == NULL)
        return NULL;
    cJSON *document = diagnosis_json(result);
    diagnosis_free(result);
    return document != NULL || refuse_memory(why) ? document : NULL;
}
