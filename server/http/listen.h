/* The address to listen on. */
#ifndef HTTP_LISTEN_H
#define HTTP_LISTEN_H

#include "support/problem.h"

typedef struct listen_address {
    char host[64];     /* Numeric; an IPv6 one is in brackets. */
    char url_host[64]; /* The same, but loopback in place of "every interface". */
    int port;
} listen_address;

/* "HOST:PORT", or either alone. No name is resolved but "localhost". */
bool listen_parse(const char *typed, listen_address *out, problem *why);

/* Says why the address could not be listened on, from the `errno` of the attempt. */
void listen_explain(const listen_address *address, int error, problem *why);

#endif
