#include "support/cpu_rig.h"

#include <stdio.h>

#include "core/sampling/sampler.h"

cpu_rig_state cpu_rig;
static uint32_t widths[HWS_MAX_STREAMS];

static void open_context(void)
{
    hws_context_close(cpu_rig.context);
    ck_assert_int_eq(hws_context_open(&(hws_context_options){.os = &fake.os}, &cpu_rig.context, NULL),
                     HWS_OK);
}

static void take_stream(void *self, int32_t index, const hws_stream *stream)
{
    widths[index] = stream->width;
}

static void take_series(void *self, int32_t index, const hws_series *series)
{
    ck_assert_int_eq(hws_series_set_add(cpu_rig.series, series, NULL), HWS_OK);
}

static void take_rows(void *self, int32_t stream, const int64_t *row, size_t count)
{
    for (; count > 0; count--, row += HWS_ROW_HEAD + widths[stream]) {
        int64_t ns = row[HWS_ROW_END] - row[HWS_ROW_START];
        for (int32_t index = 0; index < hws_series_set_count(cpu_rig.series); index++) {
            const hws_series *series = hws_series_set_get(cpu_rig.series, index);
            if (series->stream == stream && series->kind != HWS_DERIVED)
                hws_sum_add(&cpu_rig.sums[index], series->kind, row[HWS_ROW_HEAD + series->column], ns, ns);
        }
    }
}

static void take_event(void *self, const hws_event *event)
{
    size_t used = strlen(cpu_rig.statements);
    snprintf(cpu_rig.statements + used, sizeof cpu_rig.statements - used, "%s=%s\n", event->name,
             event->detail);
}

static void drain(void)
{
    hws_sampler_drain(cpu_rig.sampler, &(hws_sink){NULL, take_stream, take_series, take_rows, take_event});
}

hws_status cpu_rig_try(hws_sampler_options options)
{
    open_context();
    cpu_rig.series = hws_series_set_new();
    cpu_rig.statements[0] = '\0';
    cpu_rig_forget();
    hws_status status = hws_sampler_open(cpu_rig.context, &options, &cpu_rig.sampler, &cpu_rig.error);
    if (status == HWS_OK && (status = hws_sampler_start(cpu_rig.sampler, &cpu_rig.error)) == HWS_OK)
        drain();
    return status;
}

void cpu_rig_start(hws_sampler_options options)
{
    ck_assert_msg(cpu_rig_try(options) == HWS_OK, "%s", cpu_rig.error.cause);
}

void cpu_rig_run(int64_t ns, int task_cpu)
{
    fake_pass(ns, task_cpu);
    hws_pacing_step(cpu_rig.sampler, false);
    drain();
}

void cpu_rig_forget(void)
{
    memset(cpu_rig.sums, 0, sizeof cpu_rig.sums);
}

void cpu_rig_close(void)
{
    hws_sampler_close(cpu_rig.sampler);
    hws_series_set_free(cpu_rig.series);
    cpu_rig.sampler = NULL;
    cpu_rig.series = NULL;
    ck_assert_int_eq(fake.open_count, 0);
}

bool cpu_rig_has(const char *series)
{
    return hws_series_set_find(cpu_rig.series, series) != HWS_NONE;
}

hws_reading cpu_rig_read(const char *series)
{
    ck_assert_msg(cpu_rig_has(series), "there is no %s", series);
    return hws_series_read(cpu_rig.series, hws_series_set_find(cpu_rig.series, series), cpu_rig.sums);
}

static const char *or_empty(const char *text)
{
    return text != NULL ? text : "";
}

static void keep_counter(void *arg, const hws_counter *counter)
{
    listed_counter *found = arg;
    found->status = counter->status;
    snprintf(found->name, sizeof found->name, "%s", counter->name);
    snprintf(found->unit, sizeof found->unit, "%s", or_empty(counter->unit));
    snprintf(found->formula, sizeof found->formula, "%s", or_empty(counter->formula));
    snprintf(found->text, sizeof found->text, "%s %s %s", or_empty(counter->description),
             or_empty(counter->reason), or_empty(counter->remedy));
    uint64_t *fields[] = {&found->type, &found->config, &found->config1};
    for (size_t at = 0; at < counter->attribute_count && at < HWS_LENGTH(fields); at++)
        *fields[at] = counter->attributes[at].value;
}

listed_counter cpu_rig_find(hws_target_kind kind, int pid, const char *name)
{
    open_context();
    listed_counter found = {0};
    hws_status status =
        hws_find_counters(cpu_rig.context, &(hws_target){kind, pid, "app"}, name, keep_counter, &found, NULL);
    found.status = status != HWS_OK ? status : found.status;
    return found;
}
