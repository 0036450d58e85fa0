/* Power where the shell may not read /sys/class/power_supply, and power rails. The battery service knows the
 * charger, the voltage and the level. The current and the rails come from perfetto, and failing that the
 * current comes from the battery service of those builds that tell it. */
#include <stdio.h>
#include <stdlib.h>

#include "android/perfetto.h"
#include "android/power/battery_service.h"
#include "android/power/rails.h"
#include "core/plausible.h"

#define POLL_NS INT64_C(1000000000)
#define FIRST_POLL_NS INT64_C(50000000)
#define TRACE_PERIOD_NS INT64_C(500000000)
/* A reading stands for no longer than this, and perfetto has this long to give its first. */
#define STALE_NS INT64_C(3000000000)

enum { POWER, ENERGY, CURRENT, VOLTAGE, TEMPERATURE, LEVEL, COUNTERS, TRACE_BUFFER_KB = 256 };

static const hws_counter counters[COUNTERS] = {
    [POWER] = {"sys.power", HWS_GAUGE, "W", "Power",
               "The battery's voltage times its current, from Android's services; not measured while "
               "charging. Its parts are each power rail.",
               NULL, "overview sys.battery"},
    [ENERGY] = {"sys.energy", HWS_COUNT, "J", "Power", "The energy used, from the same meters as sys.power.",
                NULL, "sys.battery"},
    [CURRENT] = {"sys.battery_current", HWS_GAUGE, "A", "Power",
                 "The battery's current. Its sign is the vendor's choice.", NULL, "sys.battery"},
    [VOLTAGE] = {"sys.battery_voltage", HWS_GAUGE, "V", "Power", "The battery's voltage.", NULL,
                 "sys.battery"},
    [TEMPERATURE] = {"sys.battery_temp", HWS_GAUGE, "°C", "Heat", "The battery's temperature.", NULL,
                     "sys.battery"},
    [LEVEL] = {"sys.battery_level", HWS_GAUGE, "%", "Power", "The battery's charge.", NULL, "sys.battery"},
};

static const double scales[COUNTERS] = {1e-6, 1e-6, 1e-6, 1e-6, 0.1, 1};

typedef struct {
    const hws_request *request;
    hws_output *output;
    hws_pace *pace;
    int columns[COUNTERS]; /* Each counter's place in its stream, or -1 if another source serves it. */
    hws_ring *draw_ring;   /* The counters up to CURRENT, at the times when that was read. */
    hws_ring *state_ring;  /* The others, at each poll. */
    hws_tool perfetto;
    hws_rails rails;
    bool wants_rails;
    bool has_launched;
    bool has_traced_current;
    bool service_lacks_current;
    bool has_asked_current;
    int64_t start_ns;
    int64_t limit_ns;
    int64_t drawn_ns; /* When the current was last read. */
    int64_t microvolts;
    /* The battery alone has fed the device since then. INT64_MAX while it does not, or that is not known. */
    int64_t unplugged_ns;
    double factors[COUNTERS];
    bool is_stuck;
} watch;

static bool has_battery(const hws_os *os)
{
    char *text;
    hws_battery_report report;
    bool has = hws_run_tool(os, HWS_ARGV("dumpsys", "battery"), &text) == 0 &&
               hws_parse_battery_service(text, &report) && report.is_present;
    free(text);
    return has;
}

/* A preset is not held up by a dumpsys that hangs: it takes the counters, which then have no values. */
static void list(const hws_query *query)
{
    bool has_probed = false;
    for (size_t at = 0; at < COUNTERS; at++) {
        if (!hws_query_wants(query, counters[at].name, counters[at].presets))
            continue;
        if (!has_probed && (!hws_has_android_tools(query->context) ||
                            (query->preset == NULL && !has_battery(query->context->os))))
            return;
        has_probed = true;
        hws_offer(query, &counters[at]);
    }
}

static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE || !hws_has_android_tools(context))
        return;
    bool has_perfetto = hws_is_on_path(context->os, "perfetto");
    hws_fact_source(facts, "perfetto", has_perfetto,
                    has_perfetto ? NULL : "the battery's current and power rails need Android 10", NULL);
}

