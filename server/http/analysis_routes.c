/* The routes that read what was recorded, and take it in or out. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "compare/compare.h"
#include "compare/json.h"
#include "compare/markdown.h"
#include "diagnosis/json.h"
#include "explain/json.h"
#include "export/export.h"
#include "http/bounds.h"
#include "http/query.h"
#include "http/reply.h"
#include "http/routes.h"
#include "query/profile/json.h"
#include "query/samples.h"
#include "query/schedule_json.h"
#include "session/moments.h"

static const char *parameter(const request *r, const char *name)
{
    return json_text(r->parameters, name, NULL);
}

static bool is_plain_time(const char *typed, double *ms)
{
    *ms = NAN;
    return typed == NULL || query_is_number(typed, ms);
}

static bool read_query(const request *r, session_query *query, problem *why)
{
    *query = (session_query){.id = r->session,
                             .series = parameter(r, "series"),
                             .points = (int)json_integer(r->parameters, "points", 0),
                             .thread = parameter(r, "thread"),
                             .kind = parameter(r, "kind")};
    double interval_ms = json_number(r->parameters, "interval_ms");
    if (interval_ms <= 0 || interval_ms > 1e12)
        return refuse(why, PROBLEM_INVALID, "give a length in ms, such as 1000",
                      "interval_ms is out of range");
    query->interval_ns = isnan(interval_ms) ? 0 : (int64_t)ceil(interval_ms * 1e6);
    const char *from = parameter(r, "from");
    const char *to = parameter(r, "to");
    return (is_plain_time(from, &query->from_ms) && is_plain_time(to, &query->to_ms)) ||
           sessions_find_range(r->server->options.sessions, from, to, query, why);
}

static cJSON *ask(const request *r, cJSON *(*answer)(store *, const session_query *, problem *), problem *why)
{
    session_query query;
    return read_query(r, &query, why) ? answer(r->server->options.sessions, &query, why) : NULL;
}

static cJSON *stream_json(request *r, bool (*write)(store *, const session_query *, text *, problem *),
                          problem *why)
{
    session_query query;
    if (!read_query(r, &query, why))
        return NULL;
    reply_stream stream;
    text *out = reply_stream_open(&stream, r, "application/json");
    reply_stream_close(&stream, write(r->server->options.sessions, &query, out, why));
    return NULL;
}

cJSON *get_samples(request *r, problem *why)
{
    return stream_json(r, sessions_write_samples, why);
}

cJSON *get_profile(request *r, problem *why)
{
    return stream_json(r, sessions_write_profile, why);
}

cJSON *get_summary(request *r, problem *why)
{
    return ask(r, sessions_summary, why);
}

cJSON *get_events(request *r, problem *why)
{
    return ask(r, sessions_events, why);
}

cJSON *get_schedule(request *r, problem *why)
{
    return ask(r, sessions_schedule, why);
}

cJSON *get_diagnosis(request *r, problem *why)
{
    session_query query;
    if (!read_query(r, &query, why))
        return NULL;
    return diagnose_as_json(r->server->options.sessions, &query, parameter(r, "thresholds"), why);
}

cJSON *get_explanations(request *r, problem *why)
{
    session_query query;
    if (!read_query(r, &query, why))
        return NULL;
    return explain_as_json(r->server->options.sessions, &query, parameter(r, "span"), why);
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
    if (json_flag(session, "duplicate") || json_flag(session, "merged"))
        r->status = 200;
    if (session != NULL && !json_flag(session, "duplicate"))
        hub_announce_sessions(r->server->options.sampling);
    return session;
}

static struct comparison *compare(const request *r, problem *why)
{
    const char *raw = mg_get_request_info(r->conn)->query_string;
    compare_query query = {.base = parameter(r, "base"),
                           .new = parameter(r, "new"),
                           .series = parameter(r, "series"),
                           .per = parameter(r, "per"),
                           .from = parameter(r, "from"),
                           .to = parameter(r, "to"),
                           .scene = parameter(r, "scene"),
                           .scenes = json_flag(r->parameters, "scenes"),
                           .paired = json_flag(r->parameters, "paired"),
                           .space_may_be_plus = raw != NULL &&strchr(raw, '+') != NULL};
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
    return compare_runs(r->server->options.sessions, &query, why);
}

static void reply_markdown(request *r, const struct comparison *found)
{
    reply_stream stream;
    comparison_write_markdown(found, reply_stream_open(&stream, r, "text/markdown; charset=utf-8"));
    reply_stream_close(&stream, true);
}

static void reply_report(request *r, const struct comparison *found, problem *why)
{
    cJSON *document = comparison_json(found, why);
    reply_stream stream;
    text *out = reply_stream_open(&stream, r, "text/html; charset=utf-8");
    reply_stream_name(&stream, "comparison", ".html");
    reply_stream_close(&stream,
                       document != NULL && export_comparison_report(r->server->options.sessions, document,
                                                                    parameter(r, "charts"), out, why));
    cJSON_Delete(document);
}

cJSON *get_compare(request *r, problem *why)
{
    const char *format = json_text(r->parameters, "format", "json");
    bool is_json = strcasecmp(format, "json") == 0;
    bool is_html = strcasecmp(format, "html") == 0;
    if (!is_json && !is_html && strcasecmp(format, "markdown") != 0) {
        problem_set(why, PROBLEM_INVALID, "the formats are json, markdown and html",
                    "there is no format \"%.80s\"", format);
        return NULL;
    }
    struct comparison *found = compare(r, why);
    cJSON *document = found != NULL && is_json ? comparison_json(found, why) : NULL;
    if (found != NULL && is_html)
        reply_report(r, found, why);
    else if (found != NULL && !is_json)
        reply_markdown(r, found);
    comparison_free(found);
    return document;
}
