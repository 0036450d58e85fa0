#include "query/schedule_json.h"

#include <stdlib.h>
#include <string.h>

#include "query/schedule_lanes.h"
#include "session/parts.h"

enum { MOST_ROWS = 100, DEFAULT_POINTS = 1000, MOST_POINTS = 4000 };

static cJSON *add_thread(cJSON *list, const thread_total *total)
{
    cJSON *entry = json_add_object(list, NULL);
    json_add_integer(entry, "tid", total->thread.tid);
    json_add_integer(entry, "pid", total->thread.pid);
    json_add_optional_text(entry, "name", total->thread.name);
    json_add_milliseconds(entry, "running_ms", total->ns[THREAD_RUNNING]);
    json_add_milliseconds(entry, "runnable_ms", total->ns[THREAD_RUNNABLE]);
    json_add_milliseconds(entry, "blocked_ms", total->ns[THREAD_BLOCKED]);
    json_add_flag(entry, "estimated", total->is_estimated);
    return entry;
}

static void add_process(cJSON *list, const process_total *total)
{
    cJSON *entry = json_add_object(list, NULL);
    if (total->pid > 0)
        json_add_integer(entry, "pid", total->pid);
    else
        json_add_text(entry, "pid", NULL);
    json_add_optional_text(entry, "name",
                           total->pid > 0 ? total->name : "interrupts and short-lived processes");
    json_add_milliseconds(entry, "cpu_ms", total->cpu_ns);
    json_add_flag(entry, "target", total->is_target);
}

void summary_add_schedule(reader *source, time_range range, cJSON *summary)
{
    schedule all = schedule_open(source);
    size_t count;
    thread_total *threads = schedule_thread_totals(&all, range, &count);
    cJSON *list = json_add_array(summary, "threads");
    for (size_t at = 0; at < count && at < MOST_ROWS; at++)
        add_thread(list, &threads[at]);
    json_add_integer(summary, "threads_omitted", count > MOST_ROWS ? (int64_t)count - MOST_ROWS : 0);
    free(threads);

    process_total *processes = schedule_process_totals(&all, range, &count);
    list = json_add_array(summary, "processes");
    for (size_t at = 0; at < count && at < MOST_ROWS; at++)
        add_process(list, &processes[at]);
    json_add_integer(summary, "processes_omitted", count > MOST_ROWS ? (int64_t)count - MOST_ROWS : 0);
    free(processes);
    schedule_close(&all);
}

/* What a bin shows. Neighbours that show the same are one segment. */
typedef struct {
    int32_t pid;
    int thousandths[THREAD_STATES];
} look;

static int thousandths(int64_t ns, int64_t whole_ns)
{
    return ns <= 0 ? 0 : ns >= whole_ns ? 1000 : (int)((double)ns * 1000 / (double)whole_ns + 0.5);
}

static look look_of(const schedule_lanes *lanes, const thread_bin *states, const cpu_bin *cpu, size_t at)
{
    time_range bin = range_part(lanes->range, at, lanes->bin_count);
    int64_t whole_ns = bin.to_ns - bin.from_ns;
    if (cpu != NULL)
        return (look){cpu[at].pid, {thousandths(cpu[at].busy_ns, whole_ns)}};
    const int64_t *ns = states[at].ns;
    int64_t sum_ns = ns[THREAD_RUNNING] + ns[THREAD_RUNNABLE] + ns[THREAD_BLOCKED];
    look shown = {0};
    for (int state = 0; state < THREAD_STATES; state++)
        shown.thousandths[state] = thousandths(ns[state], sum_ns > whole_ns ? sum_ns : whole_ns);
    return shown;
}

