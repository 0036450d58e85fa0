#include "cpu/sysfs_events.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/catalog/names.h"
#include "os/files.h"

typedef char entry_name[HWS_EVENT_NAME_SIZE];

typedef struct {
    const char *wanted;
    char *found;
} entry_search;

static bool keep_if_wanted(void *arg, const char *name)
{
    const entry_search *search = arg;
    if (hws_names_equal(name, search->wanted))
        snprintf(search->found, sizeof(entry_name), "%s", name);
    return search->found[0] == '\0';
}

/* The kernel's spelling of a name in FOLDER/INNER/LAST. Only what this finds goes into a path. */
static bool find_entry(const hws_os *os, const char *folder, const char *inner, const char *last,
                       const char *wanted, entry_name found)
{
    char path[HWS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s/%s", folder, inner, last);
    found[0] = '\0';
    os->list_directory(os, path, keep_if_wanted, &(entry_search){wanted, found});
    return found[0] != '\0';
}

/* Beside each event lie files such as NAME.scale. */
static bool is_event_file(const char *name)
{
    return strchr(name, '.') == NULL;
}

static bool find_event(const hws_os *os, const char *pmu, const char *wanted, entry_name found)
{
    return is_event_file(wanted) && find_entry(os, HWS_PMU_FOLDER, pmu, "events", wanted, found);
}

static int core_pmu_named(const hws_cores *cores, const char *name)
{
    for (unsigned index = 0; index < cores->pmu_count; index++)
        if (strcmp(cores->pmus[index].name, name) == 0)
            return (int)index;
    return -1;
}

/* Spreads a value over the bits that a format such as "config1:0-7,32-35" names. False if it does not fit. */
static bool place_bits(const char *format, uint64_t value, uint64_t config[3])
{
    const char *colon = strchr(format, ':');
    if (strncmp(format, "config", 6) != 0 || colon == NULL || (format[6] != ':' && atoi(format + 6) > 2))
        return false;
    uint64_t *field = &config[format[6] == '1' ? 1 : format[6] == '2' ? 2 : 0];
    bool bits[64] = {false};
    hws_parse_cpu_list(colon + 1, bits, 64);
    for (unsigned bit = 0; bit < 64; bit++) {
        if (bits[bit]) {
            *field = (*field & ~(UINT64_C(1) << bit)) | (value & 1) << bit;
            value >>= 1;
        }
    }
    return value == 0;
}

static bool find_format(const hws_os *os, const char *pmu, const char *term, char format[64])
{
    entry_name found;
    if (find_entry(os, HWS_PMU_FOLDER, pmu, "format", term, found))
        return hws_read_text(os, format, 64, HWS_PMU_FOLDER "/%s/format/%s", pmu, found) > 0;
    snprintf(format, 64, "%s:0-63", term);
    return strcmp(term, "config") == 0 || strcmp(term, "config1") == 0 || strcmp(term, "config2") == 0;
}

static hws_status apply_term(const hws_os *os, const char *pmu, const char *term, const char *text,
                             hws_perf_event *event, hws_error *error)
{
    char format[64];
    if (!find_format(os, pmu, term, format)) {
        hws_set_error(error, HWS_ERR_INVALID, 0, "%s has no event or term called \"%s\"", pmu, term);
        hws_set_remedy(error, "`ls " HWS_PMU_FOLDER "/%s/events " HWS_PMU_FOLDER "/%s/format` shows them",
                       pmu, pmu);
        return HWS_ERR_INVALID;
    }
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0 ||
        !place_bits(format, value, event->config))
        return hws_fail(error, HWS_ERR_INVALID, "%s needs a number that fits in %s, not \"%s\"", term, format,
                        text);
    return HWS_OK;
}

/* Cuts the next "term" or "term=value" off a list. */
static char *next_term(char **list, const char **value)
{
    char *term = strsep(list, ",");
    char *equals = term != NULL ? strchr(term, '=') : NULL;
    *value = equals != NULL ? equals + 1 : NULL;
    if (equals != NULL)
        *equals = '\0';
    return term;
}

/* strtod() would follow the host program's locale. */
static double parse_scale(const char *text)
{
    double value = 0;
    long exponent = 0;
    for (bool after_point = false; isdigit((unsigned char)*text) || *text == '.'; text++) {
        after_point |= *text == '.';
        value = *text == '.' ? value : value * 10 + (*text - '0');
        exponent -= after_point && *text != '.';
    }
    exponent += *text == 'e' || *text == 'E' ? strtol(text + 1, NULL, 10) % 100 : 0;
    for (; exponent != 0; exponent += exponent < 0 ? 1 : -1)
        value = exponent < 0 ? value / 10 : value * 10;
    return value;
}

