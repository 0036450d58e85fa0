/* A sampler's life: opening its sources, starting, stopping and closing. */
#include "core/sampling/sampler.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/options.h"
#include "core/sampling/record_ring.h"
#include "core/sampling/ring.h"

static hws_status check(const hws_sampler_options *options, hws_error *error)
{
    int64_t interval = options->interval_ns;
    if (interval != 0 && (interval < HWS_MIN_INTERVAL_NS || interval > HWS_MAX_INTERVAL_NS))
        return hws_fail(error, HWS_ERR_INVALID, "the interval must be from 100 us to 60 s");
    if (options->duration_ns < 0 || options->duration_ns > INT64_MAX / 4)
        return hws_fail(error, HWS_ERR_INVALID, "the duration is out of range");
    const hws_target *target = &options->target;
    if ((target->kind == HWS_TARGET_PROCESS || target->kind == HWS_TARGET_COMMAND) && target->pid <= 0)
        return hws_fail(error, HWS_ERR_INVALID, "a process id must be positive");
    if ((target->kind == HWS_TARGET_APP || target->kind == HWS_TARGET_CGROUP) &&
        (target->name == NULL || *target->name == '\0'))
        return hws_fail(error, HWS_ERR_INVALID, "the target has no name");
    return HWS_OK;
}

static void close_source(hws_output *output)
{
    if (output->self != NULL && output->source->close != NULL)
        output->source->close(output->self);
    output->self = NULL;
    output->is_open = false;
}

/* A source's failure costs its own counters, unless it shows that nothing at all can be measured. */
static hws_status give_up(hws_output *output, hws_status status, hws_error *why, hws_error *error)
{
    close_source(output);
    why->status = status;
    if (status == HWS_ERR_NO_TARGET || status == HWS_ERR_NO_MEMORY || output->pace.is_required) {
        if (error != NULL)
            *error = *why;
        return status;
    }
    if (output->request.counter_count == 0)
        hws_add_note(output, why->cause, why->remedy);
    for (size_t at = 0; at < output->request.counter_count; at++)
        hws_leave_out(output, output->request.counters[at], why);
    return HWS_OK;
}

static hws_status open_source(hws_output *output, hws_error *error)
{
    hws_status status = hws_request_build(output, error);
    if (status != HWS_OK || (output->request.counter_count == 0 && !output->source->always_open))
        return status;
    hws_error why = {0};
    status = output->source->open(&output->request, output, &output->pace, &output->self, &why);
    output->is_open = true;
    return status == HWS_OK ? HWS_OK : give_up(output, status, &why, error);
}

static hws_status choose(hws_selection *selection, const hws_sampler_options *options, hws_error *error)
{
    const char *fallback = options->id_count == 0 ? "overview" : "";
    hws_status status = check(options, error);
    if (status == HWS_OK)
        status = hws_select_list(selection, options->counters != NULL ? options->counters : fallback, error);
    if (status == HWS_OK)
        status = hws_select_ids(selection, options->ids, options->id_count, error);
    return status == HWS_OK ? hws_selection_settle(selection, error) : status;
}

hws_status hws_sampler_check(const hws_context *context, const hws_sampler_options *options, hws_error *error)
{
    hws_sampler_options given;
    hws_copy_options(&given, sizeof given, options);
    hws_selection selection = {.context = context, .target = &given.target};
    hws_status status = choose(&selection, &given, error);
    hws_selection_free(&selection);
    return status;
}

static hws_status prepare(hws_sampler *sampler, hws_error *error)
{
    size_t count = 0;
    while (hws_sources[count] != NULL)
        count++;
    const hws_target *target = &sampler->options.target;
    sampler->selection = (hws_selection){.context = sampler->context, .target = target};
    pthread_mutex_init(&sampler->lock, NULL);
    sampler->outputs = calloc(count + 1, sizeof *sampler->outputs);
    sampler->series = hws_series_set_new();
    if (sampler->outputs == NULL || sampler->series == NULL)
        return hws_fail_memory(error);
    if (target->kind == HWS_TARGET_PROCESS || target->kind == HWS_TARGET_COMMAND)
        sampler->target_pid = target->pid;

    hws_status status = choose(&sampler->selection, &sampler->options, error);
    while (status == HWS_OK && sampler->output_count < count) {
        hws_output *output = &sampler->outputs[sampler->output_count];
        *output = (hws_output){.sampler = sampler, .source = hws_sources[sampler->output_count]};
        sampler->output_count++;
        status = open_source(output, error);
        if (status == HWS_OK)
            status = hws_selection_settle(&sampler->selection, error);
    }
    hws_memo_free(&sampler->selection.memo);
    return status;
}

