#include "http/live.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "http/bounds.h"
#include "http/inbound.h"
#include "http/roomy_stack.h"
#include "http/routes.h"
#include "http/sockets.h"
#include "support/clock.h"

enum { CLOSE_NORMAL = 1000, CLOSE_MALFORMED = 1002, CLOSE_TOO_LARGE = 1009 };
/* The kernel would otherwise hold some 4 MB for a stalled client, on top of its backlog. */
enum { SOCKET_BUFFER_BYTES = 128 << 10 };

typedef struct client {
    hub *sampling;
    struct mg_connection *conn;
    const connection *state;
    watcher *watching; /* NULL until a watch has been accepted. */
    inbound in;
    int wake; /* An eventfd, written when the backlog grows. */
    pthread_mutex_t lock;
    text backlog; /* Messages, each ended by a NUL. */
    int64_t backlog_since_ns;
} client;

static void enqueue(void *arg, const char *message, size_t length)
{
    client *c = arg;
    pthread_mutex_lock(&c->lock);
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    if (c->backlog.length == 0)
        c->backlog_since_ns = now_ns;
    c->backlog.failed |= c->backlog.length > HTTP_MAX_LIVE_BACKLOG_BYTES &&
                         now_ns - c->backlog_since_ns > HTTP_MAX_LIVE_BACKLOG_S * NS_PER_S;
    text_append(&c->backlog, message, length);
    text_append(&c->backlog, "", 1);
    /* Dropping it beats skipping messages: a client that reconnects knows that it has missed some. */
    if (c->backlog.failed)
        shutdown(c->state->live_socket, SHUT_RDWR);
    pthread_mutex_unlock(&c->lock);
    eventfd_write(c->wake, 1);
}

/* civetweb gives a short count for a timeout, and the header's length for an empty frame. */
static bool send_frame(client *c, int opcode, const char *payload, size_t size)
{
    return mg_websocket_write(c->conn, opcode, payload, size) >= (int)size;
}

static bool send_backlog(client *c)
{
    eventfd_t count;
    eventfd_read(c->wake, &count);
    pthread_mutex_lock(&c->lock);
    text taken = c->backlog;
    c->backlog = (text){0};
    pthread_mutex_unlock(&c->lock);
    bool good = !taken.failed;
    for (size_t at = 0; good && at < taken.length; at += strlen(taken.bytes + at) + 1)
        good = send_frame(c, MG_WEBSOCKET_OPCODE_TEXT, taken.bytes + at, strlen(taken.bytes + at));
    text_finish(&taken);
    return good;
}

/* Answers the watch that has this `id`, which may be NULL: with the problem, or without one as accepted. */
static void enqueue_answer(client *c, const cJSON *id, const problem *why)
{
    cJSON *message = why != NULL ? json_problem(why) : cJSON_CreateObject();
    json_add_text(message, "type", why != NULL ? "error" : "accepted");
    json_add_number(message, "id", json_number(id, NULL));
    text printed = {0};
    json_print(&printed, message);
    enqueue(c, printed.bytes, printed.length);
    text_finish(&printed);
    cJSON_Delete(message);
}

static bool watch(client *c, const cJSON *wanted, problem *why)
{
    if (c->watching != NULL)
        return hub_change_watch(c->sampling, c->watching, wanted, why);
    c->watching = hub_watch(c->sampling, wanted, enqueue, c, why);
    return c->watching != NULL;
}

static bool check_watch(const cJSON *message, problem *why)
{
    return strcmp(json_text(message, "type", ""), "watch") == 0 ||
           refuse(why, PROBLEM_INVALID, "send {\"type\": \"watch\", \"counters\": [\"sys.cpu_util\"]}",
                  "the only message that a client can send is of type \"watch\"");
}

static void obey(client *c, const char *payload, size_t size)
{
    problem why = {0};
    cJSON *message = json_parse(payload, size, "the message", &why);
    const cJSON *id = json_get(message, "id");
    if (message == NULL || !check_watch(message, &why) || !watch(c, message, &why))
        enqueue_answer(c, id, &why);
    else if (id != NULL)
        enqueue_answer(c, id, NULL);
    cJSON_Delete(message);
}

static bool close_with(client *c, int code)
{
    char payload[] = {(char)(code >> 8), (char)code};
    send_frame(c, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, payload, sizeof payload);
    return false;
}

