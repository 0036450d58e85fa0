#include "cpu/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"

/* A rate is taken over at least this much running time: one turn of the kernel's multiplexing. */
#define RATE_WINDOW_NS UINT64_C(4000000)

/* No core runs for this long without a cycle or an instruction. */
#define SILENCE_NS UINT64_C(20000)

/* A weighted time is 16 for each event, which leaves room for fractions of a guess. A row with no events
 * still tells its coverage, in steps of time too coarse to outweigh a row that has some. */
enum { WEIGHT_OF_EVENT = 16, WEIGHTLESS_STEP_NS = 65536 };

typedef struct hws_amount {
    bool is_measured;
    bool is_spoilt;        /* Some of it could not be counted. */
    unsigned doubted_pmus; /* They ran, but their 0 means something only once they have counted it. */
    uint64_t raw;
    uint64_t running;
    uint64_t missed;
    uint64_t unrated_ns; /* Missed by lanes that have yet to run, and so have no rate of their own. */
    double guessed;      /* What the others would have counted in the time they missed. */
} hws_amount;

typedef enum { NO_TIMES, PLAIN_TIMES, WEIGHTED_TIMES } times_kind;

/* A count's column, and the two before it if it has times of its own. */
typedef struct hws_count_column {
    hws_amount *amount;
    const hws_perf_event *event;
    times_kind times;
} hws_count_column;

static unsigned part_count(const hws_table *table)
{
    const hws_topology *topology = &table->plan->access.cores.topology;
    if (table->layout.shows_cpus)
        return 1 + topology->cluster_count + topology->cpu_count;
    return 1 + (table->layout.shows_clusters ? topology->cluster_count : 0);
}

hws_status hws_table_init(hws_table *table, const hws_plan *plan, const hws_layout *layout, hws_error *error)
{
    *table = (hws_table){.plan = plan, .layout = *layout};
    table->amounts = calloc(part_count(table) * plan->event_count, sizeof *table->amounts);
    return table->amounts != NULL ? HWS_OK : hws_fail_memory(error);
}

void hws_table_free(hws_table *table)
{
    free(table->amounts);
    free(table->columns);
    table->amounts = NULL;
    table->columns = NULL;
}

typedef struct {
    char name[24];
    unsigned pmus; /* The core PMUs that count in it. 0 if there is no such part. */
    bool has_software;
    bool is_one_place; /* One CPU, or one kind of core: plain times are right. */
} part;

static part part_at(const hws_table *table, unsigned index)
{
    const hws_layout *layout = &table->layout;
    const hws_cores *cores = &table->plan->access.cores;
    const hws_topology *topology = &cores->topology;
    part p = {.has_software = index == 0 || layout->on_each_cpu};
    if (index == 0) {
        if (layout->tid != 0)
            snprintf(p.name, sizeof p.name, "tid%d", layout->tid);
        p.pmus = hws_all_pmus(cores);
        p.is_one_place = !layout->on_each_cpu && cores->pmu_count == 1;
    } else if (index <= topology->cluster_count) {
        snprintf(p.name, sizeof p.name, "cluster%u", index - 1);
        for (unsigned cpu = 0; layout->shows_clusters && cpu < topology->cpu_count; cpu++)
            p.pmus |= (unsigned)(topology->cluster_of[cpu] == (int)index - 1) << cores->pmu_of[cpu];
        p.is_one_place = !layout->on_each_cpu && (p.pmus & (p.pmus - 1)) == 0;
    } else {
        unsigned cpu = index - 1 - topology->cluster_count;
        snprintf(p.name, sizeof p.name, "cpu%u", cpu);
        p.pmus = (unsigned)(topology->cluster_of[cpu] >= 0) << cores->pmu_of[cpu];
        p.is_one_place = true;
    }
    return p;
}

typedef struct {
    hws_table *table;
    hws_column *columns;
    uint32_t width;
    char (*time_names)[2][HWS_NAME_SIZE]; /* For each event. */
} builder;

static bool add_column(builder *b, hws_column column)
{
    if (!HWS_GROW(b->columns, b->width))
        return false;
    b->columns[b->width++] = column;
    return true;
}

static bool add_times(builder *b, unsigned event, const char *part_name)
{
    static const char *const words[] = {"enabled", "running"};
    for (unsigned at = 0; at < 2; at++) {
        char *name = b->time_names[event][at];
        snprintf(name, HWS_NAME_SIZE, "%s.%s", b->table->plan->events[event].name, words[at]);
        if (!add_column(b, (hws_column){.counter = name, .part = part_name, .is_time = true}))
            return false;
    }
    return true;
}

