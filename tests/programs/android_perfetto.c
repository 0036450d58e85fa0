/* A stand-in for perfetto with the sources android.power and linux.ftrace. It follows perfetto_cmd.cc,
 * android_power_data_source.cc and cpu_reader.cc. Its rails draw 0.5 W and 2 W. */
#include "android_protobuf.h"
#include "android_scene.h"

static void write_packet(uint64_t field, const message *content)
{
    message packet = {0};
    message trace = {0};
    add_number(&packet, 8, clock_ns(CLOCK_BOOTTIME));
    add_bytes(&packet, field, content->bytes, content->size);
    add_number(&packet, 10, 2);
    add_bytes(&trace, 1, packet.bytes, packet.size);
    fwrite(trace.bytes, 1, trace.size, stdout);
}

static void write_battery(const char *config)
{
    message battery = {0};
    if (strstr(config, "BATTERY_COUNTER_CURRENT") != NULL)
        add_number(&battery, 3, scene_number("current"));
    if (strstr(config, "BATTERY_COUNTER_VOLTAGE") != NULL)
        add_number(&battery, 7, 3800000);
    write_packet(38, &battery);
}

static void write_rails(bool describes)
{
    static const struct {
        const char *name;
        int milliwatts;
    } rails[] = {{"S2S_VDD_G3D", 500}, {"VSYS PWR/display", 2000}};
    message all = {0};
    int64_t ms = clock_ns(CLOCK_BOOTTIME) / 1000000;
    for (int at = 0; at < 2; at++) {
        message descriptor = {0};
        message energy = {0};
        add_number(&descriptor, 1, 7 - at);
        add_bytes(&descriptor, 2, rails[at].name, strlen(rails[at].name));
        if (describes)
            add_bytes(&all, 1, descriptor.bytes, descriptor.size);
        add_number(&energy, 1, 7 - at);
        add_number(&energy, 2, ms);
        add_number(&energy, 3, ms * rails[at].milliwatts);
        add_bytes(&all, 2, energy.bytes, energy.size);
    }
    write_packet(40, &all);
}

#define MS INT64_C(1000000)

enum { CYCLE_MS = 20, RUNNABLE = 0, SLEEPING = 1, PREEMPTED = 0x100, HARD_INTERRUPT = 0x08, WAKES = -1 };
enum { IDLE, GAME, LOADER, RIVAL };

/* In every 20 ms the scene's thread `game` runs for 8, waits 2 for its CPU while `rival` has that, and sleeps
 * for
 * 10. The first sleep ends by `loader`, and the second by an interrupt that comes while that runs. */
static const struct {
    int ms, cpu, running, state, other, flags;
} cycle[] = {
    {0, 0, IDLE, RUNNABLE, GAME},
    {3, 0, GAME, PREEMPTED, RIVAL},
    {5, 0, RIVAL, SLEEPING, GAME},
    {6, 1, IDLE, RUNNABLE, LOADER},
    {8, 0, GAME, SLEEPING, IDLE},
    {12, 1, LOADER, WAKES, GAME},
    {12, 0, IDLE, RUNNABLE, GAME},
    {14, 0, GAME, SLEEPING, IDLE},
    {20, 1, LOADER, WAKES, GAME, HARD_INTERRUPT},
    {20, 1, LOADER, SLEEPING, IDLE},
};

static const char *const threads[] = {"swapper", "game", "loader", "rival"};

typedef struct {
    message verbose, fields[13];
    int64_t last_ns[2];
} bundle;

static void add_verbose(bundle *b, size_t at, int64_t time_ns)
{
    message event = {0};
    message detail = {0};
    bool wakes = cycle[at].state == WAKES;
    add_number(&event, 1, time_ns);
    add_number(&event, 2, scene_number(threads[cycle[at].running]));
    add_text(&detail, 1, threads[wakes ? cycle[at].other : cycle[at].running]);
    add_number(&detail, 2, scene_number(threads[wakes ? cycle[at].other : cycle[at].running]));
    if (!wakes) {
        add_number(&detail, 4, cycle[at].state);
        add_text(&detail, 5, threads[cycle[at].other]);
        add_number(&detail, 6, scene_number(threads[cycle[at].other]));
    }
    add_part(&event, wakes ? 20 : 4, &detail);
    add_part(&b->verbose, 2, &event);
}

