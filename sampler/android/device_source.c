/* What Android's services say of the device: its model and version, its heat, and the conditions of a
 * session. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "android/frames/timestats_switch.h"
#include "android/power/battery_service.h"
#include "android/thermal_service.h"
#include "android/tools.h"
#include "core/lines.h"
#include "core/sampling/throttling.h"
#include "os/files.h"

#define POLL_NS INT64_C(1000000000)

enum { STATUS, HOTTEST, FIRST_ZONE };

typedef struct {
    const hws_request *request;
    hws_output *output;
    hws_ring *ring;
    hws_thermal_report zones; /* The first report, whose names the columns have. */
    bool has_zones;
    bool has_stated_conditions;
    bool is_stuck;
} device;

static const hws_counter counters[] = {
    [STATUS] = {"sys.thermal_status", HWS_GAUGE, "", "Heat",
                "Android's thermal status, from 0 (not throttled) to 6 (shutting down).", NULL,
                "overview sys.heat"},
    [HOTTEST] = {"sys.temp", HWS_GAUGE, "°C", "Heat",
                 "The hottest sensor of Android's thermal service. Its parts are each sensor.", NULL,
                 "overview sys.heat"},
};

static void list(const hws_query *query)
{
    for (size_t at = 0; at < HWS_LENGTH(counters); at++) {
        hws_counter counter = counters[at];
        if (!hws_query_wants(query, counter.name, counter.presets))
            continue;
        if (!hws_has_android_tools(query->context)) {
            counter.status = HWS_ERR_UNSUPPORTED;
            counter.reason = "it comes from Android's dumpsys, which is not on PATH";
            counter.presets = NULL;
        }
        hws_offer(query, &counter);
    }
}

/* Gives the number that the property begins with, or 0. */
static long describe_property(const hws_os *os, const char *property, const char *path, hws_facts *facts)
{
    char *value;
    if (hws_run_tool(os, HWS_ARGV("getprop", property), &value) != 0)
        return 0;
    value[hws_line_length(value)] = '\0';
    hws_fact_text(facts, value, "%s", path);
    long number = strtol(value, NULL, 10);
    free(value);
    return number;
}

/* It does not try dumpsys, which could hang and hold up the start of a recording. */
static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    const hws_os *os = context->os;
    if (topic != HWS_TOPIC_DEVICE || !hws_has_android_tools(context))
        return;
    describe_property(os, "ro.product.model", "model", facts);
    describe_property(os, "ro.product.manufacturer", "android/manufacturer", facts);
    describe_property(os, "ro.build.id", "android/build", facts);
    long version = describe_property(os, "ro.build.version.release", "android/version", facts);
    bool is_too_old = version > 0 && version < 10;
    hws_fact_source(facts, "thermalservice", !is_too_old, is_too_old ? "it needs Android 10" : NULL, NULL);
}

static hws_status open_device(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    /* Someone who samples by hand would have to wait for dumpsys, so they get only what they asked for. */
    if (!hws_has_android_tools(request->context) ||
        (request->interval_ns == 0 && request->counter_count == 0))
        return HWS_OK;
    device *d = *self = calloc(1, sizeof *d);
    if (d == NULL)
        return hws_fail_memory(error);
    d->request = request;
    d->output = output;
    pace->poll_ns = POLL_NS;
    return HWS_OK;
}

static char *ask(device *d, const char *const *argv)
{
    return hws_ask_dumpsys(d->output, d->request->os, argv, &d->is_stuck);
}

static void state_app_version(device *d)
{
    char package[HWS_PACKAGE_SIZE];
    if (!hws_target_package(d->request->os, &d->request->target, package))
        return;
    char *text = ask(d, HWS_ARGV("dumpsys", "package", package));
    const char *value = text != NULL ? hws_find_value(text, "versionName") : NULL;
    if (value != NULL) {
        char version[128];
        snprintf(version, sizeof version, "%.*s", hws_line_length(value), value);
        hws_add_condition(d->output, "app_version", version);
    }
    free(text);
}

static void state_charging(device *d)
{
    char *text = ask(d, HWS_ARGV("dumpsys", "battery"));
    hws_battery_report battery;
    if (text != NULL && hws_parse_battery_service(text, &battery))
        hws_add_condition(d->output, "charging", battery.is_plugged_in ? "yes" : "no");
    free(text);
}

static void add_stream(device *d, const hws_thermal_report *report)
{
    hws_column columns[FIRST_ZONE + HWS_MAX_TEMPERATURES] = {
        [STATUS] = {"sys.thermal_status"}, [HOTTEST] = {"sys.temp", NULL, 0.001}};
    d->zones = *report;
    d->has_zones = hws_request_has(d->request, "sys.temp");
    for (size_t at = 0; at < report->count; at++)
        columns[FIRST_ZONE + at] = (hws_column){"sys.temp", report->temperatures[at].name, 0.001};
    hws_stream_plan plan = {columns, d->has_zones ? FIRST_ZONE + (uint32_t)report->count : 1, POLL_NS};
    hws_error error;
    if (hws_add_stream(d->output, &plan, &d->ring, &error) != HWS_OK)
        hws_add_note(d->output, error.cause, error.remedy);
}

static void record_heat(device *d, const hws_thermal_report *report, const hws_interval *interval)
{
    hws_report_throttling(d->output, HWS_THERMAL_STATUS_RAISED, report->status > 0, interval->end_ns);
    if (d->ring == NULL)
        add_stream(d, report);
    int64_t *row = d->ring != NULL ? hws_row_begin(d->ring) : NULL;
    if (row == NULL)
        return;
    row[STATUS] = report->status;
    if (d->has_zones)
        row[HOTTEST] = report->hottest;
    for (size_t at = 0; d->has_zones && at < d->zones.count; at++) {
        const hws_temperature *now = hws_find_temperature(report, d->zones.temperatures[at].name);
        row[FIRST_ZONE + at] = now != NULL ? now->millidegrees : HWS_NOT_MEASURED;
    }
    hws_row_commit(d->ring, interval->start_ns, interval->end_ns);
}

static void read_heat(device *d, const hws_interval *interval)
{
    bool wanted = d->request->counter_count > 0;
    char *text = ask(d, HWS_ARGV("dumpsys", "thermalservice"));
    hws_thermal_report report;
    bool understood = text != NULL && hws_parse_thermal_service(text, &report);
    if (understood && wanted)
        record_heat(d, &report, interval);
    else if (text != NULL && wanted)
        hws_add_note(d->output,
                     "No thermal status: `dumpsys thermalservice` needs Android 10, and prints nothing that "
                     "hwscope knows",
                     NULL);
    free(text);
    int64_t zone;
    if (understood && !d->has_stated_conditions && report.hottest != HWS_NOT_MEASURED &&
        hws_read_integer(d->request->os, &zone, "/sys/class/thermal/thermal_zone0/temp") != 0)
        hws_state_start_temperature(d->output, report.hottest);
}

static void poll_device(void *self, const hws_interval *interval)
{
    device *d = self;
    d->is_stuck &= interval->last;
    if (d->request->counter_count > 0 || !d->has_stated_conditions)
        read_heat(d, interval);
    if (!d->has_stated_conditions) {
        state_charging(d);
        state_app_version(d);
        if (!d->is_stuck)
            hws_timestats_tidy_up(d->output, d->request->os);
        d->has_stated_conditions = true;
    }
}

const hws_source hws_android_device_source = {
    .name = "android",
    .always_open = true,
    .list = list,
    .describe = describe,
    .open = open_device,
    .poll = poll_device,
    .close = free,
};
