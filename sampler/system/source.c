/* The source of sys.*: it lists, opens and paces the sensors, all on one polling thread. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/lines.h"
#include "system/machine.h"
#include "system/sensor.h"

#define FASTEST_NS (100 * HWS_MS)
#define SLOWEST_NS (1000 * HWS_MS)

/* Quick ones first: a thermal zone or a battery can take milliseconds to answer. */
static const hws_sensor *const sensors[] = {
    &hws_utilisation_sensor, &hws_memory_sensor, &hws_clocks_sensor,  &hws_pressure_sensor,
    &hws_waits_sensor,       &hws_disks_sensor,  &hws_network_sensor, &hws_bus_sensor,
    &hws_npu_sensor,         &hws_power_sensor,  &hws_thermal_sensor,
};

static const hws_preset presets[] = {
    {"sys.load", "CPU utilisation, memory and pressure."},
    {"sys.io", "Disk and network traffic, and the CPUs' waits for disks."},
    {"sys.clocks", "CPU clocks and their caps, and the memory bus's clock."},
    {"sys.heat", "Temperatures, cooling devices and what they throttle."},
    {"sys.battery", "Power, energy and the battery's state."},
    {NULL},
};

typedef struct {
    hws_panel panel;
    hws_ring *ring; /* NULL when the sensor is not in use. */
    int64_t *values;
    int64_t since_ns;
    int64_t due_ns;
} reader;

typedef struct {
    reader readers[HWS_LENGTH(sensors)];
    int64_t poll_ns;
    int64_t polled_ns;
} system_source;

static bool has_silent_column(const hws_panel *panel, const char *counter)
{
    for (uint32_t at = 0; at < panel->width; at++)
        if (strcmp(panel->channels[at].counter, counter) == 0)
            return true;
    return false;
}

static hws_counter as_unreadable(hws_panel *panel, hws_counter counter)
{
    int cause = panel->read_error;
    counter.status = cause == EACCES || cause == EPERM ? HWS_ERR_DENIED : HWS_ERR_SYSTEM;
    counter.reason = panel->reason;
    counter.remedy = counter.status == HWS_ERR_DENIED ? "run hwscope as root" : NULL;
    if (cause == 0 || cause == ERANGE)
        counter.reason = "its files hold no value that can be true";
    else
        snprintf(panel->reason, sizeof panel->reason, "its files open, but cannot be read: %s",
                 strerror(cause));
    return counter;
}

/* A sensor that is broken or that this user may not read is worth a note; one that the machine lacks is not.
 */
static hws_counter as_found(const hws_sensor *sensor, hws_panel *panel, hws_counter counter)
{
    if (counter.kind == HWS_DERIVED ? panel->width > 0 : hws_panel_has(panel, counter.name))
        return counter;
    if (has_silent_column(panel, counter.name))
        return as_unreadable(panel, counter);
    bool denied = panel->system_error == EACCES;
    counter.status = denied ? HWS_ERR_DENIED : HWS_ERR_UNSUPPORTED;
    counter.reason = denied ? "this user may not read its files" : sensor->missing;
    counter.remedy = denied ? "run hwscope as root" : sensor->remedy;
    if (!denied && counter.presets != NULL && hws_after(counter.presets, "overview ") != NULL)
        counter.presets = hws_after(counter.presets, "overview ");
    return counter;
}

static void list(const hws_query *query)
{
    hws_request request = {.context = query->context, .os = query->context->os, .target = *query->target};
    for (size_t at = 0; at < HWS_LENGTH(sensors); at++) {
        hws_panel panel = {0};
        for (const hws_counter *counter = sensors[at]->counters; counter->name != NULL; counter++) {
            if (!hws_query_wants(query, counter->name, counter->presets))
                continue;
            if (panel.request == NULL) {
                panel.request = &request;
                hws_panel_open(&panel, sensors[at], NULL);
            }
            hws_counter found = as_found(sensors[at], &panel, *counter);
            hws_offer(query, &found);
        }
        hws_panel_close(&panel, sensors[at]);
    }
}

static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE)
        return;
    hws_describe_machine(context, facts);
    hws_request request = {.context = context, .os = context->os};
    for (size_t at = 0; at < HWS_LENGTH(sensors); at++) {
        if (sensors[at]->name == NULL)
            continue;
        hws_panel panel = {.request = &request};
        hws_panel_open(&panel, sensors[at], NULL);
        hws_counter first = as_found(sensors[at], &panel, sensors[at]->counters[0]);
        hws_fact_source(facts, sensors[at]->name, first.status == HWS_OK, first.reason, first.remedy);
        hws_panel_close(&panel, sensors[at]);
    }
}

static bool is_wanted(const hws_sensor *sensor, const hws_request *request)
{
    for (const hws_counter *counter = sensor->counters; counter->name != NULL; counter++)
        if (hws_request_has(request, counter->name))
            return true;
    return false;
}

