#include "cpu/event.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/catalog/names.h"
#include "cpu/generic_events.h"
#include "cpu/sysfs_events.h"
#include "cpu/topdown.h"
#include "names/arm_events.h"
#include "names/text.h"
#include "os/files.h"

enum { ARM_INST_RETIRED = 0x08, ARM_CPU_CYCLES = 0x11, ARM_PC_WRITE_RETIRED = 0x0c, ARM_BR_RETIRED = 0x21 };

const hws_perf_event hws_dummy_event = {.type = PERF_TYPE_SOFTWARE, .config = {PERF_COUNT_SW_DUMMY}};

static void set_event(hws_perf_event *event, const char *name, uint32_t type, uint64_t config, unsigned pmus)
{
    snprintf(event->name, sizeof event->name, "cpu.%s", name);
    event->by = type == PERF_TYPE_SOFTWARE ? HWS_BY_KERNEL : HWS_BY_CORE;
    event->type = type;
    event->config[0] = config;
    event->pmus = pmus;
}

static const hws_generic_event *generic_named(const char *name)
{
    for (const hws_generic_event *generic = hws_generic_events; generic->name != NULL; generic++)
        if (hws_names_equal(name, generic->name))
            return generic;
    return NULL;
}

/* Before Linux 6.6 a generic event cannot be sent to one of several Arm PMUs, but its Arm code can. */
static bool needs_arm_codes(const hws_cores *cores)
{
    return cores->pmu_count > 1 && cores->pmus[0].is_arm;
}

static void set_generic(hws_cores *cores, const hws_generic_event *generic, hws_perf_event *event)
{
    set_event(event, generic->name, generic->type, generic->config, hws_all_pmus(cores));
    snprintf(event->unit, sizeof event->unit, "%s", generic->unit != NULL ? generic->unit : "");
    event->description = generic->description;
    event->presets = generic->presets;
    event->always_counts =
        generic->type == PERF_TYPE_HARDWARE && generic->config <= PERF_COUNT_HW_INSTRUCTIONS;
    event->only_in_kernel = event->by == HWS_BY_KERNEL && (strstr(generic->name, "switches") != NULL ||
                                                           generic->config == PERF_COUNT_SW_CPU_MIGRATIONS);
    if (event->by != HWS_BY_CORE || !needs_arm_codes(cores))
        return;
    event->arm_code = generic->arm_code;
    if (event->arm_code == ARM_BR_RETIRED && hws_pmus_with_arm_event(cores, ARM_BR_RETIRED) != event->pmus)
        event->arm_code = ARM_PC_WRITE_RETIRED;
    event->pmus = event->arm_code != 0 ? hws_pmus_with_arm_event(cores, event->arm_code) : 0;
}

static hws_status set_issue_slots(const hws_cores *cores, hws_perf_event *event, hws_error *error)
{
    set_event(event, "issue_slots", PERF_TYPE_RAW, ARM_CPU_CYCLES, 0);
    event->counts_slots = event->always_counts = true;
    event->description = HWS_TEXT("Cycles times the operations that the core can issue in one.");
    for (unsigned pmu = 0; pmu < cores->pmu_count; pmu++)
        event->pmus |= (unsigned)(hws_issue_width(cores, pmu) > 0) << pmu;
    return event->pmus != 0 ? HWS_OK : hws_fail(error, HWS_ERR_UNSUPPORTED, "this CPU does not count slots");
}

static unsigned kunpeng_pmus(const hws_cores *cores)
{
    unsigned pmus = 0;
    for (unsigned pmu = 0; pmu < cores->pmu_count; pmu++)
        pmus |= (unsigned)(hws_core_model(cores->pmus[pmu].midr) == HWS_KUNPENG_920) << pmu;
    return pmus;
}

#ifdef HWS_WITH_NAMES
static const hws_arm_event *const arm_table = hws_arm_events;
static const hws_arm_event *const kunpeng_table = hws_kunpeng_920_events;
#else
static const hws_arm_event arm_table[1], kunpeng_table[1];
#endif

static const hws_arm_event *arm_named(const hws_arm_event *table, const char *name)
{
    while (table->name != NULL && !hws_names_equal(table->name, name))
        table++;
    return table->name != NULL ? table : NULL;
}

/* The core reports none of the codes that Arm only recommends, but these are known to be there. */
static bool kunpeng_has(unsigned code)
{
    return code >= 0x40 && code <= 0x58 && (0x1cff1cfU >> (code - 0x40) & 1) != 0;
}