static hws_status add_stream(watch *m, int first, int end, int64_t period_ns, hws_ring **ring,
                             hws_error *error)
{
    hws_column columns[COUNTERS];
    uint32_t width = 0;
    for (int at = first; at < end; at++) {
        m->columns[at] = hws_request_has(m->request, counters[at].name) ? (int)width : -1;
        if (m->columns[at] >= 0)
            columns[width++] = (hws_column){counters[at].name, NULL, scales[at]};
    }
    return width > 0 ? hws_add_stream(m->output, &(hws_stream_plan){columns, width, period_ns}, ring, error)
                     : HWS_OK;
}

static hws_status open_power(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                             hws_error *error)
{
    bool wants_rails = hws_is_asked_for(output, "sys.power") || hws_is_asked_for(output, "sys.energy");
    if ((request->counter_count == 0 && !wants_rails) || !hws_has_android_tools(request->context))
        return HWS_OK;
    watch *m = *self = calloc(1, sizeof *m);
    if (m == NULL)
        return hws_fail_memory(error);
    *m = (watch){request,
                 output,
                 pace,
                 .rails = {output, TRACE_PERIOD_NS},
                 .wants_rails = wants_rails,
                 .microvolts = HWS_NOT_MEASURED,
                 .unplugged_ns = INT64_MAX};
    pace->poll_ns = FIRST_POLL_NS;
    if (hws_request_has(request, "sys.power") || hws_request_has(request, "sys.energy"))
        hws_add_condition(output, "power_meter", "battery");
    hws_status status = add_stream(m, POWER, VOLTAGE, TRACE_PERIOD_NS, &m->draw_ring, error);
    return status == HWS_OK ? add_stream(m, VOLTAGE, COUNTERS, POLL_NS, &m->state_ring, error) : status;
}

static hws_status start(void *self, int64_t start_ns, hws_error *error)
{
    watch *m = self;
    if (m != NULL)
        m->start_ns = m->drawn_ns = start_ns;
    return HWS_OK;
}

static void launch(watch *m)
{
    const hws_os *os = m->request->os;
    m->has_launched = true;
    char source[256];
    snprintf(source, sizeof source,
             "name: \"android.power\" android_power_config {\nbattery_poll_ms: %d\n"
             "battery_counters: BATTERY_COUNTER_CURRENT\n%scollect_power_rails: %s\n}",
             (int)(TRACE_PERIOD_NS / 1000000),
             hws_android_version(os) >= 15 ? "battery_counters: BATTERY_COUNTER_VOLTAGE\n" : "",
             m->wants_rails ? "true" : "false");
    hws_perfetto_start(&m->perfetto, os, TRACE_BUFFER_KB, source);
}

static void write_row(const watch *m, hws_ring *ring, int first, int end, const int64_t values[COUNTERS],
                      int64_t start_ns, int64_t end_ns)
{
    int64_t *row = ring != NULL && end_ns > start_ns ? hws_row_begin(ring) : NULL;
    if (row == NULL)
        return;
    for (int at = first; at < end; at++)
        if (m->columns[at] >= 0)
            row[m->columns[at]] = values[at];
    hws_row_commit(ring, start_ns, end_ns);
}

static void take_current(watch *m, int64_t raw, int64_t time_ns)
{
    time_ns = time_ns < m->limit_ns ? time_ns : m->limit_ns;
    if (time_ns <= m->drawn_ns)
        return;
    int64_t start_ns = time_ns - m->drawn_ns > STALE_NS ? time_ns - TRACE_PERIOD_NS : m->drawn_ns;
    m->drawn_ns = time_ns;
    int64_t values[COUNTERS] = {HWS_NOT_MEASURED, HWS_NOT_MEASURED, HWS_NOT_MEASURED};
    /* Only a current that feeds the whole device shows its unit. */
    if (start_ns < m->unplugged_ns) {
        double factor = m->factors[CURRENT];
        values[CURRENT] = hws_plausible(HWS_BATTERY_MICROAMPS, raw, &factor);
    } else if ((values[CURRENT] = hws_plausible(HWS_DRAWN_MICROAMPS, llabs(raw), &m->factors[CURRENT])) > 0) {
        if (m->microvolts > 0) {
            values[POWER] = m->microvolts * values[CURRENT] / 1000000;
            values[ENERGY] = values[POWER] * ((time_ns - start_ns) / 1000) / 1000000;
        }
        values[CURRENT] *= raw < 0 ? -1 : 1;
    }
    write_row(m, m->draw_ring, POWER, VOLTAGE, values, start_ns, time_ns);
}