static hws_status add_stream(reader *r, hws_error *error)
{
    const hws_panel *panel = &r->panel;
    hws_column *columns = calloc(panel->width, sizeof *columns);
    r->values = calloc(panel->width, sizeof *r->values);
    hws_status status = columns != NULL && r->values != NULL ? HWS_OK : hws_fail_memory(error);
    uint32_t width = 0;
    for (uint32_t at = 0; status == HWS_OK && at < panel->width; at++) {
        const hws_channel *channel = &panel->channels[at];
        if (channel->answers)
            columns[width++] =
                (hws_column){channel->counter, *channel->part != '\0' ? channel->part : NULL, channel->scale};
    }
    hws_stream_plan plan = {.columns = columns, .width = width, .period_ns = panel->period_ns};
    if (status == HWS_OK && width > 0)
        status = hws_add_stream(panel->output, &plan, &r->ring, error);
    free(columns);
    return status;
}

static hws_status open_reader(reader *r, const hws_sensor *sensor, hws_error *error)
{
    const hws_request *request = r->panel.request;
    bool wanted = is_wanted(sensor, request);
    if (!wanted && sensor->state_conditions == NULL)
        return HWS_OK;
    hws_status status = hws_panel_open(&r->panel, sensor, error);
    if (status != HWS_OK)
        return status;
    if (sensor->state_conditions != NULL && r->panel.width > 0)
        sensor->state_conditions(&r->panel);
    for (const hws_counter *counter = sensor->counters; counter->name != NULL; counter++)
        if (hws_request_has(request, counter->name) && !hws_panel_has(&r->panel, counter->name)) {
            hws_error why;
            hws_set_error(&why, HWS_ERR_SYSTEM, r->panel.system_error, "its file cannot be read");
            hws_leave_out(r->panel.output, counter->name, &why);
        }
    if (wanted && r->panel.width > 0)
        return add_stream(r, error);
    hws_panel_close(&r->panel, sensor);
    return HWS_OK;
}

static hws_status open_source(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    system_source *source = *self = calloc(1, sizeof *source);
    if (source == NULL)
        return hws_fail_memory(error);
    /* A long interval is a whole number of polls, so that slow sensors keep their own rate. */
    int64_t interval_ns = request->interval_ns > FASTEST_NS ? request->interval_ns : FASTEST_NS;
    source->poll_ns = interval_ns / ((interval_ns + SLOWEST_NS - 1) / SLOWEST_NS);
    hws_status status = HWS_OK;
    for (size_t at = 0; status == HWS_OK && at < HWS_LENGTH(sensors); at++) {
        reader *r = &source->readers[at];
        int64_t polls = sensors[at]->period_ns / source->poll_ns;
        int64_t period_ns =
            sensors[at]->period_ns == 0 ? interval_ns : source->poll_ns * (polls > 0 ? polls : 1);
        r->panel = (hws_panel){.request = request, .output = output, .period_ns = period_ns};
        status = open_reader(r, sensors[at], error);
        if (r->ring != NULL)
            pace->poll_ns = source->poll_ns;
    }
    return status;
}

static void read_values(reader *r, const hws_sensor *sensor, const hws_interval *row)
{
    for (uint32_t at = 0; at < r->panel.width; at++)
        r->values[at] = HWS_NOT_MEASURED;
    sensor->read(&r->panel, row, r->values);
    r->since_ns = row->end_ns;
}

static hws_status start(void *self, int64_t start_ns, hws_error *error)
{
    system_source *source = self;
    source->polled_ns = start_ns;
    for (size_t at = 0; at < HWS_LENGTH(sensors); at++) {
        reader *r = &source->readers[at];
        r->due_ns = start_ns + r->panel.period_ns;
        if (r->ring != NULL)
            read_values(r, sensors[at], &(hws_interval){start_ns, start_ns});
    }
    return HWS_OK;
}

static void poll_sensors(void *self, const hws_interval *interval)
{
    system_source *source = self;
    int64_t asleep_ns = interval->start_ns - source->polled_ns;
    source->polled_ns = interval->end_ns;
    for (size_t at = 0; at < HWS_LENGTH(sensors); at++) {
        reader *r = &source->readers[at];
        if (r->ring == NULL)
            continue;
        /* What a total gained before a suspend is kept, in a row that skips the time asleep. */
        r->since_ns += asleep_ns;
        bool due = interval->last || r->panel.request->interval_ns == 0 ||
                   interval->end_ns >= r->due_ns - source->poll_ns / 2;
        hws_interval row = {r->since_ns, interval->end_ns, interval->last};
        if (!due || row.end_ns - row.start_ns <= sensors[at]->shortest_ns)
            continue;
        r->due_ns = row.end_ns + r->panel.period_ns;
        read_values(r, sensors[at], &row);
        int64_t *values = hws_row_begin(r->ring);
        if (values != NULL) {
            for (uint32_t column = 0; column < r->panel.width; column++)
                if (r->panel.channels[column].answers)
                    *values++ = r->values[column];
            hws_row_commit(r->ring, row.start_ns, row.end_ns);
        }
    }
}

static void close_source(void *self)
{
    system_source *source = self;
    for (size_t at = 0; at < HWS_LENGTH(sensors); at++) {
        hws_panel_close(&source->readers[at].panel, sensors[at]);
        free(source->readers[at].values);
    }
    free(source);
}

const hws_source hws_system_source = {
    .name = "system",
    .presets = presets,
    .always_open = true,
    .list = list,
    .describe = describe,
    .open = open_source,
    .start = start,
    .poll = poll_sensors,
    .close = close_source,
};
