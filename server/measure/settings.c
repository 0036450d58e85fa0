#include "measure/settings.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool settings_add_counters(settings *wanted, const char *list, problem *why)
{
    if (list[strspn(list, ", \t\r\n")] == '\0')
        return true;
    size_t had = wanted->counters != NULL ? strlen(wanted->counters) : 0;
    size_t size = had + strlen(list) + 2;
    if (size > MAX_COUNTER_LIST_LENGTH)
        return refuse(why, PROBLEM_TOO_LARGE, "use presets, or choose fewer",
                      "the list of counters is longer than %d bytes", MAX_COUNTER_LIST_LENGTH);
    char *grown = realloc(wanted->counters, size);
    if (grown == NULL)
        return refuse_memory(why);
    snprintf(grown + had, size - had, "%s%s", had > 0 ? "," : "", list);
    wanted->counters = grown;
    return true;
}

bool settings_choose_stacks(settings *wanted, int rate, const char *event, problem *why)
{
    wanted->stacks |= wanted->explain || rate != 0 || event != NULL;
    wanted->stack_rate = rate;
    if (event == NULL)
        return true;
    if (wanted->explain)
        return refuse(why, PROBLEM_INVALID, "record twice, once with each",
                      "explanations need stacks by time, and not by an event");
    size_t length = hws_next_list_item(&event, wanted->stack_event, sizeof wanted->stack_event);
    return (length > 0 && length < sizeof wanted->stack_event &&
            hws_next_list_item(&event, (char[2]){0}, 2) == 0) ||
           refuse(why, PROBLEM_INVALID, "name one such as page-faults or cache-misses",
                  "the stacks' event must be one counter");
}

static bool add_pid(settings *wanted, int pid, problem *why)
{
    wanted->target_kind = HWS_TARGET_PROCESS;
    for (size_t at = 0; at < wanted->pid_count; at++)
        if (wanted->pids[at] == pid)
            return true;
    if (wanted->pid_count == MAX_TARGET_PIDS)
        return refuse(why, PROBLEM_TOO_LARGE, "name their parent, their program or their cgroup instead",
                      "there are more than %d process ids", MAX_TARGET_PIDS);
    wanted->pids[wanted->pid_count++] = pid;
    return true;
}

bool settings_add_pids(settings *wanted, const char *list, problem *why)
{
    static const char separators[] = ", \t\r\n";
    const char *item = list + strspn(list, separators);
    do {
        size_t length = strcspn(item, separators);
        char *end;
        long long pid = strtoll(item, &end, 10);
        if (end != item + length || pid < 1 || pid > INT_MAX)
            return refuse(why, PROBLEM_INVALID,
                          "give process ids as `ps -A` shows them, such as 812 or 812,813",
                          "a pid cannot be \"%.*s\"", (int)(length < 80 ? length : 80), item);
        if (!add_pid(wanted, (int)pid, why))
            return false;
        item = end + strspn(end, separators);
    } while (*item != '\0');
    return true;
}

bool settings_check_inherit(const settings *wanted, problem *why)
{
    hws_target_kind kind = wanted->target_kind;
    return !wanted->no_inherit || kind == HWS_TARGET_PROCESS || kind == HWS_TARGET_APP ||
           refuse(why, PROBLEM_INVALID, "choose a pid, an app or a command, or leave it out",
                  "no-inherit leaves out a process's descendants, but the target is not a process");
}

bool settings_name_target(settings *wanted, hws_target_kind kind, const char *name, problem *why)
{
    const char *what = kind == HWS_TARGET_APP ? "app" : "cgroup";
    name += strspn(name, " \t\r\n");
    size_t length = strlen(name);
    while (length > 0 && isspace((unsigned char)name[length - 1]))
        length--;
    if (length == 0 || length >= sizeof wanted->target_name)
        return refuse(why, PROBLEM_INVALID,
                      "name one such as com.example.game or /sys/fs/cgroup/system.slice",
                      "the %s's name must have 1 to %zu bytes", what, sizeof wanted->target_name - 1);
    snprintf(wanted->target_name, sizeof wanted->target_name, "%.*s", (int)length, name);
    wanted->target_kind = kind;
    return true;
}

/* null stands for a member that is left out. */
static const cJSON *given(const cJSON *object, const char *key)
{
    const cJSON *member = json_get(object, key);
    return cJSON_IsNull(member) ? NULL : member;
}

