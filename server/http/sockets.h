/* The sockets behind civetweb's connections, which it does not give out: found among this process's
 * descriptors by their addresses. */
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

/* The connection from `remote` to our `port`, or -1 unless there is exactly one. */
int socket_find(int port, const endpoint *remote);

/* Ends our side, then drops what the peer still sends, for a moment. Closing on unread bytes would reset the
 * connection, and the peer could miss our answer. */
void socket_linger(int fd);

/* Shuts down the listener on `port` and its connections, which wakes every thread that waits on them. */
void sockets_shut_down(int port);

#endif