static void take_packet(void *arg, hws_proto message)
{
    watch *m = arg;
    hws_power_packet packet;
    hws_read_power_packet(message, &packet);
    if (packet.time_ns < m->start_ns)
        return;
    int64_t microvolts = hws_plausible(HWS_BATTERY_MICROVOLTS, packet.voltage, NULL);
    if (microvolts != HWS_NOT_MEASURED)
        m->microvolts = microvolts;
    if (packet.current != HWS_NOT_MEASURED) {
        m->has_traced_current = true;
        take_current(m, packet.current, packet.time_ns);
    }
    if (packet.time_ns <= m->limit_ns)
        hws_rails_take(&m->rails, &packet);
}

static void read_state(watch *m, const hws_interval *interval)
{
    char *text = hws_ask_dumpsys(m->output, m->request->os, HWS_ARGV("dumpsys", "battery"), &m->is_stuck);
    hws_battery_report report;
    bool understood = text != NULL && hws_parse_battery_service(text, &report) && report.is_present;
    if (text != NULL && !understood)
        hws_add_note(m->output, "`dumpsys battery` shows no battery, or a state that was set by hand",
                     "`adb shell dumpsys battery reset` ends that");
    free(text);
    if (!understood || report.is_plugged_in)
        m->unplugged_ns = INT64_MAX;
    else if (m->unplugged_ns == INT64_MAX)
        m->unplugged_ns = interval->start_ns <= m->start_ns ? m->start_ns : interval->end_ns;
    if (!understood)
        return;
    if (report.is_plugged_in && (m->columns[POWER] >= 0 || m->columns[ENERGY] >= 0))
        hws_add_note(m->output, "Power is not measured while a charger is connected",
                     "unplug it: adb also works over Wi-Fi");
    int64_t values[COUNTERS] = {
        [VOLTAGE] = hws_plausible(HWS_BATTERY_MICROVOLTS, report.voltage, &m->factors[VOLTAGE]),
        [TEMPERATURE] = hws_is_plausible(HWS_BATTERY_DECIDEGREES, report.temperature) ? report.temperature
                                                                                      : HWS_NOT_MEASURED,
        [LEVEL] = hws_plausible(HWS_PERCENT, report.percent, NULL)};
    m->microvolts = values[VOLTAGE];
    write_row(m, m->state_ring, VOLTAGE, COUNTERS, values, interval->start_ns, interval->end_ns);
}

/* Without -f it would tell a reading that can be a minute old. With it, only the first answer is so old. */
static void ask_current(watch *m, const hws_interval *interval)
{
    char *text;
    hws_run_tool(m->request->os, HWS_ARGV("dumpsys", "battery", "get", "-f", "current_now"), &text);
    int64_t raw = hws_parse_battery_number(text);
    m->service_lacks_current = text != NULL && raw == HWS_NOT_MEASURED;
    free(text);
    if (m->service_lacks_current)
        hws_add_note(m->output,
                     "No power: neither perfetto nor `dumpsys battery` gives the battery's current",
                     "on Android 10, `adb shell setprop persist.traced.enable 1` starts perfetto's service");
    if (raw != HWS_NOT_MEASURED && m->has_asked_current)
        take_current(m, raw, interval->end_ns);
    m->has_asked_current = raw != HWS_NOT_MEASURED;
    m->drawn_ns = interval->end_ns;
}

static void poll_power(void *self, const hws_interval *interval)
{
    watch *m = self;
    m->pace->poll_ns = POLL_NS;
    m->is_stuck &= interval->last;
    m->limit_ns = interval->last ? interval->end_ns : INT64_MAX / 2;
    if (!m->has_launched && !interval->last && (m->draw_ring != NULL || m->wants_rails))
        launch(m);
    if (m->request->counter_count > 0)
        read_state(m, interval);
    hws_perfetto_read(&m->perfetto, interval->last, take_packet, m);
    m->has_traced_current &= m->perfetto.os != NULL || interval->last;
    bool has_waited = m->perfetto.os == NULL || interval->end_ns - m->start_ns > STALE_NS;
    if (m->draw_ring != NULL && !m->has_traced_current && has_waited && !m->service_lacks_current &&
        !m->is_stuck)
        ask_current(m, interval);
}

static void close_power(void *self)
{
    watch *m = self;
    hws_tool_close(&m->perfetto, 0);
    free(m);
}

const hws_source hws_android_power_source = {
    .name = "power",
    .always_open = true,
    .list = list,
    .describe = describe,
    .open = open_power,
    .start = start,
    .poll = poll_power,
    .close = close_power,
};
