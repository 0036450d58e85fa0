/* The routes about the machine as it is now. */
#include "http/live.h"
#include "http/metrics.h"
#include "http/reply.h"
#include "http/routes.h"
#include "measure/settings.h"

static void copy_member(cJSON *to, const char *key, const cJSON *member)
{
    if (member != NULL)
        json_add(to, key, cJSON_Duplicate(member, true));
}

/* The query in the shape of a POST /sessions body. */
static cJSON *sampling_request(const request *r)
{
    static const char *const same[] = {"interval_ms", "per_cpu", "per_thread", "no_inherit"};
    static const char *const targets[] = {"pid", "app", "cgroup"};
    cJSON *wanted = cJSON_CreateObject();
    cJSON *target = cJSON_CreateObject();
    copy_member(wanted, "counters", json_get(r->parameters, "series"));
    for (size_t i = 0; i < sizeof same / sizeof *same; i++)
        copy_member(wanted, same[i], json_get(r->parameters, same[i]));
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        copy_member(target, targets[i], json_get(r->parameters, targets[i]));
    json_add(cJSON_GetArraySize(target) > 0 ? wanted : NULL, "target", target);
    return wanted;
}

static cJSON *ask_about_target(request *r, bool counters, problem *why)
{
    const machine *host = r->server->options.host;
    cJSON *asked = sampling_request(r);
    settings wanted = settings_default();
    cJSON *document = NULL;
    if (settings_from_json(&wanted, asked, why)) {
        hws_target target = settings_target(&wanted);
        document = counters ? machine_counters(host, &target, json_text(r->parameters, "names", NULL), why)
                            : machine_device(host, &target);
    }
    settings_free(&wanted);
    cJSON_Delete(asked);
    return document;
}

cJSON *get_device(request *r, problem *why)
{
    return ask_about_target(r, false, why);
}

cJSON *get_counters(request *r, problem *why)
{
    return ask_about_target(r, true, why);
}

cJSON *get_apps(request *r, problem *why)
{
    return machine_apps(r->server->options.host);
}

cJSON *get_now(request *r, problem *why)
{
    cJSON *asked = sampling_request(r);
    cJSON *document = hub_now(r->server->options.sampling, asked, why);
    cJSON_Delete(asked);
    return document;
}

cJSON *get_live(request *r, problem *why)
{
    live_admit(r, sampling_request(r), why);
    return NULL;
}

/* Asked once: on Android that runs programs, which each scrape should not pay for. */
static const cJSON *device_for_labels(http_server *server)
{
    cJSON *none = NULL;
    cJSON *fresh = server->device == NULL ? machine_device(server->options.host, NULL) : NULL;
    if (!atomic_compare_exchange_strong(&server->device, &none, fresh))
        cJSON_Delete(fresh);
    return server->device;
}

cJSON *get_metrics(request *r, problem *why)
{
    cJSON *totals = hub_totals(r->server->options.sampling, why);
    if (totals == NULL)
        return NULL;
    reply_stream stream;
    metrics_write(reply_stream_open(&stream, r, METRICS_MEDIA_TYPE), device_for_labels(r->server), totals);
    reply_stream_close(&stream, true);
    cJSON_Delete(totals);
    return NULL;
}