static bool receive(client *c)
{
    char bytes[4096];
    ssize_t count = recv(c->state->live_socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR);
    text_append(&c->in.received, bytes, (size_t)count);
    for (;;) {
        const char *payload = NULL;
        size_t size = 0;
        switch (inbound_next(&c->in, &payload, &size)) {
        case INBOUND_NOTHING:
            return !c->in.received.failed;
        case INBOUND_MESSAGE:
            obey(c, payload, size);
            break;
        case INBOUND_PING:
            if (!send_frame(c, MG_WEBSOCKET_OPCODE_PONG, payload, size))
                return false;
            break;
        case INBOUND_CLOSE:
            return close_with(c, CLOSE_NORMAL);
        case INBOUND_TOO_LARGE:
            return close_with(c, CLOSE_TOO_LARGE);
        case INBOUND_MALFORMED:
            return close_with(c, CLOSE_MALFORMED);
        }
    }
}

static void *converse(void *arg)
{
    client *c = arg;
    problem why = {0};
    /* A page cannot read a refused upgrade's answer, so it hears of bad settings here. */
    if (!watch(c, c->state->live_settings, &why))
        enqueue_answer(c, NULL, &why);
    for (bool open = true; open;) {
        struct pollfd ready[] = {{c->wake, POLLIN}, {c->state->live_socket, POLLIN}};
        open = (poll(ready, 2, -1) >= 0 || errno == EINTR) && (ready[0].revents == 0 || send_backlog(c)) &&
               (ready[1].revents == 0 || receive(c));
    }
    if (c->watching != NULL)
        hub_unwatch(c->sampling, c->watching);
    return NULL;
}

/* Holds the whole conversation, so that civetweb's reader never runs. */
static void on_upgraded(struct mg_connection *conn, void *arg)
{
    http_server *server = arg;
    client c = {.sampling = server->options.sampling,
                .conn = conn,
                .state = mg_get_user_connection_data(conn),
                .wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                .lock = PTHREAD_MUTEX_INITIALIZER};
    setsockopt(c.state->live_socket, SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
    if (c.wake >= 0) {
        run_on_roomy_stack(converse, &c);
        close(c.wake);
    }
    text_finish(&c.backlog);
    inbound_free(&c.in);
    socket_linger(c.state->live_socket);
    mg_disable_connection_keep_alive(conn);
}

void live_install(http_server *server)
{
    /* Without this list civetweb would echo the last subprotocol offered, which is the token. */
    static const char *names[] = {"hwscope"};
    static struct mg_websocket_subprotocols subprotocols = {1, names};
    mg_set_websocket_handler_with_subprotocols(server->civetweb, API_ROOT "/live", &subprotocols, NULL,
                                               on_upgraded, NULL, NULL, server);
}

static bool check_upgrade(const request *r, problem *why)
{
    if (strcmp(r->method, "GET") == 0 && strcasestr(request_header(r, "Connection"), "upgrade") != NULL &&
        strcasecmp(request_header(r, "Upgrade"), "websocket") == 0 &&
        strcmp(request_header(r, "Sec-WebSocket-Version"), "13") == 0 &&
        *request_header(r, "Sec-WebSocket-Key") != '\0')
        return true;
    return refuse(why, PROBLEM_INVALID, "connect with a WebSocket client, or poll " API_ROOT "/now",
                  "this route is a WebSocket");
}

static bool take_place(request *r, problem *why)
{
    r->state->live_socket = request_socket(r);
    if (r->state->live_socket < 0)
        return refuse(why, PROBLEM_FAILED, "check that /proc is mounted",
                      "cannot find the connection's socket");
    if (atomic_fetch_add(&r->server->live_clients, 1) < HTTP_MAX_LIVE_CLIENTS)
        return true;
    atomic_fetch_sub(&r->server->live_clients, 1);
    return refuse(why, PROBLEM_BUSY, "close one of them", "%d live clients are connected already",
                  HTTP_MAX_LIVE_CLIENTS);
}

bool live_admit(request *r, cJSON *wanted, problem *why)
{
    if (wanted == NULL || !check_upgrade(r, why) || !take_place(r, why)) {
        cJSON_Delete(wanted);
        return false;
    }
    r->state->live_settings = wanted;
    r->answered = true;
    return true;
}

void live_release(http_server *server, connection *state)
{
    if (state->live_settings != NULL)
        atomic_fetch_sub(&server->live_clients, 1);
    cJSON_Delete(state->live_settings);
}
