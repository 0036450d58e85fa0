#include "http/router.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "http/access.h"
#include "http/query.h"
#include "http/reply.h"
#include "http/roomy_stack.h"
#include "http/routes.h"
#include "http/sockets.h"

typedef struct call {
    request *r;
    const route *chosen; /* NULL if none has this path and method. */
    char id[64];
    char marker[64];
    problem *why;
} call;

static bool is_method(const request *r, const char *method)
{
    return strcmp(strcmp(r->method, "HEAD") == 0 ? "GET" : r->method, method) == 0;
}

static bool path_matches(const char *pattern, const char *path, call *c)
{
    while (*pattern != '\0') {
        size_t length = strcspn(path, "/");
        if (*pattern == '{' && length > 0 && length < sizeof c->id) {
            snprintf(strncmp(pattern, "{id}", 4) == 0 ? c->id : c->marker, sizeof c->id, "%.*s", (int)length,
                     path);
            pattern = strchr(pattern, '}') + 1;
            path += length;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return *path == '\0' || strcmp(path, "/") == 0;
}

static void find_route(call *c)
{
    request *r = c->r;
    for (const route *row = routes; row->method != NULL && c->chosen == NULL; row++) {
        if (!path_matches(row->path, r->path, c))
            continue;
        size_t used = strlen(r->allow);
        snprintf(r->allow + used, sizeof r->allow - used, "%s%s", used > 0 ? ", " : "", row->method);
        if (is_method(r, row->method))
            c->chosen = row;
    }
}

static bool refuse_method(const request *r, problem *why)
{
    char hint[64];
    snprintf(hint, sizeof hint, "use %s", r->allow);
    return refuse(why, PROBLEM_METHOD, hint, "%.80s does not take %.16s", r->path, r->method);
}

static bool serve_page(request *r, problem *why)
{
    char name[256];
    bool is_folder = r->path[strlen(r->path) - 1] == '/';
    snprintf(name, sizeof name, "%s%s", r->path, is_folder ? "index.html" : "");
    const embedded_file *file = embedded_find(name);
    snprintf(name, sizeof name, "%s/index.html", r->path);
    if (file == NULL && embedded_find(name) == NULL)
        return refuse(why, PROBLEM_NOT_FOUND,
                      "the dashboard is at /, and " API_ROOT "/openapi.json lists the routes",
                      "there is nothing at %.80s", r->path);
    snprintf(r->allow, sizeof r->allow, "GET");
    if (!is_method(r, "GET"))
        return refuse_method(r, why);
    if (file != NULL) {
        reply_embedded(r, file);
    } else {
        snprintf(name, sizeof name, "%s/", r->path);
        reply_redirect(r, name);
    }
    return true;
}

static bool find_session(call *c)
{
    request *r = c->r;
    const http_options *options = &r->server->options;
    int64_t latest = c->chosen->flags & FOR_RECORDING ? hub_recording_id(options->sampling) : 0;
    if (latest == 0 && (c->chosen->flags & FOR_RECORDING))
        sessions_recording(options->sessions, &latest, &(problem){0});
    return latest != 0 || (c->chosen->flags & UNCHECKED_ID)
               ? sessions_identify(options->sessions, c->id, latest, &r->session, c->why)
               : sessions_resolve(options->sessions, c->id, &r->session, c->why);
}

static bool find_marker(call *c)
{
    size_t digits = strspn(c->marker, "0123456789");
    if (digits > 18 || c->marker[digits] != '\0')
        return refuse(c->why, PROBLEM_NOT_FOUND, "give the `id` of one of the session's markers",
                      "there is no marker \"%s\"", c->marker);
    c->r->marker = strtoll(c->marker, NULL, 10);
    return true;
}

static bool read_input(call *c)
{
    request *r = c->r;
    r->parameters = query_parse(mg_get_request_info(r->conn)->query_string, c->chosen->parameters, c->why);
    if (r->parameters == NULL)
        return false;
    if ((c->chosen->flags & TAKES_JSON) && (r->body = request_read_json(r, c->why)) == NULL)
        return false;
    return strchr(c->chosen->path, '{') == NULL || (find_session(c) && find_marker(c));
}

static void *run_route(void *arg)
{
    call *c = arg;
    request *r = c->r;
    r->status = c->chosen->flags & CREATES ? 201 : 200;
    cJSON *document = read_input(c) ? c->chosen->handle(r, c->why) : NULL;
    if (document != NULL)
        reply_json(r, r->status, document);
    cJSON_Delete(document);
    cJSON_Delete(r->body);
    cJSON_Delete(r->parameters);
    return NULL;
}

/* A proxy and civetweb could disagree on where such a request ends. */
static bool check_framing(const request *r, problem *why)
{
    const struct mg_request_info *info = mg_get_request_info(r->conn);
    int lengths = 0;
    for (int i = 0; i < info->num_headers; i++)
        lengths += strcasecmp(info->http_headers[i].name, "Content-Length") == 0 ||
                   strcasecmp(info->http_headers[i].name, "Transfer-Encoding") == 0;
    if (lengths <= 1)
        return true;
    mg_disable_connection_keep_alive(r->conn);
    return refuse(why, PROBLEM_INVALID, "send one Content-Length or one Transfer-Encoding",
                  "the request gives its body's length twice");
}

static bool let_in(request *r, problem *why)
{
    endpoint remote = request_remote(r);
    doorway_examine(&r->server->door, r->state->place, &remote);
    bool is_allowed = access_check_caller(r, why);
    doorway_decide(&r->server->door, r->state->place, is_allowed);
    return is_allowed;
}

static bool dispatch(request *r, problem *why)
{
    if (!check_framing(r, why) || !access_check_origin(r, why))
        return false;
    if (r->path[0] != '/')
        return refuse(why, PROBLEM_INVALID, "start the path with /", "the request has no path");
    call c = {.r = r, .why = why};
    find_route(&c);
    if (r->allow[0] == '\0')
        return serve_page(r, why);
    if (c.chosen == NULL)
        return refuse_method(r, why);
    if (!(c.chosen->flags & OPEN_TO_ALL) && !let_in(r, why))
        return false;
    return run_on_roomy_stack(run_route, &c);
}

void router_answer(request *r)
{
    problem why;
    (void)refuse_memory(&why); /* The one failure that goes unexplained. */
    dispatch(r, &why);
    if (!r->answered)
        reply_problem(r, &why);
    if (r->state->live_settings == NULL && request_has_unread_body(r))
        socket_linger(request_socket(r));
}
