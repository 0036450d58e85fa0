/* Serves cpu.* for an app that hwscope may not count itself, by the best method that the app allows. It
 * offers what could be counted for a process of this user, since that is what the app's own user can count.
 */
#include "android/cpu/method.h"
#include "android/cpu/run_as.h"
#include "android/cpu/simpleperf.h"
#include "android/cpu/simpleperf_text.h"
#include "android/delegate.h"
#include "core/catalog/preferred.h"
#include "core/lines.h"

extern const hws_source hws_android_cpu_source;

typedef struct {
    const hws_query *query;
    bool has_method;
    hws_cpu_method method;
} listing;

static void offer_countable(void *arg, const hws_counter *counter)
{
    listing *l = arg;
    const hws_query *query = l->query;
    if (counter->status != HWS_OK || hws_after(counter->name, "cpu.") == NULL)
        return;
    if (!l->has_method) {
        l->has_method = true;
        l->method = hws_find_cpu_method(query->context, query->target, &hws_android_cpu_source, false);
    }
    char name[HWS_SIMPLEPERF_NAME_SIZE];
    bool is_hardware;
    if (l->method == HWS_BY_RUN_AS ||
        (l->method == HWS_BY_SIMPLEPERF &&
         (counter->kind == HWS_DERIVED || hws_simpleperf_name(counter, name, &is_hardware))))
        query->visit(query->arg, counter);
}

static void list(const hws_query *query)
{
    const hws_os *os = query->context->os;
    char package[HWS_PACKAGE_SIZE];
    if (!hws_query_concerns(query, "cpu") || !hws_target_package(os, query->target, package) ||
        !hws_has_android_tools(query->context))
        return;
    hws_query own = *query;
    own.target = &(hws_target){HWS_TARGET_PROCESS};
    own.visit = offer_countable;
    own.arg = &(listing){query};
    hws_ask_preferred_sources(&own, &hws_android_cpu_source);
}

static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE || !hws_has_android_tools(context))
        return;
    /* With no target, the question is whether the whole system can be counted. */
    const hws_target *asked = target->kind == HWS_TARGET_DEFAULT ? &(hws_target){HWS_TARGET_SYSTEM} : target;
    hws_cpu_method method = hws_find_cpu_method(context, asked, &hws_android_cpu_source, true);
    const hws_cpu_method_text *text = &hws_cpu_method_texts[method];
    hws_fact_text(facts, text->name, "android/cpu_route");
    hws_fact_source(facts, "cpu route", true, text->summary, text->more);
}

static hws_status open_app_cpu(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                               hws_error *error)
{
    const hws_target *target = &request->target;
    if ((target->kind != HWS_TARGET_APP && target->kind != HWS_TARGET_PROCESS) ||
        !hws_has_android_tools(request->context))
        return HWS_OK;
    bool serves = request->counter_count > 0;
    hws_cpu_method method = hws_find_cpu_method(request->context, target, &hws_android_cpu_source, serves);
    const hws_cpu_method_text *text = &hws_cpu_method_texts[method];
    if (serves || method == HWS_BY_PROC)
        hws_add_condition(output, "cpu_route", text->name);
    if (serves && method != HWS_BY_RUN_AS && method != HWS_BY_SIMPLEPERF) {
        hws_set_error(error, HWS_ERR_DENIED, 0, "the app is neither debuggable nor profileable");
        hws_set_remedy(error, "%s", hws_cpu_method_texts[HWS_BY_PROC].more);
        return HWS_ERR_DENIED;
    }
    if (serves || method == HWS_BY_PROC)
        hws_add_note(output, text->summary, text->more);
    if (!serves)
        return HWS_OK;
    return hws_delegate_open(method == HWS_BY_RUN_AS ? &hws_run_as_counting : &hws_simpleperf_counting,
                             request, output, pace, self, error);
}

const hws_source hws_android_cpu_source = {
    .name = "app-cpu",
    .always_open = true,
    .list = list,
    .describe = describe,
    .open = open_app_cpu,
    .start = hws_delegate_start,
    .poll = hws_delegate_poll,
    .close = hws_delegate_close,
};
