#include "gpu/streams.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    hws_column all[HWS_GPU_MAX_COUNTS + HWS_GPU_GAUGES];
    uint32_t count;
} columns;

static bool is_read(hws_gpu_origin origin)
{
    return origin != HWS_FROM_NOWHERE && !hws_gpu_origin_is_counted(origin);
}

static bool is_gauge(const char *name)
{
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        if (strcmp(name, hws_gpu_gauge_name(gauge)) == 0)
            return true;
    return false;
}

static hws_column *add_column(const hws_gpu_streams *streams, columns *to, const char *counter)
{
    to->all[to->count] =
        (hws_column){.counter = counter, .part = streams->part[0] != '\0' ? streams->part : NULL};
    return &to->all[to->count++];
}

static hws_column *add_gauge_column(const hws_gpu_streams *streams, columns *to, hws_gpu_gauge gauge)
{
    hws_column *column = add_column(streams, to, hws_gpu_gauge_name(gauge));
    column->scale = gauge == HWS_GPU_UTIL ? 100.0 / HWS_GPU_FULL_LOAD : 1;
    return column;
}

/* Only the first GPU's counters can be asked for by name; of another's, the user gets a note. */
static void leave_out(const hws_gpu_streams *streams, const char *counter, const hws_error *why)
{
    char cause[HWS_TEXT_SIZE + 64];
    snprintf(cause, sizeof cause, "Left out of @%s: %s", streams->part, why->cause);
    if (streams->part[0] == '\0')
        hws_leave_out(streams->output, counter, why);
    else
        hws_add_note(streams->output, cause, why->remedy);
}

static void choose_origins(hws_gpu_streams *streams, hws_gpu_counter_use use)
{
    hws_gpu_choose_origins(streams->request->os, streams->gpu, &streams->files, use, streams->origins);
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        if (!hws_request_has(streams->request, hws_gpu_gauge_name(gauge)))
            streams->origins[gauge] = HWS_FROM_NOWHERE;
}

/* Gives the counter's column. */
static unsigned add_counter(hws_gpu_streams *streams, columns *to, const char *name)
{
    hws_gpu_tap *tap = &streams->counting.tap;
    const hws_gpu *gpu = streams->gpu;
    unsigned at = 0;
    while (at < to->count && strcmp(to->all[at].counter, name) != 0)
        at++;
    if (at == HWS_GPU_MAX_COUNTS) {
        hws_error why;
        hws_set_error(&why, HWS_ERR_LIMIT, 0, "more than %d GPU counters are chosen", HWS_GPU_MAX_COUNTS);
        hws_set_remedy(&why, "choose fewer");
        leave_out(streams, name, &why);
    } else if (at == to->count && gpu->vendor->counter_id(streams->request->os, gpu, name, &tap->ids[at])) {
        add_column(streams, to, name);
        tap->width++;
    } else if (at == to->count) {
        hws_error why;
        hws_set_error(&why, HWS_ERR_SYSTEM, 0, "the %s driver no longer tells of this counter", gpu->driver);
        leave_out(streams, name, &why);
    }
    return at;
}

static void choose_counters(hws_gpu_streams *streams, columns *to)
{
    const hws_request *request = streams->request;
    for (size_t at = 0; hws_gpu_has_counters(streams->gpu) && at < request->counter_count; at++)
        if (!is_gauge(request->counters[at]))
            add_counter(streams, to, request->counters[at]);
    choose_origins(streams,
                   to->count > 0 || !streams->gpu->counting_disturbs ? HWS_COUNT_FREELY : HWS_COUNT_NEVER);
    if (hws_gpu_origin_is_counted(streams->origins[HWS_GPU_UTIL]) ||
        hws_gpu_origin_is_counted(streams->origins[HWS_GPU_FREQ]))
        streams->counting.busy_column = add_counter(streams, to, streams->gpu->busy_counter);
}

