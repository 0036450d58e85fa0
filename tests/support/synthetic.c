#include "support/synthetic.h"

#include <stdlib.h>

#include "session/summary_rows.h"
#include "support/clock.h"

enum { CPU, SYSTEM, FRAMES, THREAD, STREAMS };

/* Per millisecond. Each sample adds noise of up to half as much. */
static const struct {
    const char *name;
    const char *unit;
    int64_t amount;
} counters[] = {
    {"cpu.cycles", "cycles", 900000}, {"cpu.instructions", "", 1400000}, {"cpu.page-faults", "", 12},
    {"cpu.task-clock", "ns", 400000}, {"cpu.context-switches", "", 4},   {"cpu.cache-references", "", 9000},
    {"cpu.cache-misses", "", 700},    {"cpu.branches", "", 200000},      {"cpu.branch-misses", "", 2500},
    {"cpu.cpu-migrations", "", 0},
};

enum { COUNTERS = sizeof counters / sizeof *counters };

typedef struct {
    const synthetic_plan *plan;
    hws_sink sinks[2];
    int sink_count;
    uint64_t random;
    int32_t series_count;
    int32_t stream_count;
    int64_t end_ns[STREAMS];
    int64_t *row;
    int64_t asleep_ns;
    hws_progress progress;
} maker;

int64_t random_below(uint64_t *state, int64_t count)
{
    return pick_one_of(count, (int64_t)(*state)++);
}

#define SEND(m, what, ...)                                                                                   \
    for (const hws_sink *sink = (m)->sinks; sink < (m)->sinks + (m)->sink_count; sink++)                     \
        if (sink->what != NULL)                                                                              \
    sink->what(sink->self, __VA_ARGS__)

static void add_stream(maker *m, const char *label, int width, int64_t period_ns)
{
    hws_stream stream = {"synthetic", label, (uint32_t)width, period_ns};
    SEND(m, stream, m->stream_count, &stream);
    m->stream_count++;
}

static hws_series series_of(const maker *m, const char *name, hws_kind kind, const char *unit, int column)
{
    return (hws_series){name, kind, HWS_ROLE_CHOSEN,     unit,   "Synthetic", "Made up.",
                        "",   1,    m->stream_count - 1, column, HWS_NONE,    HWS_NONE};
}

static void add_series(maker *m, hws_series series)
{
    SEND(m, series, m->series_count, &series);
    m->series_count++;
}

static void add_formula(maker *m, const char *name, const char *unit, const char *formula)
{
    hws_series series = series_of(m, name, HWS_DERIVED, unit, HWS_NONE);
    series.formula = formula;
    add_series(m, series);
}

static void add_event(maker *m, hws_event_kind kind, int64_t at_ns, int64_t length_ns, const char *name,
                      const char *detail)
{
    at_ns += m->plan->start_ns;
    hws_event event = {kind, at_ns, at_ns + length_ns, name, detail, "synthetic", 812, 0};
    SEND(m, event, &event);
}

static void add_row(maker *m, int32_t stream, int64_t *row, int64_t end_ns)
{
    row[HWS_ROW_START] = m->plan->start_ns + m->end_ns[stream];
    row[HWS_ROW_END] = m->plan->start_ns + (m->end_ns[stream] = end_ns);
    SEND(m, rows, stream, row, 1);
}

static void describe_cpu(maker *m)
{
    int count = m->plan->series;
    add_stream(m, "", count + 2 * m->plan->varied, m->plan->interval_ns);
    for (int time = 0; m->plan->varied && time < 2; time++) {
        hws_series series =
            series_of(m, time == 0 ? "cpu.enabled" : "cpu.running", HWS_COUNT, "ns", count + time);
        series.role = HWS_ROLE_INTERNAL;
        add_series(m, series);
    }
    for (int column = 0; column < count; column++) {
        char name[HWS_NAME_SIZE];
        snprintf(name, sizeof name, "%s@cpu%d", counters[column % COUNTERS].name, column / COUNTERS - 1);
        hws_series series = series_of(m, column < COUNTERS ? counters[column].name : name, HWS_COUNT,
                                      counters[column % COUNTERS].unit, column);
        if (m->plan->varied && column < 2) {
            series.enabled = 0;
            series.running = 1;
        }
        add_series(m, series);
    }
    if (count >= 2)
        add_formula(m, "cpu.ipc", "", "cpu.instructions / cpu.cycles");
}

static void describe_the_rest(maker *m)
{
    add_stream(m, "", 2, 500 * NS_PER_MS);
    hws_series temperature = series_of(m, "sys.temp", HWS_GAUGE, "°C", 0);
    temperature.scale = 0.001;
    add_series(m, temperature);
    add_series(m, series_of(m, "sys.mem_used", HWS_GAUGE, "bytes", 1));

    static const char *const names[] = {"frame.count", "frame.timed", "frame.jank", "frame.big_jank",
                                        "frame.jank_time"};
    add_stream(m, "", 5, 4 * NS_PER_MS);
    for (int column = 0; column < 5; column++)
        add_series(m, series_of(m, names[column], HWS_COUNT, column == 4 ? "ns" : "", column));
    add_formula(m, "frame.fps", "fps", "frame.count / seconds");
    add_formula(m, "frame.time", "ms", "1000 * seconds / frame.timed");
    add_formula(m, "frame.cycles", "cycles", "cpu.cycles / frame.count");

    add_event(m, HWS_EVENT_NOTE, 0, 0, "These samples are made up", "record a session to see real ones");
    add_event(m, HWS_EVENT_CONDITION, 0, 0, "governor", "schedutil");
}

