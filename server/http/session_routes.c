/* The routes that list, record and change sessions. */
#include <math.h>

#include "http/routes.h"
#include "measure/own_values.h"

cJSON *get_sessions(request *r, problem *why)
{
    return sessions_list(r->server->options.sessions, json_text(r->parameters, "search", NULL), why);
}

cJSON *post_session(request *r, problem *why)
{
    return hub_start_recording(r->server->options.sampling, r->body, why);
}

cJSON *get_session(request *r, problem *why)
{
    return sessions_get(r->server->options.sessions, r->session, why);
}

cJSON *patch_session(request *r, problem *why)
{
    cJSON *session = sessions_edit(r->server->options.sessions, r->session, r->body, why);
    if (session != NULL)
        hub_announce_sessions(r->server->options.sampling);
    return session;
}

static cJSON *deleted(request *r, int64_t id)
{
    hub_announce_sessions(r->server->options.sampling);
    cJSON *document = cJSON_CreateObject();
    json_add_integer(document, "deleted", id);
    return document;
}

cJSON *delete_session(request *r, problem *why)
{
    return sessions_delete(r->server->options.sessions, r->session, why) ? deleted(r, r->session) : NULL;
}

cJSON *post_stop(request *r, problem *why)
{
    return hub_stop_recording(r->server->options.sampling, r->session, why);
}

static bool check_marker(const cJSON *body, problem *why)
{
    static const char hint[] = "send {\"text\": \"boss fight\"}, and \"t\" in ms for a time other than now";
    if (!json_check_keys(body, (const char *[]){"text", "t", NULL}, why))
        return false;
    if (!cJSON_IsString(json_get(body, "text")))
        return refuse(why, PROBLEM_INVALID, hint, "a marker needs a text");
    const cJSON *time = json_get(body, "t");
    return time == NULL || cJSON_IsNull(time) || isfinite(json_number(time, NULL)) ||
           refuse(why, PROBLEM_INVALID, hint, "a marker's t must be a number");
}

cJSON *post_marker(request *r, problem *why)
{
    if (!check_marker(r->body, why))
        return NULL;
    return hub_mark(r->server->options.sampling, r->session, json_text(r->body, "text", ""),
                    json_number(r->body, "t"), why);
}

cJSON *patch_marker(request *r, problem *why)
{
    cJSON *marker = sessions_edit_marker(r->server->options.sessions, r->session, r->marker, r->body, why);
    if (marker != NULL)
        hub_announce_sessions(r->server->options.sampling);
    return marker;
}

cJSON *delete_marker(request *r, problem *why)
{
    return sessions_delete_marker(r->server->options.sessions, r->session, r->marker, why)
               ? deleted(r, r->marker)
               : NULL;
}

cJSON *post_values(request *r, problem *why)
{
    return own_values_put(r->server->options.sessions, r->session, r->body, why);
}
