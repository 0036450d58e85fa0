/* The routes that read what was recorded, and take it in or out. */
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "diagnosis/diagnosis.h"
#include "export/export.h"
#include "http/bounds.h"
#include "http/live.h"
#include "http/query.h"
#include "http/reply.h"
#include "http/routes.h"

static const char *parameter(const request *r, const char *name)
{
    return json_text(r->parameters, name, NULL);
}

static bool read_time(const request *r, const char *name, double *ms, problem *why)
{
    *ms = NAN;
    return parameter(r, name) == NULL || query_number(name, parameter(r, name), ms, why);
}

static bool read_query(const request *r, session_query *query, problem *why)
{
    *query = (session_query){.id = r->session,
                             .series = parameter(r, "series"),
                             .points = (int)json_integer(r->parameters, "points", 0)};
    return read_time(r, "from", &query->from_ms, why) && read_time(r, "to", &query->to_ms, why);
}

static cJSON *ask(const request *r, cJSON *(*answer)(store *, const session_query *, problem *), problem *why)
{
    session_query query;
    return read_query(r, &query, why) ? answer(r->server->options.sessions, &query, why) : NULL;
}

cJSON *get_samples(request *r, problem *why)
{
    return ask(r, sessions_samples, why);
}

cJSON *get_summary(request *r, problem *why)
{
    return ask(r, sessions_summary, why);
}

cJSON *get_events(request *r, problem *why)
{
    return ask(r, sessions_events, why);
}

cJSON *get_diagnosis(request *r, problem *why)
{
    session_query query;
    if (!read_query(r, &query, why))
        return NULL;
    return diagnose_session(r->server->options.sessions, &query, parameter(r, "thresholds"), why);
}

cJSON *get_export(request *r, problem *why)
{
    store *sessions = r->server->options.sessions;
    const export_format *format = export_format_find(parameter(r, "format"), why);
    session_query query;
    cJSON *session =
        format != NULL && read_query(r, &query, why) ? sessions_get(sessions, r->session, why) : NULL;
    if (session == NULL)
        return NULL;
    char title[128];
    snprintf(title, sizeof title, "session %lld %s", (long long)r->session, json_text(session, "name", ""));
    cJSON_Delete(session);

    reply_stream stream;
    text *out = reply_stream_open(&stream, r, format->media_type);
    reply_stream_name(&stream, title, format->extension);
    reply_stream_close(&stream, format->write(sessions, &query, out, why));
    return NULL;
}

static ssize_t read_upload(void *r, void *bytes, size_t size)
{
    return request_body_exceeds(r, IMPORT_MAX_STREAMED_BYTES) ? -1 : request_read(r, bytes, size);
}

cJSON *post_import(request *r, problem *why)
{
    cJSON *session = import_session(r->server->options.sessions, read_upload, r, why);
    if (request_body_exceeds(r, IMPORT_MAX_STREAMED_BYTES))
        problem_set(why, PROBLEM_TOO_LARGE, "copy it to the device, and use `hwscope import`",
                    "the file is larger than %d GB", (int)(IMPORT_MAX_STREAMED_BYTES >> 30));
    if (json_flag(session, "duplicate"))
        r->status = 200;
    else if (session != NULL)
        live_announce_sessions(r->server);
    return session;
}

static cJSON *compare(const request *r, problem *why)
{
    compare_query query = {.base = parameter(r, "base"),
                           .new = parameter(r, "new"),
                           .series = parameter(r, "series"),
                           .per = parameter(r, "per"),
                           .from = parameter(r, "from"),
                           .to = parameter(r, "to"),
                           .scene = parameter(r, "scene"),
                           .scenes = json_flag(r->parameters, "scenes")};
    const cJSON *rules = json_get(r->parameters, "fail_if");
    if (query.base == NULL || query.new == NULL) {
        problem_set(why, PROBLEM_INVALID, "give each as ids or a name: ?base=1,2&new=after",
                    "a comparison needs both base and new");
        return NULL;
    }
    if (cJSON_GetArraySize(rules) > COMPARE_MAX_RULES) {
        problem_set(why, PROBLEM_INVALID, "give fewer", "there are more than %d rules", COMPARE_MAX_RULES);
        return NULL;
    }
    for (int i = 0; i < cJSON_GetArraySize(rules); i++)
        query.rules[i] = json_text(cJSON_GetArrayItem(rules, i), NULL, "");
    return compare_sessions(r->server->options.sessions, &query, why);
}

cJSON *get_compare(request *r, problem *why)
{
    const char *format = json_text(r->parameters, "format", "json");
    bool is_html = strcasecmp(format, "html") == 0;
    if (strcasecmp(format, "json") == 0)
        return compare(r, why);
    if (!is_html && strcasecmp(format, "markdown") != 0) {
        problem_set(why, PROBLEM_INVALID, "the formats are json, markdown and html",
                    "there is no format \"%.80s\"", format);
        return NULL;
    }
    cJSON *comparison = compare(r, why);
    if (comparison == NULL)
        return NULL;
    reply_stream stream;
    text *out =
        reply_stream_open(&stream, r, is_html ? "text/html; charset=utf-8" : "text/markdown; charset=utf-8");
    bool complete = true;
    if (is_html) {
        reply_stream_name(&stream, "comparison", ".html");
        complete = export_comparison(r->server->options.sessions, comparison, out, why);
    } else {
        compare_write_markdown(comparison, out);
    }
    reply_stream_close(&stream, complete);
    cJSON_Delete(comparison);
    return NULL;
}
