#include "measure/machine.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hwscope/sim.h"
#include "support/series_json.h"

struct machine {
    hws_os native;
    hws_sim *sim;
    hws_context *context;
    char *sysroot;
};

bool runs_on_android(void)
{
    hws_os native = hws_os_native();
    return hws_find_android(&native) == HWS_ANDROID_SYSTEM;
}

const hws_os *machine_os(const machine *host)
{
    return host->sim != NULL ? hws_sim_os(host->sim) : &host->native;
}

static hws_status open_context(machine *host, const machine_options *options, hws_error *error)
{
    host->native = hws_os_native();
    host->native.sysroot = host->sysroot;
    hws_status status = HWS_OK;
    if (options->listed_gpu != NULL) {
        /* Listing cannot fail, so the simulator is asked whether there is such a product. */
        hws_sim *product = NULL;
        status = hws_sim_open(&host->native, options->listed_gpu, &product, error);
        hws_sim_close(product);
    }
    if (status == HWS_OK && options->simulated_gpu != NULL)
        status = hws_sim_open(&host->native, options->simulated_gpu, &host->sim, error);
    char program[PATH_MAX];
    hws_context_options given = {.size = sizeof given,
                                 .os = machine_os(host),
                                 .listed_gpu = options->listed_gpu,
                                 .program = realpath("/proc/self/exe", program)};
    return status == HWS_OK ? hws_context_open(&given, &host->context, error) : status;
}

machine *machine_open(const machine_options *options, problem *why)
{
    if (options->sysroot != NULL && access(options->sysroot, X_OK) != 0) {
        problem_set(why, PROBLEM_INVALID, "name the folder that holds the dump's proc and sys",
                    "cannot use the sysroot %s: %s", options->sysroot, strerror(errno));
        return NULL;
    }
    machine *host = calloc(1, sizeof *host);
    hws_error error = {0};
    if (host == NULL || (options->sysroot != NULL && (host->sysroot = strdup(options->sysroot)) == NULL))
        (void)refuse_memory(why);
    else if (open_context(host, options, &error) != HWS_OK)
        problem_set_from_sampler(why, &error);
    else
        return host;
    machine_close(host);
    return NULL;
}

void machine_close(machine *host)
{
    if (host == NULL)
        return;
    hws_context_close(host->context);
    hws_sim_close(host->sim);
    free(host->sysroot);
    free(host);
}

const hws_context *machine_context(const machine *host)
{
    return host->context;
}

bool machine_is_simulated(const machine *host)
{
    return host->sim != NULL;
}

void machine_keep_off_big_cores(const machine *host)
{
    hws_topology topology;
    cpu_set_t allowed;
    if (host->sysroot != NULL || hws_topology_read(host->context, &topology, NULL) != HWS_OK ||
        topology.cluster_count < 2 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (unsigned cpu = 0; cpu < topology.cpu_count; cpu++)
        if (topology.cluster_of[cpu] != 0)
            CPU_CLR(cpu, &allowed);
    /* Refused, and so left as it is, when no little core is allowed. */
    sched_setaffinity(0, sizeof allowed, &allowed);
}

static cJSON *fact_value(const hws_fact *fact)
{
    cJSON *holder = cJSON_CreateArray();
    if (fact->type == HWS_FACT_INTEGER)
        json_add_integer(holder, NULL, fact->integer);
    else if (fact->type == HWS_FACT_FLAG)
        json_add_flag(holder, NULL, fact->integer != 0);
    else if (fact->type == HWS_FACT_LIST)
        json_add_array(holder, NULL);
    else
        json_add_text(holder, NULL, fact->type == HWS_FACT_TEXT ? fact->text : NULL);
    cJSON *value = cJSON_DetachItemFromArray(holder, 0);
    cJSON_Delete(holder);
    return value;
}

/* The first source to know a fact has the say. */
static void add_fact(void *root, const hws_fact *fact)
{
    cJSON *node = root;
    for (const char *rest = fact->path; node != NULL && *rest != '\0';) {
        char key[128];
        int length = (int)strcspn(rest, "/");
        snprintf(key, sizeof key, "%.*s", length, rest);
        rest += length + (rest[length] == '/');
        bool in_list = cJSON_IsArray(node);
        cJSON *child = in_list ? cJSON_GetArrayItem(node, (int)strtol(key, NULL, 10)) : json_get(node, key);
        if (!in_list && cJSON_IsNull(child)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(node, child));
            child = NULL;
        }
        if (child == NULL) {
            bool holds_list = isdigit((unsigned char)*rest);
            child = *rest == '\0' ? fact_value(fact)
                    : holds_list  ? cJSON_CreateArray()
                                  : cJSON_CreateObject();
            child = json_add(node, in_list ? NULL : key, child);
        }
        node = child;
    }
}