static bool read_counters(settings *out, const cJSON *counters, problem *why)
{
    if (counters == NULL)
        return true;
    bool is_list = cJSON_IsArray(counters);
    for (const cJSON *item = is_list ? counters->child : counters; item != NULL;
         item = is_list ? item->next : NULL) {
        if (!cJSON_IsString(item))
            return refuse(why, PROBLEM_INVALID, "send it as [\"cpu.cycles\", \"gpu.overview\"]",
                          "counters must be a list of names");
        if (!settings_add_counters(out, item->valuestring, why))
            return false;
    }
    return true;
}

static bool read_scaled(const cJSON *request, const char *key, double unit, double least, double most,
                        int64_t *out, problem *why)
{
    if (given(request, key) == NULL)
        return true;
    double value = json_number(request, key);
    if (!(value >= least && value <= most))
        return refuse(why, PROBLEM_INVALID, "send a number in that range, or leave it out",
                      "%s must be a number from %.9g to %.9g", key, least, most);
    *out = llround(value * unit);
    return true;
}

static bool read_flag(const cJSON *request, const char *key, bool *out, problem *why)
{
    *out = json_flag(request, key);
    return given(request, key) == NULL || cJSON_IsBool(given(request, key)) ||
           refuse(why, PROBLEM_INVALID, "send true or false, without quotes", "%s is not true or false", key);
}

static bool read_stacks(settings *out, const cJSON *request, problem *why)
{
    int64_t rate = 0;
    const cJSON *event = given(request, "stack_event");
    if (event != NULL && !cJSON_IsString(event))
        return refuse(why, PROBLEM_INVALID, "send it as \"page-faults\"",
                      "stack_event must be a counter's name");
    return read_flag(request, "stacks", &out->stacks, why) &&
           read_flag(request, "explain", &out->explain, why) &&
           read_scaled(request, "stack_rate", 1, 1, HWS_MAX_STACK_RATE, &rate, why) &&
           settings_choose_stacks(out, (int)rate, event != NULL ? event->valuestring : NULL, why);
}

static bool read_pids(settings *out, const cJSON *pids, problem *why)
{
    if (cJSON_IsString(pids))
        return settings_add_pids(out, pids->valuestring, why);
    bool is_list = cJSON_IsArray(pids);
    const cJSON *item = is_list ? pids->child : pids;
    do {
        double number = item != NULL ? json_number(item, NULL) : NAN;
        if (!(number >= 1 && number <= INT_MAX && number == floor(number)))
            return refuse(why, PROBLEM_INVALID, "send {\"pid\": 812} or {\"pid\": [812, 813]}",
                          "the target's pid is not valid");
        if (!add_pid(out, (int)number, why))
            return false;
    } while (is_list && (item = item->next) != NULL);
    return true;
}

static bool read_target(settings *out, const cJSON *target, problem *why)
{
    static const char hint[] =
        "send one of {\"pid\": 812}, {\"app\": \"NAME\"}, {\"cgroup\": \"PATH\"} and {\"system\": true}";
    if (target == NULL)
        return true;
    if (!json_check_keys(target, (const char *[]){"pid", "app", "cgroup", "system", NULL}, why))
        return refuse(why, why->code, hint, "in target, %s", why->message);
    const cJSON *chosen = NULL;
    for (const cJSON *member = target->child; member != NULL; member = member->next) {
        if (cJSON_IsNull(member) || cJSON_IsFalse(member))
            continue;
        if (chosen != NULL)
            return refuse(why, PROBLEM_INVALID, hint, "there is more than one target");
        chosen = member;
    }
    if (chosen == NULL)
        return true;
    if (strcmp(chosen->string, "pid") == 0)
        return read_pids(out, chosen, why);
    if (strcmp(chosen->string, "system") == 0 && cJSON_IsTrue(chosen)) {
        out->target_kind = HWS_TARGET_SYSTEM;
        return true;
    }
    if (strcmp(chosen->string, "app") == 0 && cJSON_IsString(chosen))
        return settings_name_target(out, HWS_TARGET_APP, chosen->valuestring, why);
    if (strcmp(chosen->string, "cgroup") == 0 && cJSON_IsString(chosen))
        return settings_name_target(out, HWS_TARGET_CGROUP, chosen->valuestring, why);
    return refuse(why, PROBLEM_INVALID, hint, "the target's %s is not valid", chosen->string);
}

bool settings_from_json(settings *out, const cJSON *request, problem *why)
{
    *out = settings_default();
    bool valid = read_counters(out, given(request, "counters"), why) &&
                 read_scaled(request, "interval_ms", 1e6, HWS_MIN_INTERVAL_NS / 1e6,
                             HWS_MAX_INTERVAL_NS / 1e6, &out->interval_ns, why) &&
                 read_scaled(request, "duration_s", 1e9, 0.001, MAX_DURATION_S, &out->duration_ns, why) &&
                 read_flag(request, "per_cpu", &out->per_cpu, why) &&
                 read_flag(request, "per_thread", &out->per_thread, why) && read_stacks(out, request, why) &&
                 read_flag(request, "no_inherit", &out->no_inherit, why) &&
                 read_target(out, given(request, "target"), why) && settings_check_inherit(out, why);
    if (!valid)
        settings_free(out);
    return valid;
}

