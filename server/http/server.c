/* Starting and stopping civetweb. It only parses requests: every one is answered by router.c. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "http/bounds.h"
#include "http/listen.h"
#include "http/live.h"
#include "http/router.h"
#include "http/sockets.h"

#define QUOTED(value) #value
#define AS_TEXT(value) QUOTED(value)

static http_server *server_of(const struct mg_connection *conn)
{
    return mg_get_user_data(mg_get_context(conn));
}

static int bound_port(const struct mg_context *civetweb)
{
    struct mg_server_port bound = {0};
    mg_get_server_ports(civetweb, 1, &bound);
    return bound.port;
}

static int on_open(const struct mg_connection *conn, void **state)
{
    connection *opened = *state = calloc(1, sizeof *opened);
    if (opened != NULL)
        opened->place = doorway_enter(&server_of(conn)->door, bound_port(mg_get_context(conn)));
    return 0;
}

static void on_close(const struct mg_connection *conn)
{
    connection *state = mg_get_user_connection_data(conn);
    if (state == NULL)
        return;
    live_release(server_of(conn), state);
    server_of(conn)->kept_alive -= state->is_counted;
    doorway_leave(&server_of(conn)->door, state->place);
    free(state);
}

/* Returns 0 to let civetweb go on, which only a live client's upgrade needs. */
static int on_request(struct mg_connection *conn)
{
    const struct mg_request_info *info = mg_get_request_info(conn);
    request r = {.server = server_of(conn),
                 .conn = conn,
                 .state = mg_get_user_connection_data(conn),
                 .method = info->request_method,
                 .path = info->local_uri};
    if (r.state == NULL) {
        mg_disable_connection_keep_alive(conn);
        return 1;
    }
    router_answer(&r);
    return r.state->live_settings == NULL;
}

/* Dropped: civetweb would log what clients send. */
static int on_log(const struct mg_connection *conn, const char *message)
{
    return 1;
}

static struct mg_context *start_civetweb(http_server *server, const listen_address *address)
{
    char ports[80];
    snprintf(ports, sizeof ports, "%s:%d", address->host, address->port);
    /* clang-format off */
    const char *settings[] = {
        "listening_ports", ports,
        "num_threads", AS_TEXT(HTTP_WORKERS),
        "max_request_size", AS_TEXT(HTTP_MAX_HEADER_BYTES),
        "request_timeout_ms", AS_TEXT(HTTP_TIMEOUT_MS),
        "keep_alive_timeout_ms", AS_TEXT(HTTP_TIMEOUT_MS),
        "enable_keep_alive", "yes",
        "tcp_nodelay", "1",
        "access_control_allow_origin", "",
        "access_control_allow_methods", "",
        "access_control_allow_headers", "",
        NULL,
    };
    /* clang-format on */
    struct mg_callbacks callbacks = {.init_connection = on_open,
                                     .begin_request = on_request,
                                     .connection_close = on_close,
                                     .log_message = on_log};
    return mg_start(&callbacks, server, settings);
}

http_server *http_server_start(const http_options *options, problem *why)
{
    listen_address address;
    credentials keys;
    if (!listen_parse(options->listen, &address, why) || !credentials_init(&keys, why))
        return NULL;
    http_server *server = malloc(sizeof *server);
    if (server == NULL) {
        (void)refuse_memory(why);
        return NULL;
    }
    *server = (http_server){.options = *options, .keys = keys, .door = {PTHREAD_MUTEX_INITIALIZER}};
    mg_init_library(0);
    server->civetweb = start_civetweb(server, &address);
    if (server->civetweb == NULL) {
        listen_explain(&address, errno, why);
        mg_exit_library();
        free(server);
        return NULL;
    }
    live_install(server);
    server->port = bound_port(server->civetweb);
    snprintf(server->url, sizeof server->url, "http://%s:%d/", address.url_host, server->port);
    snprintf(server->token_url, sizeof server->token_url, "%s#token=%s", server->url, keys.token.digits);
    return server;
}

const char *http_server_url(const http_server *server)
{
    return server->url;
}

const char *http_server_token_url(const http_server *server)
{
    return server->token_url;
}

void http_server_stop(http_server *server)
{
    if (server == NULL)
        return;
    /* Left alone, civetweb's threads notice the stop only at their next timeout, 2 s away. */
    sockets_shut_down(server->port, NULL, NULL);
    mg_stop(server->civetweb);
    mg_exit_library();
    cJSON_Delete(server->device);
    free(server);
}