static cJSON *describe(const machine *host, hws_topic topic, const hws_target *target, const char *list)
{
    cJSON *document = cJSON_CreateObject();
    hws_describe(host->context, topic, target, add_fact, document);
    add_fact(document, &(hws_fact){.path = list, .type = HWS_FACT_LIST});
    return document;
}

cJSON *machine_device(const machine *host, const hws_target *target)
{
    cJSON *device = describe(host, HWS_TOPIC_DEVICE, target, "gpus");
    json_add_flag(device, "simulated", machine_is_simulated(host));
    json_add_text(device, "hwscope_version", HWSCOPE_VERSION);
    return device;
}

cJSON *machine_apps(const machine *host)
{
    return describe(host, HWS_TOPIC_APPS, NULL, "apps");
}

static void add_counter(void *counters, const hws_counter *counter)
{
    cJSON *entry = json_add_object(counters, NULL);
    json_add_text(entry, "name", counter->name);
    json_add_text(entry, "kind", kind_name(counter->kind));
    json_add_text(entry, "unit", counter->unit != NULL ? counter->unit : "");
    json_add_optional_text(entry, "group", counter->group);
    json_add_optional_text(entry, "description", counter->description);
    json_add_optional_text(entry, "formula", counter->formula);
    json_add_flag(entry, "available", counter->status == HWS_OK);
    json_add_optional_text(entry, "reason", counter->reason);
    json_add_optional_text(entry, "remedy", counter->remedy);
    json_add_counter_traits(entry, counter);
    json_add_integer(entry, "id", hws_counter_id(counter->name));
    cJSON *presets = json_add_array(entry, "presets");
    char words[1024];
    snprintf(words, sizeof words, "%s", counter->presets != NULL ? counter->presets : "");
    char *rest;
    for (char *word = strtok_r(words, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest))
        json_add_text(presets, NULL, word);
    for (size_t at = 0; at < counter->attribute_count; at++) {
        text digits = {0};
        text_printf(&digits, "%llu", (unsigned long long)counter->attributes[at].value);
        json_add_raw(entry, counter->attributes[at].name, &digits);
    }
}

static void add_preset(void *presets, const hws_preset *preset)
{
    cJSON *entry = json_add_object(presets, NULL);
    json_add_text(entry, "name", preset->name);
    json_add_optional_text(entry, "description", preset->description);
}

static bool add_named(const machine *host, const hws_target *target, const char *names, cJSON *counters,
                      problem *why)
{
    char name[2 * HWS_NAME_SIZE];
    while (hws_next_list_item(&names, name, sizeof name) > 0) {
        hws_error error = {0};
        if (hws_find_counters(host->context, target, name, add_counter, counters, &error) != HWS_OK)
            return refuse_sampler(why, &error);
        if (cJSON_GetArraySize(counters) > HWS_MAX_COUNTERS)
            return refuse(why, PROBLEM_TOO_LARGE, "leave the names out to list them all",
                          "the names stand for more than %d counters", HWS_MAX_COUNTERS);
    }
    return true;
}

cJSON *machine_counters(const machine *host, const hws_target *target, const char *names, problem *why)
{
    cJSON *document = cJSON_CreateObject();
    cJSON *counters = json_add_array(document, "counters");
    hws_list_presets(add_preset, json_add_array(document, "presets"));
    json_add_flag(document, "simulated", machine_is_simulated(host));
    if (names == NULL)
        hws_list_counters(host->context, target, add_counter, counters);
    if (counters == NULL ? refuse_memory(why)
                         : names == NULL || add_named(host, target, names, counters, why))
        return document;
    cJSON_Delete(document);
    return NULL;
}
