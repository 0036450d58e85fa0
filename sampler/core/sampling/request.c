#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/sampling/sampler.h"

bool hws_request_has(const hws_request *request, const char *name)
{
    for (size_t at = 0; at < request->counter_count; at++)
        if (strcmp(request->counters[at], name) == 0)
            return true;
    return false;
}

/* Marks the request's counters that lie under a choice. */
static void mark_inputs(const hws_request *request, const hws_choice *choice, bool *marked, size_t *budget)
{
    for (size_t at = 0; choice->formula == NULL && at < request->counter_count; at++)
        marked[at] |= strcmp(request->counters[at], choice->kept.counter.name) == 0;
    /* Formulas too tangled to walk are refused when their series is added. */
    for (size_t at = 0; at<choice->input_count && * budget> 0; at++) {
        --*budget;
        mark_inputs(request, choice->inputs[at].choice, marked, budget);
    }
}

static bool add_bundle(hws_request *request, hws_bundle **bundles, const hws_choice *formula)
{
    bool marked[HWS_MAX_COUNTERS] = {false};
    size_t budget = 4096;
    mark_inputs(request, formula, marked, &budget);
    size_t *members = NULL;
    size_t count = 0;
    bool fits = true;
    for (size_t at = 0; fits && at < request->counter_count; at++)
        if (marked[at] && (fits = HWS_GROW(members, count)))
            members[count++] = at;
    if (fits && count > 1 && (fits = HWS_GROW(*bundles, request->bundle_count))) {
        (*bundles)[request->bundle_count++] = (hws_bundle){members, count};
        request->bundles = *bundles;
        return true;
    }
    free(members);
    return fits;
}

hws_status hws_request_build(hws_output *output, hws_error *error)
{
    const hws_sampler *sampler = output->sampler;
    const hws_selection *selection = &sampler->selection;
    hws_request *request = &output->request;
    char **names = calloc(selection->count + 1, sizeof *names);
    *request = (hws_request){
        .context = selection->context,
        .os = sampler->os,
        .target = sampler->options.target,
        .pids = sampler->options.pids,
        .pid_count = sampler->options.pid_count,
        .no_inherit = sampler->options.no_inherit,
        .unwinder = sampler->options.stacks || sampler->options.explain ? sampler->options.unwinder : NULL,
        .stack_event = sampler->options.stack_event,
        .stack_rate = sampler->options.stack_rate != 0 ? sampler->options.stack_rate : HWS_DEFAULT_STACK_RATE,
        .explain = sampler->options.explain,
        .interval_ns = sampler->options.interval_ns,
        .per_cpu = sampler->options.per_cpu || selection->cpu_part_count > 0,
        .per_thread = sampler->options.per_thread || selection->names_threads,
        .counters = (const char *const *)names,
    };
    if (names == NULL)
        return hws_fail_memory(error);
    for (size_t at = 0; at < selection->count; at++) {
        const hws_choice *choice = selection->choices[at];
        if (!choice->needed || choice->formula != NULL || choice->kept.source != output->source)
            continue;
        if ((names[request->counter_count++] = strdup(choice->kept.counter.name)) == NULL)
            return hws_fail_memory(error);
    }
    hws_bundle *bundles = NULL;
    for (size_t at = 0; request->counter_count > 1 && at < selection->count; at++) {
        const hws_choice *choice = selection->choices[at];
        if (choice->needed && choice->chosen && choice->formula != NULL &&
            !add_bundle(request, &bundles, choice))
            return hws_fail_memory(error);
    }
    return HWS_OK;
}

void hws_request_free(hws_request *request)
{
    for (size_t at = 0; at < request->bundle_count; at++)
        free((void *)request->bundles[at].counters);
    for (size_t at = 0; at < request->counter_count; at++)
        free((void *)request->counters[at]);
    free((void *)request->bundles);
    free((void *)request->counters);
}
