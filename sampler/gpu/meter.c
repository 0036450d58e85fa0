#include "gpu/meter.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    hws_column all[HWS_MALI_MAX_RAW + HWS_GPU_GAUGES];
    uint32_t count;
} columns;

static bool is_counted(hws_gpu_route route)
{
    return route == HWS_ROUTE_COUNTERS || route == HWS_ROUTE_ESTIMATE;
}

static bool is_read(hws_gpu_route route)
{
    return route == HWS_ROUTE_FILE || route == HWS_ROUTE_FDINFO;
}

static bool is_gauge(const char *name)
{
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        if (strcmp(name, hws_gpu_gauge_name(gauge)) == 0)
            return true;
    return false;
}

static void add_column(const hws_gpu_meter *meter, columns *to, const char *counter, double scale)
{
    to->all[to->count++] =
        (hws_column){.counter = counter, .part = meter->part[0] != '\0' ? meter->part : NULL, .scale = scale};
}

static void add_gauge_column(const hws_gpu_meter *meter, columns *to, hws_gpu_gauge gauge)
{
    add_column(meter, to, hws_gpu_gauge_name(gauge), gauge == HWS_GPU_UTIL ? 100.0 / HWS_GPU_FULL_LOAD : 1);
}

/* Only the first GPU's counters can be asked for by name; of another's, the user gets a note. */
static void leave_out(const hws_gpu_meter *meter, const char *counter, const hws_error *why)
{
    char cause[HWS_TEXT_SIZE + 64];
    snprintf(cause, sizeof cause, "Left out of @%s: %s", meter->part, why->cause);
    if (meter->part[0] == '\0')
        hws_leave_out(meter->output, counter, why);
    else
        hws_add_note(meter->output, cause, why->remedy);
}

static void choose_routes(hws_gpu_meter *meter)
{
    hws_gpu_choose_routes(meter->request->os, meter->gpu, &meter->files, meter->routes);
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        if (!hws_request_has(meter->request, hws_gpu_gauge_name(gauge)))
            meter->routes[gauge] = HWS_ROUTE_NONE;
}

/* Gives the counter's column. */
static unsigned add_counter(hws_gpu_meter *meter, columns *to, const hws_mali_raw *raw)
{
    unsigned at = 0;
    while (at < to->count && strcmp(to->all[at].counter, raw->name) != 0)
        at++;
    if (at == to->count && hws_mali_decoder_add(&meter->counting.decoder, raw))
        add_column(meter, to, raw->name, 1);
    return at;
}

static void choose_counters(hws_gpu_meter *meter, columns *to)
{
    const hws_mali_product *product = meter->gpu->product;
    hws_mali_raw raw;
    for (size_t at = 0; at < meter->request->counter_count; at++)
        if (hws_mali_find_raw(product, meter->request->counters[at], &raw))
            add_counter(meter, to, &raw);
    if ((is_counted(meter->routes[HWS_GPU_UTIL]) || is_counted(meter->routes[HWS_GPU_FREQ])) &&
        (hws_mali_find_raw(product, "MaliGPUActiveCy", &raw) ||
         hws_mali_find_raw(product, "MaliGPUAnyQueueActiveCy", &raw)))
        meter->counting.active_column = add_counter(meter, to, &raw);
}

static hws_status open_counters(hws_gpu_meter *meter, hws_error *error)
{
    hws_gpu_counting *counting = &meter->counting;
    hws_gpu_route *routes = meter->routes;
    columns chosen = {.count = 0};
    choose_counters(meter, &chosen);
    if (chosen.count == 0)
        return HWS_OK;
    if (hws_gpu_counting_open(counting, meter->request, meter->gpu, &meter->gpu->no_counters) != HWS_OK) {
        choose_routes(meter);
        return HWS_OK;
    }
    if (counting->reader.is_oversized)
        hws_add_note(
            meter->output,
            "The GPU's driver gives more counter blocks than the GPU has; shader core counts may be wrong",
            NULL);
    if (!counting->reader.has_cycles && routes[HWS_GPU_FREQ] == HWS_ROUTE_ESTIMATE)
        routes[HWS_GPU_FREQ] = HWS_ROUTE_NONE;
    if (!counting->reader.has_cycles && routes[HWS_GPU_UTIL] == HWS_ROUTE_ESTIMATE && meter->gpu->max_hz == 0)
        routes[HWS_GPU_UTIL] = HWS_ROUTE_NONE;
    if ((counting->with_util = is_counted(routes[HWS_GPU_UTIL])))
        add_gauge_column(meter, &chosen, HWS_GPU_UTIL);
    if ((counting->with_freq = is_counted(routes[HWS_GPU_FREQ])))
        add_gauge_column(meter, &chosen, HWS_GPU_FREQ);
    counting->output = meter->output;
    hws_stream_plan plan = {.columns = chosen.all, .width = chosen.count, .label = meter->gpu->name};
    return hws_add_stream(meter->output, &plan, &counting->ring, error);
}

static int64_t gauge_period(const hws_gpu_meter *meter)
{
    int64_t interval_ns = meter->request->interval_ns;
    return interval_ns == 0 || interval_ns > HWS_GPU_FILE_PERIOD_NS ? interval_ns : HWS_GPU_FILE_PERIOD_NS;
}

