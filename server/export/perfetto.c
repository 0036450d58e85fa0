/* The Trace Event Format's JSON, which Perfetto's UI opens: a counter track for each series, markers as
 * instants, and spans, kernels and frames as slices. Times are microseconds from the session's start. */
#include <math.h>

#include "explain/explain.h"
#include "explain/wording.h"
#include "export/flame_chart.h"
#include "export/perfetto_schedule.h"
#include "export/writers.h"
#include "session/loss.h"
#include "session/records.h"

/* Slices that may overlap without nesting have to be asynchronous, which takes an id for each. */
typedef struct {
    text *out;
    int64_t next_id;
} perfetto;

/* No real process has the second number. */
enum { PROCESS = 1, STACKS_PROCESS = 1 << 30 };

static void write_time(text *out, const char *key, int64_t ns)
{
    text_add(out, key);
    text_number(out, (double)ns / 1000);
}

/* Leaves the object open. */
static void begin_event(text *out, char phase, const char *name, int64_t at_ns)
{
    text_printf(out, ",\n{\"ph\":\"%c\",\"pid\":%d,\"name\":", phase, PROCESS);
    json_print_text(out, name);
    write_time(out, ",\"ts\":", at_ns);
}

static void write_loose_slice(perfetto *self, const char *category, const hws_event *event)
{
    begin_event(self->out, 'b', event->name, event->start_ns);
    text_printf(self->out, ",\"cat\":\"%s\",\"id\":%lld,\"args\":{\"detail\":", category,
                (long long)++self->next_id);
    json_print_text(self->out, event->detail);
    text_add(self->out, "}}");
    begin_event(self->out, 'e', event->name, event->end_ns);
    text_printf(self->out, ",\"cat\":\"%s\",\"id\":%lld}", category, (long long)self->next_id);
}

static bool write_event(void *arg, const hws_event *event)
{
    perfetto *self = arg;
    if (event->kind == HWS_EVENT_KERNEL) {
        write_loose_slice(self, "kernel", event);
    } else if (event->kind == HWS_EVENT_MARKER) {
        begin_event(self->out, 'i', event->name, event->start_ns);
        text_add(self->out, ",\"cat\":\"marker\",\"s\":\"p\"}");
    } else {
        begin_event(self->out, 'X', event->name, event->start_ns);
        write_time(self->out, ",\"dur\":", event->end_ns - event->start_ns);
        text_printf(self->out, ",\"cat\":\"span\",\"tid\":%d}", event->thread);
    }
    return !self->out->failed;
}

static bool write_frame(void *arg, const hws_record *frame)
{
    perfetto *self = arg;
    int64_t jank = frame->values[HWS_FRAME_JANK].number;
    write_loose_slice(self, "frame",
                      &(hws_event){.name = "frame",
                                   .detail = jank == 2   ? "big jank"
                                             : jank == 1 ? "jank"
                                                         : "",
                                   .start_ns = frame->start_ns,
                                   .end_ns = frame->end_ns});
    return !self->out->failed;
}

static void write_slow_frames(perfetto *self, const explanation *found)
{
    for (const slow_episode *slow = found->slow; slow < found->slow + found->slow_count; slow++) {
        text sentence = {0};
        word_slow_episode(&sentence, slow);
        write_loose_slice(self, "slow frame",
                          &(hws_event){.name = text_string(&sentence),
                                       .detail = cause_name(slow->cause),
                                       .start_ns = slow->range.from_ns,
                                       .end_ns = slow->range.to_ns});
        self->out->failed |= !text_finish(&sentence);
    }
}

static bool write_thread_name(void *out, const hws_record *thread)
{
    text_printf(out, ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%lld,\"name\":\"thread_name\",\"args\":{\"name\":",
                PROCESS, (long long)thread->values[HWS_THREAD_ID].number);
    json_print_text(out, thread->values[HWS_THREAD_NAME].bytes);
    text_add(out, "}}");
    return true;
}