/* Any code opens, and a core that lacks it counts 0. */
static void judge_code(hws_cores *cores, hws_perf_event *event)
{
    uint64_t code = event->config[0];
    bool is_arm = cores->pmus[0].is_arm && code <= UINT16_MAX;
    if (is_arm)
        event->pmus &= hws_pmus_with_arm_event(cores, (unsigned)code);
    bool is_listed = is_arm && hws_is_common_arm_event(code) && cores->pmus[0].common_events[0] != 0;
    bool is_known = is_listed || (is_arm && kunpeng_pmus(cores) != 0 && kunpeng_has((unsigned)code));
    event->always_counts = is_arm && (code == ARM_CPU_CYCLES || code == ARM_INST_RETIRED);
    event->is_unconfirmed = event->pmus != 0 && !is_known;
}

static hws_status parse_arm(hws_cores *cores, const char *name, hws_perf_event *event, hws_error *error)
{
    const hws_arm_event *named = arm_named(kunpeng_table, name);
    if (named != NULL) {
        set_event(event, named->name, PERF_TYPE_RAW, named->code, kunpeng_pmus(cores));
        event->description = HWS_TEXT("An event of the Kunpeng 920's own.");
        return event->pmus != 0 ? HWS_OK
                                : hws_fail(error, HWS_ERR_UNSUPPORTED, "only the Kunpeng 920 has this event");
    }
    if ((named = arm_named(arm_table, name)) == NULL)
        return HWS_ERR_UNKNOWN_COUNTER;
    set_event(event, named->name, PERF_TYPE_RAW, named->code, hws_pmus_with_arm_event(cores, named->code));
    judge_code(cores, event);
    event->description = HWS_TEXT("An event of the Arm architecture.");
    return HWS_OK;
}

static bool parse_raw(hws_cores *cores, const char *name, hws_perf_event *event)
{
    if (name[0] != 'r')
        return false;
    const char *digits = name + (strncmp(name, "r0x", 3) == 0 ? 3 : 1);
    size_t count = strspn(digits, "0123456789abcdef");
    if (count == 0 || count > 16 || digits[count] != '\0')
        return false;
    set_event(event, name, PERF_TYPE_RAW, strtoull(digits, NULL, 16), hws_all_pmus(cores));
    judge_code(cores, event);
    event->description = HWS_TEXT("An event given by its code.");
    return true;
}

static hws_status parse_word(hws_cores *cores, const char *name, hws_perf_event *event, hws_error *error)
{
    const hws_generic_event *generic = generic_named(name);
    if (generic != NULL) {
        set_generic(cores, generic, event);
        return HWS_OK;
    }
    if (hws_names_equal(name, "issue_slots"))
        return set_issue_slots(cores, event, error);
    hws_status status = parse_arm(cores, name, event, error);
    if (status != HWS_ERR_UNKNOWN_COUNTER)
        return status;
    return parse_raw(cores, name, event) ? HWS_OK : hws_parse_listed_event(cores, name, event, error);
}

/* Cuts off ":u", ":k" or both, which perf also takes straight after PMU/TERMS/. */
static void cut_modes(char *name, bool *user, bool *kernel)
{
    char *modes = name + strlen(name);
    while (modes > name && (modes[-1] == 'u' || modes[-1] == 'k'))
        modes--;
    if (*modes == '\0' || modes == name || (modes[-1] != ':' && modes[-1] != '/'))
        return;
    *user = strchr(modes, 'u') != NULL;
    *kernel = strchr(modes, 'k') != NULL;
    modes[modes[-1] == ':' ? -1 : 0] = '\0';
}

static hws_status parse_without_modes(hws_cores *cores, char *name, hws_perf_event *event, hws_error *error)
{
    char *rest = name + strcspn(name, "/:");
    char separator = *rest;
    if (separator == '\0')
        return parse_word(cores, name, event, error);
    *rest++ = '\0';
    if (separator == '/') {
        char *end = strchr(rest, '/');
        if (end == NULL || end[1] != '\0')
            return HWS_ERR_UNKNOWN_COUNTER;
        *end = '\0';
        hws_status status = hws_parse_pmu_event(cores, name, rest, event, error);
        event->names_pmu = true;
        if (status == HWS_OK && event->by == HWS_BY_CORE && strchr(rest, '=') != NULL)
            judge_code(cores, event);
        return status;
    }
    if (parse_word(cores, name, event, NULL) == HWS_ERR_UNKNOWN_COUNTER)
        return hws_parse_tracepoint(cores->os, name, rest, event, error);
    snprintf(event->name, sizeof event->name, "cpu.%s:%s", name, rest);
    hws_set_error(error, HWS_ERR_INVALID, 0, "\":%s\" is not a mode", rest);
    hws_set_remedy(error, "use :u for user mode or :k for the kernel");
    return HWS_ERR_INVALID;
}

