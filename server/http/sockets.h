/* The sockets behind civetweb's connections, found among this process's descriptors by their addresses. Up to
 * version 1.16 it has no call that gives a socket or closes another thread's connection, and these need one:
 *   the user at the other end                       peer.c      api/access.test.mjs
 *   a frame refused at its header, a slow client    live.c      api/limits.test.mjs, api/load.test.mjs
 *   an answer that an unread body must not reset    router.c    api/limits.test.mjs
 *   strangers that hold every worker                doorway.c   api/load.test.mjs
 *   a stop that does not wait for timeouts          server.c    api/http.test.mjs */
#ifndef HTTP_SOCKETS_H
#define HTTP_SOCKETS_H

#include <netinet/in.h>
#include <stdbool.h>

/* An IPv4 address is held in its IPv6-mapped form. */
typedef struct endpoint {
    struct in6_addr address;
    int port;
} endpoint;

bool endpoint_parse(endpoint *out, const char *address, int port);
endpoint endpoint_of_ipv4(struct in_addr address, int port);
bool endpoint_equal(const endpoint *a, const endpoint *b);
bool endpoint_is_loopback(const endpoint *end);

/* False for a descriptor that is no connected TCP socket. */
bool socket_endpoints(int fd, endpoint *local, endpoint *remote);

bool socket_is_from(int fd, const endpoint *remote);

/* The connection from `remote` to our `port`, or -1 unless there is exactly one. */
int socket_find(int port, const endpoint *remote);

/* Ends our side, then drops what the peer still sends, for a moment. Closing on unread bytes would reset the
 * connection, and the peer could miss our answer. */
void socket_linger(int fd);

/* Shuts down some connections to `port`, which wakes every thread that waits on them. For NULL,
 * all of them and the listener. */
void sockets_shut_down(int port, bool (*which)(int fd, const void *arg), const void *arg);

#endif