static void add_compact(bundle *b, size_t at, int64_t time_ns)
{
    bool wakes = cycle[at].state == WAKES;
    add_varint(&b->fields[wakes ? 7 : 1], (uint64_t)(time_ns - b->last_ns[wakes]));
    b->last_ns[wakes] = time_ns;
    add_varint(&b->fields[wakes ? 8 : 3], (uint64_t)scene_number(threads[cycle[at].other]));
    add_varint(&b->fields[wakes ? 11 : 6], (uint64_t)cycle[at].other);
    if (!wakes)
        add_varint(&b->fields[2], (uint64_t)cycle[at].state);
    else if (scene_number("version") >= 14)
        add_varint(&b->fields[12], (uint64_t)cycle[at].flags);
}

static void write_bundle(int cpu, int64_t from_ns, int64_t to_ns, bool is_compact, bool follows_loss)
{
    static bundle b;
    memset(&b, 0, sizeof b);
    for (int64_t start_ns = from_ns; start_ns < to_ns; start_ns += CYCLE_MS * MS)
        for (size_t at = 0; at < sizeof cycle / sizeof *cycle; at++)
            if (cycle[at].cpu == cpu)
                (is_compact ? add_compact : add_verbose)(
                    &b, at, start_ns + cycle[at].ms * MS - (cpu == 1 ? 2000 - (int64_t)at : 0));
    message compact = {0};
    for (size_t at = 0; at < sizeof threads / sizeof *threads; at++)
        add_text(&compact, 5, threads[at]);
    for (uint64_t field = 1; field <= 12; field++)
        if (b.fields[field].size > 0)
            add_part(&compact, field, &b.fields[field]);
    add_number(&b.verbose, 1, cpu);
    add_number(&b.verbose, 3, follows_loss);
    if (is_compact)
        add_part(&b.verbose, 4, &compact);
    write_packet(1, &b.verbose);
}

/* The second CPU's events come a step late. With `overflows`, the first CPU loses 200 ms. */
static int trace_scheduler(const char *config)
{
    long version = scene_number("version");
    if (strstr(config, "\"sched/sched_switch\"") == NULL ||
        strstr(config, "\"sched/sched_waking\"") == NULL ||
        (version < 11 && strstr(config, "compact_sched") != NULL))
        return 1;
    bool is_compact = strstr(config, "compact_sched { enabled: true }") != NULL;
    const int64_t step_ns = 200 * MS;
    int64_t from_ns = clock_ns(CLOCK_BOOTTIME);
    bool is_last = false;
    for (int step = 0; !is_last; step++, from_ns += step_ns) {
        while (clock_ns(CLOCK_BOOTTIME) < from_ns + step_ns)
            usleep(20000);
        is_last = is_interrupted && clock_ns(CLOCK_BOOTTIME) < from_ns + step_ns + 100 * MS;
        bool overflows = scene_number("overflows");
        if (!overflows || step != 4)
            write_bundle(0, from_ns, from_ns + step_ns, is_compact, overflows && step == 5);
        if (step > 0)
            write_bundle(1, from_ns - step_ns, is_last ? from_ns + step_ns : from_ns, is_compact, false);
        if (fflush(stdout) != 0)
            return 1;
    }
    return 0;
}

static int trace_power(const char *config)
{
    const char *period = strstr(config, "battery_poll_ms:");
    if (period == NULL || (scene_number("version") < 15 && strstr(config, "BATTERY_COUNTER_VOLTAGE") != NULL))
        return 1;
    for (bool is_first = true; !is_interrupted; is_first = false) {
        read_scene();
        write_battery(config);
        if (scene_number("rails") && strstr(config, "collect_power_rails: true") != NULL)
            write_rails(is_first);
        if (fflush(stdout) != 0)
            return 1;
        usleep(1000 * (useconds_t)strtol(strchr(period, ':') + 1, NULL, 10));
    }
    return 0;
}

int main(int argc, char **argv)
{
    enter_scene(argc, argv);
    char config[4096] = "";
    (void)!fread(config, 1, sizeof config - 1, stdin);
    if (argc != 6 || !is(argv[1], "--txt") || !is(argv[2], "-c") || !is(argv[3], "-") || !is(argv[4], "-o") ||
        !is(argv[5], "-") || !scene_number("traced") || strstr(config, "buffers") == NULL)
        return 1;
    /* Without both, the packets would stay in a buffer until the trace ends. */
    if (strstr(config, "write_into_file: true") == NULL || strstr(config, "flush_period_ms") == NULL)
        return 1;
    if (strstr(config, "\"linux.ftrace\"") != NULL)
        return trace_scheduler(config);
    return strstr(config, "\"android.power\"") != NULL ? trace_power(config) : 1;
}
