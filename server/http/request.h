/* One request as the routes see it, and reading its parts. */
#ifndef HTTP_REQUEST_H
#define HTTP_REQUEST_H

#include <civetweb.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "http/credentials.h"
#include "http/doorway.h"
#include "http/server.h"

struct http_server {
    http_options options;
    credentials keys;
    struct mg_context *civetweb;
    int port;
    char url[96];
    char token_url[160];
    doorway door;
    atomic_int kept_alive;
    atomic_int live_clients;
    cJSON *_Atomic device; /* As of the first scrape. */
};

/* What lasts from one request to the next. */
typedef struct connection {
    doorway_place *place;
    bool is_counted; /* In the server's `kept_alive`. */
    bool peer_checked;
    bool peer_trusted;
    /* Set once it is admitted as a live client. */
    cJSON *live_settings;
    int live_socket;
} connection;

typedef struct request {
    http_server *server;
    struct mg_connection *conn;
    connection *state;
    const char *method;
    const char *path;
    cJSON *parameters; /* The query, typed. */
    cJSON *body;       /* For a route that takes JSON; {} if none was sent. */
    int64_t session;   /* For a route under /sessions/{id}. */
    int64_t marker;    /* For a route under /markers/{marker}. */
    int status;        /* Of a successful answer. */
    char allow[32];    /* The methods to name in a 405. */
    bool answered;
    /* How far reading the body has got. */
    bool body_started, body_finished;
    int64_t body_read;
} request;

/* "" if it was not sent. */
const char *request_header(const request *r, const char *name);

endpoint request_remote(const request *r);
/* The connection's socket, or -1. */
int request_socket(const request *r);

/* As read(2), for the body. `arg` is a request. */
ssize_t request_read(void *arg, void *bytes, size_t size);

/* By what the client has declared, or has sent so far. */
bool request_body_exceeds(const request *r, int64_t size);

/* Reads the body as JSON, whatever its Content-Type says. */
cJSON *request_read_json(request *r, problem *why);

bool request_has_unread_body(const request *r);

#endif