static hws_status open_counters(hws_gpu_streams *streams, hws_error *error)
{
    hws_gpu_counting *counting = &streams->counting;
    hws_gpu_origin *origins = streams->origins;
    hws_gpu *gpu = streams->gpu;
    columns chosen = {.count = 0};
    choose_counters(streams, &chosen);
    if (chosen.count == 0)
        return HWS_OK;
    if (hws_gpu_counting_open(counting, streams->request, gpu, &gpu->no_counters) != HWS_OK) {
        hws_gpu_counting_close(counting);
        choose_origins(streams, HWS_COUNT_NEVER);
        return HWS_OK;
    }
    if (gpu->is_unproven)
        hws_add_note(streams->output, HWS_GPU_UNPROVEN, HWS_GPU_UNPROVEN_REMEDY);
    unsigned clocks = counting->tap.abilities.clocks;
    if (origins[HWS_GPU_FREQ] == HWS_FROM_CYCLES && clocks == 0)
        origins[HWS_GPU_FREQ] = HWS_FROM_NOWHERE;
    if (origins[HWS_GPU_UTIL] == HWS_FROM_CYCLES && clocks < 2 && gpu->max_hz == 0)
        origins[HWS_GPU_UTIL] = HWS_FROM_NOWHERE;
    /* The catalog could not know that the counters would be on anyway, and may have told of an estimate. */
    hws_counter load = hws_gpu_gauge_counter(HWS_GPU_UTIL, origins[HWS_GPU_UTIL]);
    if ((counting->with_util = hws_gpu_origin_is_counted(origins[HWS_GPU_UTIL])))
        add_gauge_column(streams, &chosen, HWS_GPU_UTIL)->unlisted = gpu->counting_disturbs ? &load : NULL;
    if ((counting->with_freq = hws_gpu_origin_is_counted(origins[HWS_GPU_FREQ])))
        add_gauge_column(streams, &chosen, HWS_GPU_FREQ);
    counting->output = streams->output;
    hws_stream_plan plan = {.columns = chosen.all, .width = chosen.count, .label = gpu->name};
    return hws_add_stream(streams->output, &plan, &counting->ring, error);
}

/* A whole number of intervals, or a whole fraction of one. */
static int64_t file_period(int64_t interval_ns)
{
    if (interval_ns == 0)
        return 0;
    return interval_ns <= HWS_GPU_FILE_PERIOD_NS
               ? HWS_GPU_FILE_PERIOD_NS / interval_ns * interval_ns
               : interval_ns / ((interval_ns - 1) / HWS_GPU_FILE_PERIOD_NS + 1);
}

static hws_status open_gauges(hws_gpu_streams *streams, hws_error *error)
{
    columns chosen = {.count = 0};
    hws_counter described[HWS_GPU_GAUGES];
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        hws_gpu_origin origin = streams->origins[gauge];
        described[gauge] = hws_gpu_gauge_counter(gauge, origin);
        if (is_read(origin)) {
            /* The catalog tells of the first GPU's origins. */
            add_gauge_column(streams, &chosen, gauge)->unlisted =
                streams->part[0] != '\0' ? &described[gauge] : NULL;
        } else if (origin == HWS_FROM_NOWHERE && hws_request_has(streams->request, described[gauge].name)) {
            hws_error why;
            hws_gpu_explain_no_origin(streams->gpu, gauge, &why);
            leave_out(streams, described[gauge].name, &why);
        }
    }
    int64_t interval_ns = streams->request->interval_ns;
    int64_t file_ns = streams->readings.period_ns = file_period(interval_ns);
    streams->gauge_rows.period_ns = interval_ns > file_ns ? interval_ns : file_ns;
    hws_stream_plan plan = {.columns = chosen.all,
                            .width = chosen.count,
                            .period_ns = streams->gauge_rows.period_ns,
                            .label = streams->gpu->name};
    return chosen.count > 0 ? hws_add_stream(streams->output, &plan, &streams->gauge_ring, error) : HWS_OK;
}

hws_status hws_gpu_streams_open(hws_gpu_streams *streams, const hws_request *request, hws_output *output,
                                hws_gpu *gpu, unsigned number, hws_error *error)
{
    streams->request = request;
    streams->output = output;
    streams->gpu = gpu;
    if (number > 0)
        snprintf(streams->part, sizeof streams->part, "gpu%u", number);
    hws_gpu_files_open(request->os, gpu, number == 0, &streams->files);
    hws_status status = open_counters(streams, error);
    for (size_t at = 0; !hws_gpu_has_counters(gpu) && at < request->counter_count; at++)
        if (!is_gauge(request->counters[at]))
            leave_out(streams, request->counters[at], &gpu->no_counters);
    return status == HWS_OK ? open_gauges(streams, error) : status;
}

int64_t hws_gpu_streams_poll_period(const hws_gpu_streams *streams)
{
    int64_t interval_ns = streams->request->interval_ns;
    int64_t file_ns = streams->readings.period_ns;
    if (interval_ns == 0)
        return HWS_GPU_FILE_PERIOD_NS;
    return streams->counting.ring != NULL && interval_ns < file_ns ? interval_ns : file_ns;
}

