#include "measure/measurement.h"

#include "profile/profiler.h"
#include "support/clock.h"

/* Three pumps, so that a crash costs under a second even when one of them comes late. */
#define COMMIT_PERIOD_NS (5 * PUMP_PERIOD_NS / 2)

bool measurement_check(const machine *host, const settings *wanted, problem *why)
{
    hws_sampler_options options = settings_sampler_options(wanted);
    hws_error error = {0};
    return hws_sampler_check(machine_context(host), &options, &error) == HWS_OK ||
           refuse_sampler(why, &error);
}

static bool open_writer(measurement *m, const cJSON *device, problem *why)
{
    if (m->sessions == NULL)
        return true;
    cJSON *wanted = settings_to_json(m->wanted);
    session_header header = {
        .name = m->name,
        .start_ns = m->start_ns,
        .interval_ns = m->wanted->interval_ns,
        .simulated = machine_is_simulated(m->host),
        .settings = wanted,
        .device = device,
    };
    m->writer = session_writer_open(m->sessions, &header, why);
    cJSON_Delete(wanted);
    m->session_id = m->writer != NULL ? session_writer_id(m->writer) : 0;
    return m->writer != NULL;
}

static bool start_sampler(measurement *m, problem *why)
{
    hws_error error = {0};
    if (hws_sampler_start(m->sampler, &error) != HWS_OK)
        return refuse_sampler(why, &error);
    m->progress = hws_sampler_progress(m->sampler);
    return true;
}

static bool start_both(measurement *m, const cJSON *device, problem *why)
{
    if (m->wanted->target_kind != HWS_TARGET_COMMAND) {
        bool started = start_sampler(m, why);
        m->start_ns = m->progress.start_ns;
        return started && open_writer(m, device, why);
    }
    /* A command may mark its session at once, and its wall time must not include the write to the store. */
    m->start_ns = clock_ns(CLOCK_BOOTTIME);
    if (!open_writer(m, device, why))
        return false;
    if (start_sampler(m, why))
        return true;
    problem ignored;
    if (m->writer != NULL && session_writer_finish(m->writer, &m->progress, why, &ignored))
        sessions_delete(m->sessions, m->session_id, &ignored);
    return false;
}

static void close_sampler(measurement *m)
{
    hws_sampler_close(m->sampler);
    m->sampler = NULL;
    profiler_free(m->profiler);
    m->profiler = NULL;
}

bool measurement_start(measurement *m, problem *why)
{
    hws_sampler_options options = settings_sampler_options(m->wanted);
    if (options.stacks && (options.unwinder = profiler_unwinder(m->profiler = profiler_new())) == NULL)
        return refuse_memory(why);
    cJSON *device = m->sessions != NULL ? machine_device(m->host, &options.target) : NULL;
    hws_error error = {0};
    bool started = hws_sampler_open(machine_context(m->host), &options, &m->sampler, &error) == HWS_OK
                       ? start_both(m, device, why)
                       : refuse_sampler(why, &error);
    cJSON_Delete(device);
    if (!started) {
        close_sampler(m);
        m->writer = NULL;
        m->session_id = 0;
    }
    return started;
}

enum { SINK_COUNT = 4 };

#define TEE(function, ...)                                                                                   \
    for (const hws_sink *sink = self; sink < (const hws_sink *)self + SINK_COUNT; sink++)                    \
        if (sink->function != NULL)                                                                          \
    sink->function(sink->self, __VA_ARGS__)

static void tee_stream(void *self, int32_t index, const hws_stream *stream)
{
    TEE(stream, index, stream);
}

static void tee_series(void *self, int32_t index, const hws_series *series)
{
    TEE(series, index, series);
}

static void tee_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    TEE(rows, stream, rows, count);
}

static void tee_record(void *self, const hws_record *record)
{
    for (const hws_sink *sink = self; sink < (const hws_sink *)self + SINK_COUNT; sink++)
        hws_sink_record(sink, record);
}

static void tee_event(void *self, const hws_event *event)
{
    TEE(event, event);
}

void measurement_drain(measurement *m)
{
    hws_sink sinks[SINK_COUNT] = {m->sinks[0], m->sinks[1], m->sinks[2]};
    if (m->writer != NULL)
        sinks[3] = session_writer_sink(m->writer);
    hws_sampler_drain(m->sampler,
                      &(hws_sink){sinks, tee_stream, tee_series, tee_rows, tee_event, tee_record});
    m->progress = hws_sampler_progress(m->sampler);
}

bool measurement_commit_is_due(measurement *m)
{
    int64_t now = clock_ns(CLOCK_BOOTTIME);
    if (m->writer == NULL || now - m->committed_ns < COMMIT_PERIOD_NS)
        return false;
    m->committed_ns = now;
    return true;
}

void measurement_put(measurement *m, own_values taken)
{
    for (size_t at = 0; at < taken.count; at++) {
        hws_own_value value = taken.items[at];
        value.time_ns += m->start_ns;
        hws_error error = {0};
        if (hws_sampler_put(m->sampler, &value, &error) != HWS_OK) {
            hws_sink sink = session_writer_sink(m->writer);
            sink.event(sink.self, &(hws_event){HWS_EVENT_NOTE, value.time_ns, value.time_ns, error.cause,
                                               error.remedy, "put"});
        }
        if ((at + 1) % HWS_MOST_PUT_BETWEEN_DRAINS == 0 || at + 1 == taken.count)
            measurement_drain(m);
    }
    own_values_free(&taken);
}

bool measurement_pump(measurement *m, problem *why)
{
    measurement_drain(m);
    if (!measurement_commit_is_due(m))
        return true;
    measurement_put(m, own_values_take(m->sessions, m->session_id));
    bool stop_asked = false;
    bool committed = session_writer_seal(m->writer, &m->progress, why) &&
                     session_writer_commit(m->writer, &stop_asked, why);
    m->progress.finished |= stop_asked;
    return committed;
}

void measurement_stop(measurement *m)
{
    if (m->sampler == NULL)
        return;
    hws_sampler_stop(m->sampler);
    measurement_drain(m);
    close_sampler(m);
}

bool measurement_finish(measurement *m, const problem *cut_short_by, problem *why)
{
    if (m->sampler != NULL && m->writer != NULL)
        measurement_put(m, own_values_take(m->sessions, m->session_id));
    measurement_stop(m);
    session_writer *writer = m->writer;
    m->writer = NULL;
    return writer == NULL || session_writer_finish(writer, &m->progress, cut_short_by, why);
}