/* Lower case, with no domain, and no spaces around a PMU's terms. False if no event could be so named. */
static bool clean(const char *typed, char name[HWS_EVENT_NAME_SIZE])
{
    size_t length = 0;
    typed += strncasecmp(typed, "cpu.", 4) == 0 ? 4 : 0;
    for (bool in_terms = false; *typed != '\0'; typed++) {
        in_terms ^= *typed == '/';
        if (in_terms && *typed == ' ')
            continue;
        char letter = (char)(*typed == '-' ? '-' : hws_fold(*typed));
        if (length + sizeof "cpu.:uk" >= HWS_EVENT_NAME_SIZE ||
            strchr("abcdefghijklmnopqrstuvwxyz0123456789_-:/=,", letter) == NULL)
            return false;
        name[length++] = letter;
    }
    name[length] = '\0';
    return length > 0;
}

static const char *group_of(const hws_perf_event *event)
{
    if (event->by == HWS_BY_KERNEL)
        return event->type == PERF_TYPE_TRACEPOINT ? "CPU tracepoints" : "CPU software events";
    return event->by == HWS_BY_CORE ? "CPU hardware events" : "Other PMUs";
}

hws_status hws_event_parse(hws_cores *cores, const char *typed, hws_perf_event *event, hws_error *error)
{
    *event = (hws_perf_event){0};
    char name[HWS_EVENT_NAME_SIZE];
    if (!clean(typed, name))
        return HWS_ERR_UNKNOWN_COUNTER;
    bool user = false;
    bool kernel = false;
    cut_modes(name, &user, &kernel);
    hws_status status = parse_without_modes(cores, name, event, error);
    event->group = group_of(event);
    event->user = user;
    event->kernel = kernel;
    if (user || kernel) {
        size_t used = strlen(event->name);
        snprintf(event->name + used, sizeof event->name - used, ":%s%s", user ? "u" : "", kernel ? "k" : "");
        event->presets = NULL;
    }
    return status;
}

typedef struct {
    hws_event_name_visitor visit;
    void *arg;
} forwarding;

static void forward_unless_generic(void *arg, const char *name, const char *presets)
{
    const forwarding *to = arg;
    if (generic_named(name) == NULL)
        to->visit(to->arg, name, presets);
}

void hws_visit_event_names(hws_cores *cores, bool presets_only, hws_event_name_visitor visit, void *arg)
{
    for (const hws_generic_event *generic = hws_generic_events; generic->name != NULL; generic++)
        visit(arg, generic->name, generic->presets);
    if (presets_only)
        return;
    visit(arg, "issue_slots", NULL);
    hws_visit_listed_events(cores, forward_unless_generic, &(forwarding){visit, arg});
    if (kunpeng_pmus(cores) == 0)
        return;
    for (const hws_arm_event *named = arm_table; named->name != NULL; named++)
        if (kunpeng_has(named->code))
            visit(arg, named->name, NULL);
    for (const hws_arm_event *named = kunpeng_table; named->name != NULL; named++)
        visit(arg, named->name, NULL);
}

struct perf_event_attr hws_event_attributes(const hws_cores *cores, const hws_perf_event *event, unsigned pmu,
                                            bool user_only)
{
    bool names_modes = event->user || event->kernel;
    bool no_kernel = names_modes ? !event->kernel : user_only;
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event->type,
        .config = event->config[0],
        .config1 = event->config[1],
        .config2 = event->config[2],
        .read_format = HWS_READ_FORMAT,
        .exclude_user = names_modes && !event->user,
        .exclude_kernel = no_kernel,
        .exclude_hv = no_kernel,
    };
    if (event->by != HWS_BY_CORE || cores->pmu_count == 1)
        return attributes;
    bool is_generic = event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;
    if (is_generic && !needs_arm_codes(cores)) {
        attributes.config |= (uint64_t)cores->pmus[pmu].type << 32;
    } else {
        attributes.type = cores->pmus[pmu].type;
        attributes.config = is_generic ? event->arm_code : event->config[0];
    }
    return attributes;
}

int hws_uncore_first_cpu(const hws_perf_event *event)
{
    return (int)strtol(event->cpumask, NULL, 10);
}

bool hws_uncore_is_read_on(const hws_perf_event *event, int cpu)
{
    bool named[HWS_MAX_CPUS] = {false};
    hws_parse_cpu_list(event->cpumask, named, HWS_MAX_CPUS);
    return named[cpu];
}