static void read_gauges(hws_gpu_streams *streams, int64_t now_ns, int64_t values[HWS_GPU_GAUGES])
{
    const hws_os *os = streams->request->os;
    const hws_gpu_origin *origins = streams->origins;
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        values[gauge] = HWS_NOT_MEASURED;
    if (origins[HWS_GPU_UTIL] == HWS_FROM_FDINFO || origins[HWS_GPU_MEMORY] == HWS_FROM_FDINFO)
        hws_drm_usage_read(os, streams->gpu, &streams->usage, now_ns, values);
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        if (is_read(origins[gauge]) && origins[gauge] != HWS_FROM_FDINFO)
            values[gauge] = hws_gpu_files_read(os, &streams->files, gauge);
}

/* A run that begins below the top clock cannot be compared with one that does not. */
static void state_cap(hws_gpu_streams *streams)
{
    int64_t cap_hz = hws_gpu_files_read(streams->request->os, &streams->files, HWS_GPU_FREQ_CAP);
    int64_t top_hz = streams->gpu->max_hz;
    char text[48];
    snprintf(text, sizeof text, "%d of %d MHz", (int)(cap_hz / 1000000), (int)(top_hz / 1000000));
    if (streams->part[0] == '\0' && cap_hz > 0 && top_hz > 0)
        hws_add_condition(streams->output, "start_gpu_cap",
                          cap_hz / 1000000 < top_hz / 1000000 ? text : "none");
}

void hws_gpu_streams_start(hws_gpu_streams *streams, int64_t start_ns)
{
    int64_t unused[HWS_GPU_GAUGES];
    if (streams->counting.ring != NULL)
        hws_gpu_tap_start(&streams->counting.tap);
    state_cap(streams);
    read_gauges(streams, start_ns, unused);
    streams->row_start_ns = streams->polled_ns = start_ns;
}

static void add_readings(hws_gpu_streams *streams, int64_t now_ns)
{
    int64_t values[HWS_GPU_GAUGES];
    read_gauges(streams, now_ns, values);
    double weight = streams->unread_ns > 0 ? (double)streams->unread_ns : 1;
    streams->unread_ns = 0;
    for (hws_gpu_gauge gauge = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        if (values[gauge] == HWS_NOT_MEASURED)
            continue;
        streams->sums[gauge] += (double)values[gauge] * weight;
        streams->weights[gauge] += weight;
    }
}

static void write_gauges(hws_gpu_streams *streams, int64_t end_ns)
{
    int64_t *row = hws_row_begin(streams->gauge_ring);
    for (unsigned gauge = 0, column = 0; gauge < HWS_GPU_GAUGES; gauge++) {
        double weight = streams->weights[gauge];
        if (row != NULL && is_read(streams->origins[gauge]))
            row[column++] = weight > 0 ? (int64_t)(streams->sums[gauge] / weight + 0.5) : HWS_NOT_MEASURED;
        streams->sums[gauge] = streams->weights[gauge] = 0;
    }
    if (row != NULL)
        hws_row_commit(streams->gauge_ring, streams->row_start_ns, end_ns);
    streams->row_start_ns = end_ns;
}

void hws_gpu_streams_poll(hws_gpu_streams *streams, const hws_interval *interval)
{
    hws_gpu_counting *counting = &streams->counting;
    bool ends_row = hws_gpu_beat_count(&streams->gauge_rows, interval) > 0;
    bool reads_files = hws_gpu_beat_count(&streams->readings, interval) > 0 || ends_row;
    if (counting->ring != NULL)
        hws_gpu_counting_poll(counting, interval,
                              counting->with_util
                                  ? hws_gpu_files_read(streams->request->os, &streams->files, HWS_GPU_FREQ)
                                  : HWS_NOT_MEASURED);

    if (interval->start_ns > streams->polled_ns) /* The machine slept. */
        streams->row_start_ns = interval->start_ns;
    streams->polled_ns = interval->end_ns;
    streams->unread_ns += interval->end_ns - interval->start_ns;
    if (streams->gauge_ring != NULL && reads_files)
        add_readings(streams, interval->end_ns);
    if (streams->gauge_ring != NULL && ends_row)
        write_gauges(streams, interval->end_ns);
}

void hws_gpu_streams_close(hws_gpu_streams *streams)
{
    hws_gpu_counting_close(&streams->counting);
    hws_gpu_files_close(streams->request->os, &streams->files);
    hws_drm_usage_free(&streams->usage);
}