/* A group's events share one pair of plain times. */
static bool add_group(builder *b, const hws_group *group, const part *p, hws_amount *amounts)
{
    hws_table *table = b->table;
    hws_counted_by by = group->first->by;
    bool has_times = by == HWS_BY_CORE || by == HWS_BY_UNCORE;
    if ((by == HWS_BY_UNCORE) != table->layout.is_uncore || p->pmus == 0 || (!has_times && !p->has_software))
        return true;
    uint32_t running = 0;
    for (unsigned at = 0; at < group->count; at++) {
        unsigned index = group->members[at];
        const hws_perf_event *event = &table->plan->events[index];
        if (by == HWS_BY_CORE && (event->pmus & p->pmus) == 0)
            continue;
        hws_count_column counted = {.amount = &amounts[index], .event = event};
        if (has_times && (running == 0 || !p->is_one_place)) {
            counted.times = p->is_one_place ? PLAIN_TIMES : WEIGHTED_TIMES;
            if (!add_times(b, index, p->name))
                return false;
            running = b->width;
        }
        hws_column column = {.counter = event->name,
                             .part = p->name,
                             .scale = event->scale,
                             .enabled = running != 0 ? running - 1 : 0,
                             .running = running};
        if (!add_column(b, column) || !HWS_GROW(table->columns, table->column_count))
            return false;
        table->columns[table->column_count++] = counted;
    }
    return true;
}

hws_status hws_table_publish(hws_table *table, hws_output *output, const char *label, hws_error *error)
{
    const hws_plan *plan = table->plan;
    part *parts = calloc(part_count(table), sizeof *parts);
    builder b = {.table = table, .time_names = calloc(plan->event_count, sizeof *b.time_names)};
    bool fits = parts != NULL && b.time_names != NULL;
    for (unsigned index = 0; fits && index < part_count(table) && b.width <= HWS_MAX_SERIES; index++) {
        parts[index] = part_at(table, index);
        for (size_t at = 0; fits && at < plan->group_count; at++)
            fits =
                add_group(&b, &plan->groups[at], &parts[index], &table->amounts[index * plan->event_count]);
    }
    hws_ring *ring = NULL;
    hws_stream_plan stream = {.columns = b.columns, .width = b.width, .label = label};
    hws_status status = fits ? hws_add_stream(output, &stream, &ring, error) : hws_fail_memory(error);
    __atomic_store_n(&table->ring, ring, __ATOMIC_RELEASE);
    free(b.columns);
    free(b.time_names);
    free(parts);
    return status;
}

static bool is_on_core(const hws_lane *lane)
{
    return lane->group != NULL && lane->group->first->by == HWS_BY_CORE;
}

/* The amounts of the parts that a lane counts in. Returns how many there are. */
static unsigned parts_of(const hws_table *table, const hws_site *site, const hws_lane *lane,
                         hws_amount *parts[3])
{
    const hws_cores *cores = &table->plan->access.cores;
    size_t stride = table->plan->event_count;
    int cpu = site->place.cpu;
    int cluster = cpu >= 0 ? cores->topology.cluster_of[cpu] : cores->pmus[lane->pmu].cluster;
    unsigned count = 0;
    parts[count++] = table->amounts;
    if (table->layout.shows_clusters && cluster >= 0 && (cpu >= 0 || is_on_core(lane)))
        parts[count++] = &table->amounts[(1 + (size_t)cluster) * stride];
    if (table->layout.shows_cpus)
        parts[count++] = &table->amounts[(1 + cores->topology.cluster_count + (size_t)cpu) * stride];
    return count;
}

/* In one mode alone there may be nothing to count. */
static bool is_silent(const hws_plan *plan, const hws_lane *lane, uint64_t ran)
{
    for (const hws_member *member = lane->members; ran >= SILENCE_NS && member < lane->members + lane->count;
         member++) {
        const hws_perf_event *event =
            member->event != HWS_NONE ? &plan->events[member->event] : &hws_dummy_event;
        if (event->always_counts && !plan->access.user_only && event->user == event->kernel &&
            member->value == member->taken)
            return true;
    }
    return false;
}

/* On one CPU the first lane tells that the site ran, and on all CPUs each kind of core's own. */
static void spoil_absences(const hws_site *site, const hws_lane *lane, hws_amount *const *parts,
                           unsigned count)
{
    for (size_t at = 0; at < site->absence_count; at++) {
        const hws_absence *absence = &site->absences[at];
        bool has_run =
            site->place.cpu >= 0 ? lane == site->lanes : is_on_core(lane) && lane->pmu == absence->pmu;
        for (unsigned index = 0; has_run && index < count; index++)
            parts[index][absence->event].is_spoilt = true;
    }
}