/* Takes a thread's bins or a CPU's. */
static void add_segments(cJSON *lane, const schedule_lanes *lanes, const thread_bin *states,
                         const cpu_bin *cpu)
{
    text out = {0};
    text_add(&out, "[");
    for (size_t first = 0, end = 1; first < lanes->bin_count; first = end++) {
        look shown = look_of(lanes, states, cpu, first);
        for (look next; end < lanes->bin_count; end++)
            if (next = look_of(lanes, states, cpu, end), memcmp(&next, &shown, sizeof next) != 0)
                break;
        if (shown.thousandths[0] + shown.thousandths[1] + shown.thousandths[2] == 0)
            continue;
        text_add(&out, out.length > 1 ? ",[" : "[");
        text_milliseconds(&out, range_part(lanes->range, first, lanes->bin_count).from_ns);
        text_add(&out, ",");
        text_milliseconds(&out, range_part(lanes->range, end - 1, lanes->bin_count).to_ns);
        if (cpu != NULL)
            text_printf(&out, ",%d", shown.pid);
        for (int state = 0; state < (cpu != NULL ? 1 : THREAD_STATES); state++) {
            text_add(&out, ",");
            text_number(&out, shown.thousandths[state] / 1000.0);
        }
        text_add(&out, "]");
    }
    text_add(&out, "]");
    json_add_raw(lane, "segments", &out);
}

static void add_cpus(cJSON *document, const schedule *all, const schedule_lanes *lanes)
{
    cJSON *cpus = json_add_array(document, "cpus");
    keyed_table shown = KEYED_TABLE(char);
    for (int cpu = 0; cpu < HWS_MAX_CPUS; cpu++) {
        if (lanes->cpu_bins[cpu] == NULL)
            continue;
        cJSON *lane = json_add_object(cpus, NULL);
        json_add_integer(lane, "cpu", cpu);
        add_segments(lane, lanes, NULL, lanes->cpu_bins[cpu]);
        for (size_t at = 0; at < lanes->bin_count; at++)
            if (keyed_table_add(&shown, &lanes->cpu_bins[cpu][at].pid, sizeof(int32_t)) == NULL)
                (void)refuse_memory(&all->source->failure);
    }
    cJSON *processes = json_add_array(document, "processes");
    for (size_t at = 0; at < all->threads.count; at++) {
        const schedule_thread *thread = keyed_table_item(&all->threads, at);
        char *is_listed = keyed_table_find(&shown, &thread->pid, sizeof thread->pid);
        if (is_listed == NULL || *is_listed)
            continue;
        *is_listed = 1;
        const schedule_thread *first = schedule_find_thread(all, thread->pid);
        cJSON *entry = json_add_object(processes, NULL);
        json_add_integer(entry, "pid", thread->pid);
        json_add_optional_text(entry, "name", (first != NULL ? first : thread)->process_name);
        json_add_flag(entry, "target", thread->is_target);
    }
    keyed_table_free(&shown);
}

cJSON *schedule_lanes_json(reader *source, time_range range, size_t points)
{
    schedule all = schedule_open(source);
    schedule_lanes lanes;
    schedule_lanes_fill(&lanes, &all, range, points);
    cJSON *document = cJSON_CreateObject();
    json_add_milliseconds(document, "from", range.from_ns);
    json_add_milliseconds(document, "to", range.to_ns);
    json_add_flag(document, "recorded", all.has_switches);
    json_add_flag(document, "all_cpus", all.sees_all_cpus);
    json_add_flag(document, "wake_ups", all.sees_wake_ups);
    cJSON *threads = json_add_array(document, "threads");
    for (size_t at = 0; at < lanes.thread_count; at++)
        add_segments(add_thread(threads, &lanes.threads[at]), &lanes,
                     lanes.thread_bins + at * lanes.bin_count, NULL);
    json_add_integer(document, "threads_omitted", (int64_t)lanes.threads_omitted);
    add_cpus(document, &all, &lanes);
    schedule_lanes_free(&lanes);
    schedule_close(&all);
    return document;
}

cJSON *sessions_schedule(store *sessions, const session_query *query, problem *why)
{
    if (query->points < 0 || query->points > MOST_POINTS) {
        problem_set(why, PROBLEM_INVALID, "the Perfetto export has every switch",
                    "points must be from 1 to %d", MOST_POINTS);
        return NULL;
    }
    reader *source = reader_open(sessions, query->id, why);
    time_range range;
    cJSON *document = NULL;
    if (source != NULL && reader_range(source, query->from_ms, query->to_ms, &range, &source->failure))
        document =
            schedule_lanes_json(source, range, query->points > 0 ? (size_t)query->points : DEFAULT_POINTS);
    return reader_conclude(source, document, why);
}
