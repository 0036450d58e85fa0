/* The HTTP server: the API, the live WebSocket and the pages. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H

#include "live/hub.h"

typedef struct http_server http_server;

typedef struct http_options {
    const char *listen; /* As the user typed it: "127.0.0.1:8080", "[::1]:0", "8080" (loopback), ... */
    bool require_token;
    const machine *host;
    store *sessions;
    hub *sampling;
} http_options;

http_server *http_server_start(const http_options *options, problem *why);
/* "http://127.0.0.1:8080/", with the real port. */
const char *http_server_url(const http_server *server);
/* The same with the token, for those who need it. */
const char *http_server_token_url(const http_server *server);
/* Returns once every request and watcher has ended. */
void http_server_stop(http_server *server);

#endif