static void release(hws_sampler *sampler)
{
    for (size_t at = 0; at < sampler->output_count; at++) {
        close_source(&sampler->outputs[at]);
        hws_request_free(&sampler->outputs[at].request);
    }
    for (int32_t index = 0; index < sampler->ring_count; index++)
        hws_ring_free(sampler->rings[index]);
    for (size_t at = 0; at < sampler->environment_count; at++)
        free(sampler->environment[at]);
    hws_record_ring_free(sampler->record_rings);
    hws_event_batch_deliver(hws_event_queue_take(&sampler->events), NULL);
    hws_selection_free(&sampler->selection);
    hws_series_set_free(sampler->series);
    pthread_mutex_destroy(&sampler->lock);
    free(sampler->environment);
    free(sampler->rings);
    free(sampler->outputs);
    free(sampler->sums);
    *sampler = (hws_sampler){sampler->context, sampler->os, sampler->options};
}

static void *copy_of(const void *bytes, size_t size, bool *failed)
{
    void *copy = bytes != NULL ? malloc(size + 1) : NULL;
    *failed |= bytes != NULL && copy == NULL;
    return copy != NULL ? memcpy(copy, bytes, size) : NULL;
}

static char *copy_of_text(const char *text, bool *failed)
{
    return copy_of(text, text != NULL ? strlen(text) + 1 : 0, failed);
}

static bool make_own(hws_sampler_options *options)
{
    bool failed = false;
    options->counters = copy_of_text(options->counters, &failed);
    options->ids = copy_of(options->ids, options->id_count * sizeof *options->ids, &failed);
    options->target.name = copy_of_text(options->target.name != NULL ? options->target.name : "", &failed);
    options->pids = copy_of(options->pids, options->pid_count * sizeof *options->pids, &failed);
    options->stack_event = copy_of_text(options->stack_event, &failed);
    return !failed;
}

hws_status hws_sampler_open(const hws_context *context, const hws_sampler_options *options, hws_sampler **out,
                            hws_error *error)
{
    hws_sampler *sampler = calloc(1, sizeof *sampler);
    if (sampler == NULL)
        return hws_fail_memory(error);
    hws_copy_options(&sampler->options, sizeof sampler->options, options);
    sampler->os = context->os;
    sampler->context = context;
    hws_status status = make_own(&sampler->options) ? prepare(sampler, error) : hws_fail_memory(error);
    if (status != HWS_OK) {
        hws_sampler_close(sampler);
        return status;
    }
    *out = sampler;
    return HWS_OK;
}

static hws_status reopen(hws_sampler *sampler, hws_error *error)
{
    if (sampler->is_running)
        return hws_fail(error, HWS_ERR_INVALID, "the sampler is running already");
    if (sampler->options.target.kind == HWS_TARGET_COMMAND)
        return hws_fail(error, HWS_ERR_INVALID, "a command's sampler runs only once");
    release(sampler);
    return prepare(sampler, error);
}

hws_status hws_sampler_start(hws_sampler *sampler, hws_error *error)
{
    hws_status status = sampler->was_started ? reopen(sampler, error) : HWS_OK;
    sampler->was_started = true;
    if (status != HWS_OK)
        return status;
    sampler->start_ns = sampler->sampled_until_ns = sampler->os->now(sampler->os, CLOCK_BOOTTIME);
    sampler->start_monotonic_ns = sampler->os->now(sampler->os, CLOCK_MONOTONIC);
    /* Backwards, so that the CPU's counters start last and see the least of the others' work. */
    for (size_t at = sampler->output_count; status == HWS_OK && at-- > 0;) {
        hws_output *output = &sampler->outputs[at];
        hws_error why = {0};
        if (output->is_open && output->source->start != NULL &&
            (status = output->source->start(output->self, sampler->start_ns, &why)) != HWS_OK)
            status = give_up(output, status, &why, error);
    }
    if (status == HWS_OK)
        status = hws_selection_settle(&sampler->selection, error);
    if (status == HWS_OK)
        status = hws_selection_check_parts(&sampler->selection, sampler->series, error);
    if (status != HWS_OK)
        return status;
    hws_selection_note_missing(&sampler->selection, &(hws_output){.sampler = sampler});
    sampler->is_running = true;
    return sampler->options.interval_ns != 0 ? hws_pacing_start(sampler, error) : HWS_OK;
}

void hws_sampler_stop(hws_sampler *sampler)
{
    if (!sampler->is_running)
        return;
    sampler->is_running = false;
    if (sampler->options.interval_ns != 0)
        hws_pacing_stop(sampler);
    else
        hws_pacing_step(sampler, true);
    for (const hws_output *output = sampler->outputs; output < sampler->outputs + sampler->output_count;
         output++)
        if (output->is_open && output->source->finish != NULL)
            output->source->finish(output->self);
}

const char *const *hws_sampler_environment(const hws_sampler *sampler)
{
    static const char *const none[] = {NULL};
    return sampler->environment != NULL ? (const char *const *)sampler->environment : none;
}

void hws_sampler_close(hws_sampler *sampler)
{
    if (sampler == NULL)
        return;
    hws_sampler_stop(sampler);
    release(sampler);
    const hws_sampler_options *options = &sampler->options;
    free((char *)options->counters);
    free((char *)options->stack_event);
    free((uint32_t *)options->ids);
    free((char *)options->target.name);
    free((int *)options->pids);
    free(sampler);
}