static void sample_cpu(maker *m, int64_t index, int64_t end_ns)
{
    const synthetic_plan *plan = m->plan;
    int64_t *values = m->row + HWS_ROW_HEAD;
    int64_t length_ns = end_ns - m->end_ns[CPU];
    int64_t load = 2 + index * 7 / plan->samples % 3; /* In quarters. */
    for (int column = 0; column < plan->series; column++) {
        int64_t amount = counters[column % COUNTERS].amount * length_ns / NS_PER_MS * load / 4;
        int64_t noise = random_below(&m->random, (amount / 2 + 2) << 14);
        values[column] = (amount + (noise >> 14)) * (noise % (1 << 14) == 0 ? 9 : 1);
    }
    if (plan->varied) {
        values[plan->series] = length_ns;
        values[plan->series + 1] = index % 1000 < 900 ? length_ns : length_ns * (index % 3) / 2;
        if (index % 700 >= 690)
            values[plan->series - 1] = HWS_NOT_MEASURED;
    }
    if (plan->varied && index % 1500 == 777) {
        m->end_ns[CPU] = end_ns;
        m->progress.lost_samples++;
    } else {
        add_row(m, CPU, m->row, end_ns);
        m->progress.samples++;
    }
}

/* Brings the other streams up to the CPU's. */
static void sample_the_rest(maker *m)
{
    int64_t now_ns = m->end_ns[CPU];
    while (m->end_ns[SYSTEM] + 500 * NS_PER_MS <= now_ns) {
        int64_t row[] = {0, 0, -2000 + m->end_ns[SYSTEM] / NS_PER_MS % 60000,
                         4096 * (500000 + random_below(&m->random, 3000))};
        add_row(m, SYSTEM, row, m->end_ns[SYSTEM] + 500 * NS_PER_MS);
    }
    while (m->end_ns[FRAMES] + 200 * NS_PER_MS <= now_ns) {
        int64_t hitch = random_below(&m->random, 150);
        int64_t length_ns = (hitch == 0   ? 140
                             : hitch == 1 ? 90
                                          : 16) *
                                NS_PER_MS +
                            random_below(&m->random, 1300000);
        int64_t row[] = {0, 0, 1, 1, hitch < 2, hitch == 0, hitch < 2 ? length_ns : 0};
        if (hitch < 2) {
            add_event(m, HWS_EVENT_SPAN, m->end_ns[FRAMES], length_ns, "load", "");
            add_event(m, HWS_EVENT_KERNEL, m->end_ns[FRAMES], 20000, "blur", "{\"global\":[64,64]}");
        }
        add_row(m, FRAMES, row, m->end_ns[FRAMES] + length_ns);
    }
}

static void add_short_thread(maker *m)
{
    add_stream(m, "RenderThread", 1, m->plan->interval_ns);
    add_series(m, series_of(m, "app.cpu_time@tid812", HWS_COUNT, "ns", 0));
    m->end_ns[THREAD] = m->end_ns[CPU];
    for (int count = 0; count < 5; count++) {
        int64_t row[] = {0, 0, random_below(&m->random, m->plan->interval_ns)};
        add_row(m, THREAD, row, m->end_ns[THREAD] + m->plan->interval_ns);
    }
    add_event(m, HWS_EVENT_MARKER, m->end_ns[CPU], 0, "level 1", "");
}

static void suspend(maker *m)
{
    add_event(m, HWS_EVENT_MARKER, m->end_ns[CPU], 0, "level 2", "");
    m->asleep_ns = 90 * NS_PER_S;
    m->end_ns[SYSTEM] = m->end_ns[FRAMES] = m->end_ns[CPU] += m->asleep_ns;
}

static bool run(maker *m, session_writer *writer, problem *why)
{
    const synthetic_plan *plan = m->plan;
    describe_cpu(m);
    if (plan->varied)
        describe_the_rest(m);
    int64_t committed_ns = 0;
    for (int64_t index = 0; index < plan->samples; index++) {
        if (plan->varied && index == plan->samples / 3)
            add_short_thread(m);
        if (plan->varied && index == plan->samples * 2 / 3)
            suspend(m);
        int64_t due_ns = (index + 1) * plan->interval_ns;
        sample_cpu(m, index, m->asleep_ns + due_ns + random_below(&m->random, plan->interval_ns / 32));
        if (plan->varied)
            sample_the_rest(m);
        if (due_ns - committed_ns < NS_PER_S)
            continue;
        committed_ns = due_ns;
        bool stop_asked;
        if (!session_writer_seal(writer, &m->progress, why) ||
            !session_writer_commit(writer, &stop_asked, why))
            return false;
        if (plan->on_commit != NULL)
            plan->on_commit(plan->arg, session_writer_id(writer), &m->progress);
    }
    return true;
}

int64_t synthetic_record(store *sessions, const synthetic_plan *plan, problem *why)
{
    cJSON *settings = cJSON_CreateObject();
    json_add_array(settings, "counters");
    json_add_milliseconds(settings, "interval_ms", plan->interval_ns);
    session_header header = {plan->name, plan->start_ns, plan->interval_ns, true, settings};
    session_writer *writer = session_writer_open(sessions, &header, why);
    cJSON_Delete(settings);
    if (writer == NULL)
        return 0;
    maker m = {.plan = plan,
               .sinks = {session_writer_sink(writer)},
               .sink_count = 1,
               .random = plan->seed << 40,
               .row = calloc(HWS_ROW_HEAD + 2 + (size_t)plan->series, sizeof(int64_t))};
    if (plan->observer != NULL)
        m.sinks[m.sink_count++] = *plan->observer;
    int64_t id = session_writer_id(writer);
    bool whole = (m.row != NULL || refuse_memory(why)) && run(&m, writer, why);
    free(m.row);
    problem later;
    return session_writer_finish(writer, &m.progress, whole ? NULL : why, whole ? why : &later) && whole ? id
                                                                                                         : 0;
}