static void add_pids(cJSON *target, const settings *wanted)
{
    cJSON *list = wanted->pid_count > 1 ? json_add_array(target, "pid") : NULL;
    for (size_t at = 0; at < wanted->pid_count; at++)
        json_add_integer(list != NULL ? list : target, list != NULL ? NULL : "pid", wanted->pids[at]);
}

cJSON *settings_to_json(const settings *wanted)
{
    cJSON *document = cJSON_CreateObject();
    cJSON *counters = json_add_array(document, "counters");
    const char *list = wanted->counters != NULL ? wanted->counters : "overview";
    char item[HWS_NAME_SIZE + HWS_MAX_FORMULA_LENGTH];
    while (hws_next_list_item(&list, item, sizeof item) > 0)
        json_add_text(counters, NULL, item);
    json_add_milliseconds(document, "interval_ms", wanted->interval_ns);
    json_add_flag(document, "per_cpu", wanted->per_cpu);
    json_add_flag(document, "per_thread", wanted->per_thread);
    json_add_flag(document, "no_inherit", wanted->no_inherit);
    json_add_flag(document, "stacks", wanted->stacks);
    json_add_flag(document, "explain", wanted->explain);
    if (wanted->stacks)
        json_add_integer(document, "stack_rate",
                         wanted->stack_rate != 0 ? wanted->stack_rate : HWS_DEFAULT_STACK_RATE);
    if (wanted->stack_event[0] != '\0')
        json_add_text(document, "stack_event", wanted->stack_event);
    cJSON *target = json_add_object(document, "target");
    if (wanted->target_kind == HWS_TARGET_SYSTEM)
        json_add_flag(target, "system", true);
    else if (wanted->target_kind == HWS_TARGET_PROCESS)
        add_pids(target, wanted);
    else if (wanted->target_kind == HWS_TARGET_COMMAND)
        json_add_text(target, "command", wanted->target_name);
    else if (wanted->target_kind != HWS_TARGET_DEFAULT)
        json_add_text(target, wanted->target_kind == HWS_TARGET_APP ? "app" : "cgroup", wanted->target_name);
    return document;
}

bool settings_copy(settings *out, const settings *wanted, problem *why)
{
    *out = *wanted;
    out->counters = NULL;
    return wanted->counters == NULL || settings_add_counters(out, wanted->counters, why);
}

bool settings_equal(const settings *a, const settings *b)
{
    return strcmp(a->counters != NULL ? a->counters : "overview",
                  b->counters != NULL ? b->counters : "overview") == 0 &&
           a->interval_ns == b->interval_ns && a->duration_ns == b->duration_ns && a->per_cpu == b->per_cpu &&
           a->per_thread == b->per_thread && a->target_kind == b->target_kind && a->stacks == b->stacks &&
           a->explain == b->explain && a->stack_rate == b->stack_rate &&
           strcmp(a->stack_event, b->stack_event) == 0 && a->no_inherit == b->no_inherit &&
           a->pid_count == b->pid_count && memcmp(a->pids, b->pids, a->pid_count * sizeof *a->pids) == 0 &&
           strcmp(a->target_name, b->target_name) == 0;
}

void settings_free(settings *wanted)
{
    free(wanted->counters);
    wanted->counters = NULL;
}

hws_target settings_target(const settings *wanted)
{
    return (hws_target){.kind = wanted->target_kind, .pid = wanted->pids[0], .name = wanted->target_name};
}

hws_sampler_options settings_sampler_options(const settings *wanted)
{
    return (hws_sampler_options){
        .size = sizeof(hws_sampler_options),
        .counters = wanted->counters,
        .target = settings_target(wanted),
        .interval_ns = wanted->interval_ns,
        .duration_ns = wanted->duration_ns,
        .per_cpu = wanted->per_cpu,
        .per_thread = wanted->per_thread,
        .pids = wanted->pids,
        .pid_count = wanted->pid_count,
        .no_inherit = wanted->no_inherit,
        .stack_event = wanted->stack_event[0] != '\0' ? wanted->stack_event : NULL,
        .stack_rate = wanted->stack_rate,
        .stacks = wanted->stacks,
        .explain = wanted->explain,
    };
}