/* `given` is what the user wrote, which must fill in each "term=?" of the listed event. */
static hws_status apply_listed(const hws_os *os, const char *pmu, const char *name, const char *given,
                               hws_perf_event *event, hws_error *error)
{
    char text[256];
    if (hws_read_text(os, text, sizeof text, HWS_PMU_FOLDER "/%s/events/%s.scale", pmu, name) > 0)
        event->scale = parse_scale(text);
    hws_read_text(os, event->unit, sizeof event->unit, HWS_PMU_FOLDER "/%s/events/%s.unit", pmu, name);
    if (strcmp(event->unit, "Joules") == 0)
        snprintf(event->unit, sizeof event->unit, "J");
    hws_read_text(os, text, sizeof text, HWS_PMU_FOLDER "/%s/events/%s", pmu, name);

    hws_status status = HWS_OK;
    char *list = text;
    const char *value;
    for (const char *term; status == HWS_OK && (term = next_term(&list, &value)) != NULL;) {
        entry_name assignment;
        snprintf(assignment, sizeof assignment, "%s=", term);
        if (value == NULL || *value != '?')
            status = apply_term(os, pmu, term, value != NULL ? value : "1", event, error);
        else if (strstr(given, assignment) == NULL)
            status = hws_fail(error, HWS_ERR_INVALID, "it needs a value, as in %s/%s,%s=1/", pmu, name, term);
    }
    return status;
}

static hws_status apply_terms(const hws_os *os, const char *pmu, const char *terms, hws_perf_event *event,
                              hws_error *error)
{
    entry_name text;
    snprintf(text, sizeof text, "%s", terms);
    hws_status status = HWS_OK;
    char *list = text;
    const char *value;
    for (const char *term; status == HWS_OK && (term = next_term(&list, &value)) != NULL;) {
        entry_name listed;
        if (value == NULL && find_event(os, pmu, term, listed))
            status = apply_listed(os, pmu, listed, terms, event, error);
        else
            status = apply_term(os, pmu, term, value != NULL ? value : "1", event, error);
    }
    return status;
}

hws_status hws_parse_pmu_event(hws_cores *cores, const char *typed_pmu, const char *terms,
                               hws_perf_event *event, hws_error *error)
{
    const hws_os *os = cores->os;
    entry_name pmu;
    int64_t type;
    if (!find_entry(os, HWS_PMU_FOLDER, "", "", typed_pmu, pmu) ||
        hws_read_integer(os, &type, HWS_PMU_FOLDER "/%s/type", pmu) != 0) {
        hws_set_error(error, HWS_ERR_UNKNOWN_COUNTER, 0, "there is no PMU called %s", typed_pmu);
        return HWS_ERR_UNKNOWN_COUNTER;
    }
    snprintf(event->name, sizeof event->name, "cpu.%s/%s/", pmu, terms);
    event->type = (uint32_t)type;
    int core = core_pmu_named(cores, pmu);
    if (core >= 0) {
        event->by = HWS_BY_CORE;
        event->pmus = 1U << core;
    } else if (hws_read_text(os, event->cpumask, sizeof event->cpumask, HWS_PMU_FOLDER "/%s/cpumask", pmu) >
               0) {
        event->by = HWS_BY_UNCORE;
    } else {
        event->by =
            type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT ? HWS_BY_KERNEL : HWS_BY_FREE_COUNTER;
    }
    return apply_terms(os, pmu, terms, event, error);
}

static hws_status parse_core_event(hws_cores *cores, const char *name, hws_perf_event *event,
                                   hws_error *error)
{
    for (unsigned index = 0; index < cores->pmu_count; index++) {
        entry_name listed;
        if (!find_event(cores->os, cores->pmus[index].name, name, listed))
            continue;
        hws_perf_event here = {0};
        hws_status status = hws_parse_pmu_event(cores, cores->pmus[index].name, listed, &here, error);
        if (event->pmus == 0) {
            *event = here;
            snprintf(event->name, sizeof event->name, "cpu.%s", listed);
        }
        if (status != HWS_OK)
            return status;
        if (memcmp(here.config, event->config, sizeof here.config) == 0)
            event->pmus |= here.pmus;
    }
    return event->pmus != 0 ? HWS_OK : HWS_ERR_UNKNOWN_COUNTER;
}