static hws_status open_gauges(hws_gpu_meter *meter, hws_error *error)
{
    columns chosen = {.count = 0};
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        const char *name = hws_gpu_gauge_name(gauge);
        if (is_read(meter->routes[gauge])) {
            add_gauge_column(meter, &chosen, gauge);
        } else if (meter->routes[gauge] == HWS_ROUTE_NONE && hws_request_has(meter->request, name)) {
            hws_error why;
            hws_gpu_explain_no_route(meter->gpu, gauge, &why);
            leave_out(meter, name, &why);
        }
    }
    hws_stream_plan plan = {.columns = chosen.all,
                            .width = chosen.count,
                            .period_ns = gauge_period(meter),
                            .label = meter->gpu->name};
    return chosen.count > 0 ? hws_add_stream(meter->output, &plan, &meter->gauge_ring, error) : HWS_OK;
}

hws_status hws_gpu_meter_open(hws_gpu_meter *meter, const hws_request *request, hws_output *output,
                              hws_gpu *gpu, unsigned number, hws_error *error)
{
    meter->request = request;
    meter->output = output;
    meter->gpu = gpu;
    if (number > 0)
        snprintf(meter->part, sizeof meter->part, "gpu%u", number);
    hws_gpu_files_open(request->os, gpu, number == 0, &meter->files);
    choose_routes(meter);
    hws_status status = hws_gpu_has_counters(gpu) ? open_counters(meter, error) : HWS_OK;
    for (size_t at = 0; !hws_gpu_has_counters(gpu) && at < request->counter_count; at++)
        if (!is_gauge(request->counters[at]))
            leave_out(meter, request->counters[at], &gpu->no_counters);
    return status == HWS_OK ? open_gauges(meter, error) : status;
}

static void read_gauges(hws_gpu_meter *meter, int64_t now_ns, int64_t values[HWS_GPU_GAUGES])
{
    const hws_os *os = meter->request->os;
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        values[gauge] = HWS_NOT_MEASURED;
    if (meter->routes[HWS_GPU_UTIL] == HWS_ROUTE_FDINFO || meter->routes[HWS_GPU_MEMORY] == HWS_ROUTE_FDINFO)
        hws_drm_usage_read(os, meter->gpu, &meter->usage, now_ns, values);
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        if (meter->routes[gauge] == HWS_ROUTE_FILE)
            values[gauge] = hws_gpu_files_read(os, &meter->files, gauge);
    meter->read_ns = now_ns;
}

void hws_gpu_meter_start(hws_gpu_meter *meter, int64_t start_ns)
{
    int64_t unused[HWS_GPU_GAUGES];
    read_gauges(meter, start_ns, unused);
    meter->row_start_ns = meter->polled_ns = meter->counted_ns = start_ns;
    if (meter->counting.ring != NULL)
        hws_gpu_counting_start(&meter->counting);
}

static void write_gauges(hws_gpu_meter *meter, int64_t end_ns)
{
    int64_t *row = hws_row_begin(meter->gauge_ring);
    for (unsigned gauge = 0, column = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        unsigned readings = meter->readings[gauge];
        if (row != NULL && is_read(meter->routes[gauge]))
            row[column++] = readings > 0 ? meter->sums[gauge] / readings : HWS_NOT_MEASURED;
        meter->sums[gauge] = meter->readings[gauge] = 0;
    }
    if (row != NULL)
        hws_row_commit(meter->gauge_ring, meter->row_start_ns, end_ns);
    meter->row_start_ns = end_ns;
}

/* Whether this poll is the nearest to `period_ns` after `since_ns`. */
static bool is_due(const hws_interval *interval, int64_t poll_ns, int64_t since_ns, int64_t period_ns)
{
    return interval->last || period_ns <= poll_ns || interval->end_ns - since_ns >= period_ns - poll_ns / 2;
}

static void poll_gauges(hws_gpu_meter *meter, const hws_interval *interval, int64_t poll_ns)
{
    if (!is_due(interval, poll_ns, meter->read_ns,
                meter->request->interval_ns > 0 ? HWS_GPU_FILE_PERIOD_NS : 0))
        return;
    int64_t values[HWS_GPU_GAUGES];
    read_gauges(meter, interval->end_ns, values);
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        if (values[gauge] == HWS_NOT_MEASURED)
            continue;
        meter->sums[gauge] += values[gauge];
        meter->readings[gauge]++;
    }
    if (is_due(interval, poll_ns, meter->row_start_ns, gauge_period(meter)))
        write_gauges(meter, interval->end_ns);
}

void hws_gpu_meter_poll(hws_gpu_meter *meter, const hws_interval *interval, int64_t poll_ns)
{
    hws_gpu_counting *counting = &meter->counting;
    if (interval->start_ns > meter->polled_ns) /* The machine slept. */
        meter->row_start_ns = interval->start_ns;
    meter->polled_ns = interval->end_ns;
    if (counting->ring != NULL &&
        (counting->reader.is_timed || is_due(interval, poll_ns, meter->counted_ns, counting->period_ns))) {
        meter->counted_ns = interval->end_ns;
        hws_gpu_counting_poll(counting, interval,
                              counting->with_util
                                  ? hws_gpu_files_read(meter->request->os, &meter->files, HWS_GPU_FREQ)
                                  : HWS_NOT_MEASURED);
    }
    if (meter->gauge_ring != NULL)
        poll_gauges(meter, interval, poll_ns);
}

void hws_gpu_meter_close(hws_gpu_meter *meter)
{
    hws_gpu_counting_close(&meter->counting);
    hws_gpu_files_close(meter->request->os, &meter->files);
    hws_drm_usage_free(&meter->usage);
}