/* A counter track holds its last value and cannot be empty, so a gap is shown as a slice that names it. */
static void write_gap(perfetto *self, const char *series, int64_t from_ns, int64_t to_ns)
{
    if (from_ns < to_ns)
        write_loose_slice(
            self, "gap",
            &(hws_event){.name = "not measured", .detail = series, .start_ns = from_ns, .end_ns = to_ns});
}

static void write_point(text *out, const text *opening, int64_t at_ns, double value)
{
    text_append(out, opening->bytes, opening->length);
    text_number(out, value);
    write_time(out, "},\"ts\":", at_ns);
    text_add(out, "}");
}

/* A value is drawn from its time onward, so each goes at the start of its interval. Counts become rates. */
static void write_counter(perfetto *self, export_source *source, int32_t index)
{
    const hws_series *series = hws_series_set_get(source->set, index);
    bool is_rate = hws_series_is_rate(series);
    char unit[64];
    snprintf(unit, sizeof unit, "(%s%s)",
             *series->unit != '\0' ? series->unit
             : is_rate             ? "events"
                                   : "value",
             is_rate ? "/s" : "");
    text opening = {0};
    text_printf(&opening, ",\n{\"ph\":\"C\",\"pid\":%d,\"name\":", PROCESS);
    json_print_text(&opening, series->name);
    text_add(&opening, ",\"args\":{");
    json_print_text(&opening, unit);
    text_add(&opening, ":");

    double last = NAN;
    int64_t measured_until_ns = 0;
    export_rows rows = export_series_rows(source, index);
    while (!self->out->failed && export_next_row(&rows)) {
        double value = export_shown_value(&rows, 0);
        if (!isfinite(value))
            continue;
        if (!isnan(last))
            write_gap(self, series->name, measured_until_ns, rows.inside.from_ns);
        write_point(self->out, &opening, rows.inside.from_ns, value);
        last = value;
        measured_until_ns = rows.inside.to_ns;
    }
    export_close_rows(&rows);
    if (!isnan(last))
        write_point(self->out, &opening, measured_until_ns, last);
    self->out->failed |= !text_finish(&opening);
}

bool write_perfetto(export_source *source, text *out, problem *why)
{
    explanation *explained = explain(source->session, source->range, NULL, why);
    if (explained == NULL)
        return false;
    const store_session *session = reader_session(source->session);
    text title = {0};
    text_printf(&title, "%s%s", session->simulated ? "SIMULATED: " : "", session->name);
    hws_loss loss = reader_loss(source->session);
    if (loss_is_any(&loss))
        text_printf(&title, " (%s)", loss_words(&loss).text);
    text_printf(out,
                "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":",
                PROCESS);
    json_print_text(out, text_string(&title));
    text_finish(&title);
    text_add(out, "}}");

    perfetto self = {.out = out};
    for (hws_event_kind kind = 0; export_event_kinds[kind] != NULL; kind++)
        reader_events(source->session, kind, source->range, write_event, &self);
    reader_records(source->session, &hws_frame_records, source->range, write_frame, &self);
    write_slow_frames(&self, explained);
    explanation_free(explained);
    reader_records(source->session, &hws_thread_records, (time_range){0, source->range.to_ns},
                   write_thread_name, out);
    for (size_t at = 0; at < source->series.count; at++)
        write_counter(&self, source, source->series.indexes[at]);
    perfetto_write_schedule(source->session, source->range, out);
    write_flame_chart(source->session, source->range, STACKS_PROCESS, out);
    cJSON *metadata = cJSON_CreateObject();
    json_add_flag(metadata, "simulated", session->simulated);
    json_add_text(metadata, "started_at", session->started_at);
    json_add_loss(metadata, &loss);
    text_add(out, "],\n\"metadata\":");
    json_print(out, metadata);
    cJSON_Delete(metadata);
    text_add(out, "}\n");
    return true;
}