typedef struct {
    const hws_os *os;
    const char *wanted;
    entry_name pmu;
    entry_name listed;
    unsigned count;
} owner_search;

static bool note_owner(void *arg, const char *pmu)
{
    owner_search *search = arg;
    entry_name listed;
    if (find_event(search->os, pmu, search->wanted, listed) && search->count++ == 0) {
        snprintf(search->pmu, sizeof search->pmu, "%s", pmu);
        memcpy(search->listed, listed, sizeof listed);
    }
    return true;
}

hws_status hws_parse_listed_event(hws_cores *cores, const char *name, hws_perf_event *event, hws_error *error)
{
    hws_status status = parse_core_event(cores, name, event, error);
    if (status != HWS_ERR_UNKNOWN_COUNTER)
        return status;
    owner_search search = {.os = cores->os, .wanted = name};
    cores->os->list_directory(cores->os, HWS_PMU_FOLDER, note_owner, &search);
    if (search.count == 0)
        return HWS_ERR_UNKNOWN_COUNTER;
    status = hws_parse_pmu_event(cores, search.pmu, search.listed, event, error);
    if (search.count == 1)
        return status;
    snprintf(event->name, sizeof event->name, "cpu.%s", search.listed);
    hws_set_error(error, HWS_ERR_INVALID, 0, "%u PMUs have an event of that name", search.count);
    hws_set_remedy(error, "name one, as in %s/%s/", search.pmu, search.listed);
    return HWS_ERR_INVALID;
}

hws_status hws_parse_tracepoint(const hws_os *os, const char *system, const char *name, hws_perf_event *event,
                                hws_error *error)
{
    static const char *const folders[] = {"/sys/kernel/tracing/events", "/sys/kernel/debug/tracing/events"};
    snprintf(event->name, sizeof event->name, "cpu.%s:%s", system, name);
    event->type = PERF_TYPE_TRACEPOINT;
    event->only_in_kernel = !hws_names_equal(system, "syscalls");
    for (size_t at = 0; at < HWS_LENGTH(folders); at++) {
        entry_name folder;
        entry_name point;
        if (!find_entry(os, folders[at], "", "", "header_page", folder))
            continue;
        if (!find_entry(os, folders[at], "", "", system, folder) ||
            !find_entry(os, folders[at], folder, "", name, point))
            return HWS_ERR_UNKNOWN_COUNTER;
        int64_t id;
        if (hws_read_integer(os, &id, "%s/%s/%s/id", folders[at], folder, point) != 0)
            break;
        snprintf(event->name, sizeof event->name, "cpu.%s:%s", folder, point);
        event->config[0] = (uint64_t)id;
        return HWS_OK;
    }
    hws_set_error(error, HWS_ERR_DENIED, 0, "the tracepoints in /sys/kernel/tracing cannot be read");
    hws_set_remedy(error,
                   "run as root, after `sudo mount -t tracefs none /sys/kernel/tracing` if it is empty");
    return HWS_ERR_DENIED;
}

typedef struct {
    hws_cores *cores;
    hws_event_name_visitor visit;
    void *arg;
    const char *pmu;
} listing;

static bool list_event(void *arg, const char *name)
{
    const listing *l = arg;
    int core = core_pmu_named(l->cores, l->pmu);
    entry_name spelt;
    for (int earlier = 0; earlier < core; earlier++)
        if (find_event(l->cores->os, l->cores->pmus[earlier].name, name, spelt))
            return true;
    snprintf(spelt, sizeof spelt, "%s/%s/", l->pmu, name);
    if (is_event_file(name))
        l->visit(l->arg, core >= 0 ? name : spelt, NULL);
    return true;
}

static bool list_pmu(void *arg, const char *pmu)
{
    listing *l = arg;
    char folder[HWS_PATH_SIZE];
    snprintf(folder, sizeof folder, HWS_PMU_FOLDER "/%s/events", pmu);
    l->pmu = pmu;
    l->cores->os->list_directory(l->cores->os, folder, list_event, l);
    return true;
}

void hws_visit_listed_events(hws_cores *cores, hws_event_name_visitor visit, void *arg)
{
    cores->os->list_directory(cores->os, HWS_PMU_FOLDER, list_pmu, &(listing){cores, visit, arg});
}