void hws_table_add(hws_table *table, const hws_site *site, hws_lane *lane)
{
    hws_amount *parts[3];
    unsigned count = parts_of(table, site, lane, parts);
    uint64_t ran = lane->running - lane->taken_running;
    uint64_t missed = lane->missed - lane->taken_missed;
    uint64_t room = ran < RATE_WINDOW_NS ? RATE_WINDOW_NS - ran : 0;
    uint64_t kept = lane->rated_ns < room ? lane->rated_ns : room;
    lane->rated_ns = kept + ran;
    lane->taken_running = lane->running;
    lane->taken_missed = lane->missed;
    if (ran + missed > 0)
        spoil_absences(site, lane, parts, count);
    bool is_spoilt = lane->is_throttled || lane->has_gap;
    lane->has_gap = false;
    if (!is_spoilt && is_silent(table->plan, lane, ran)) {
        is_spoilt = true;
        __atomic_store_n(&table->has_met_silence, true, __ATOMIC_RELAXED);
    }

    for (hws_member *member = lane->members; member < lane->members + lane->count; member++) {
        if (member->event == HWS_NONE)
            continue;
        uint64_t raw = member->value - member->taken;
        member->taken = member->value;
        hws_perf_event *event = &table->plan->events[member->event];
        unsigned doubted = (unsigned)(ran > 0 && (event->is_unconfirmed || event->always_counts))
                           << lane->pmu;
        if (raw > 0 && (doubted & ~__atomic_load_n(&event->proven_pmus, __ATOMIC_RELAXED)) != 0)
            __atomic_fetch_or(&event->proven_pmus, doubted, __ATOMIC_RELAXED);
        if (event->counts_slots)
            raw *= table->plan->issue_widths[lane->pmu];
        if (ran > 0)
            member->rate = (member->rate * (double)kept + (double)raw) / (double)lane->rated_ns;
        for (unsigned at = 0; at < count; at++) {
            hws_amount *amount = &parts[at][member->event];
            amount->is_measured = true;
            amount->is_spoilt |= is_spoilt;
            amount->doubted_pmus |= doubted;
            amount->raw += raw;
            amount->running += ran;
            amount->missed += missed;
            amount->unrated_ns += lane->rated_ns == 0 ? missed : 0;
            amount->guessed += member->rate * (double)missed;
        }
    }
}

static void weigh_times(hws_amount *amount, int64_t times[2])
{
    double guessed = amount->guessed;
    if (amount->running > 0) {
        guessed += (double)amount->unrated_ns * (double)amount->raw / (double)amount->running;
        amount->unrated_ns = 0;
    }
    int64_t missed = (int64_t)(guessed * WEIGHT_OF_EVENT + 0.5);
    int64_t running = (int64_t)(amount->raw * WEIGHT_OF_EVENT);
    if (running == 0 && missed == 0) {
        running = (int64_t)((amount->running + WEIGHTLESS_STEP_NS - 1) / WEIGHTLESS_STEP_NS);
        missed = (int64_t)((amount->missed + WEIGHTLESS_STEP_NS - 1) / WEIGHTLESS_STEP_NS);
    }
    times[0] = running + missed;
    times[1] = running;
}

static bool is_believable(hws_table *table, const hws_count_column *counted)
{
    unsigned proven = __atomic_load_n(&counted->event->proven_pmus, __ATOMIC_RELAXED);
    bool is_unproven = (counted->amount->doubted_pmus & ~proven) != 0;
    if (is_unproven && counted->event->always_counts)
        __atomic_store_n(&table->has_met_silence, true, __ATOMIC_RELAXED);
    return counted->amount->is_measured && !counted->amount->is_spoilt && !is_unproven &&
           (proven != 0 || !counted->event->is_unconfirmed);
}

void hws_table_end_row(hws_table *table, int64_t end_ns)
{
    int64_t *value = hws_row_begin(table->ring);
    if (value == NULL)
        return;
    for (const hws_count_column *counted = table->columns; counted < table->columns + table->column_count;
         counted++) {
        hws_amount *amount = counted->amount;
        if (counted->times != NO_TIMES) {
            value[0] = amount->is_measured ? (int64_t)(amount->running + amount->missed) : HWS_NOT_MEASURED;
            value[1] = amount->is_measured ? (int64_t)amount->running : HWS_NOT_MEASURED;
            if (counted->times == WEIGHTED_TIMES && amount->is_measured)
                weigh_times(amount, value);
            value += 2;
        }
        *value++ = is_believable(table, counted) ? (int64_t)amount->raw : HWS_NOT_MEASURED;
        *amount = (hws_amount){.unrated_ns = counted->times == WEIGHTED_TIMES ? amount->unrated_ns : 0};
    }
    hws_row_commit(table->ring, table->since_ns, end_ns);
    table->since_ns = end_ns;
}
