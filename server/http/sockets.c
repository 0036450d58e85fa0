#include "http/sockets.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "support/array.h"
#include "support/clock.h"

enum { LINGER_MS = 2000 };

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

endpoint endpoint_of_ipv4(struct in_addr address, int port)
{
    endpoint end = {.address.s6_addr = {[10] = 0xFF, [11] = 0xFF}, .port = port};
    memcpy(&end.address.s6_addr[12], &address, sizeof address);
    return end;
}

bool endpoint_parse(endpoint *out, const char *address, int port)
{
    struct in_addr v4;
    if (inet_pton(AF_INET, address, &v4) == 1) {
        *out = endpoint_of_ipv4(v4, port);
        return true;
    }
    out->port = port;
    return inet_pton(AF_INET6, address, &out->address) == 1;
}

bool endpoint_equal(const endpoint *a, const endpoint *b)
{
    return a->port == b->port && memcmp(&a->address, &b->address, sizeof a->address) == 0;
}

bool endpoint_is_loopback(const endpoint *end)
{
    return IN6_IS_ADDR_LOOPBACK(&end->address) ||
           (IN6_IS_ADDR_V4MAPPED(&end->address) && end->address.s6_addr[12] == IN_LOOPBACKNET);
}

static endpoint endpoint_of(const socket_address *name)
{
    if (name->any.sa_family == AF_INET)
        return endpoint_of_ipv4(name->v4.sin_addr, ntohs(name->v4.sin_port));
    return (endpoint){name->v6.sin6_addr, ntohs(name->v6.sin6_port)};
}

/* Gives the size of the address, or 0. */
static socklen_t local_endpoint(int fd, endpoint *local)
{
    socket_address name = {0};
    socklen_t size = sizeof name;
    if (getsockname(fd, &name.any, &size) != 0 ||
        (name.any.sa_family != AF_INET && name.any.sa_family != AF_INET6))
        return 0;
    *local = endpoint_of(&name);
    return size;
}

bool socket_endpoints(int fd, endpoint *local, endpoint *remote)
{
    socket_address name = {0};
    socklen_t size = local_endpoint(fd, local);
    /* Unlike getpeername(), this still answers after a reset. So a connection always finds its own socket,
     * and cannot pass for another that has the same remote end. */
    if (size == 0 || getsockopt(fd, SOL_SOCKET, SO_PEERNAME, &name, &size) != 0)
        return false;
    *remote = endpoint_of(&name);
    return true;
}

/* The next descriptor that is bound to `port`, or -1. */
static int next_socket(DIR *descriptors, int port)
{
    for (const struct dirent *entry; descriptors != NULL && (entry = readdir(descriptors)) != NULL;) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        endpoint local;
        if (entry->d_name[0] != '.' && local_endpoint(fd, &local) != 0 && local.port == port)
            return fd;
    }
    return -1;
}

bool socket_is_from(int fd, const endpoint *remote)
{
    endpoint near, far;
    return socket_endpoints(fd, &near, &far) && endpoint_equal(&far, remote);
}

int socket_find(int port, const endpoint *remote)
{
    DIR *descriptors = opendir("/proc/self/fd");
    int found = -1;
    int matches = 0;
    for (int fd; (fd = next_socket(descriptors, port)) >= 0;) {
        if (socket_is_from(fd, remote)) {
            found = fd;
            matches++;
        }
    }
    if (descriptors != NULL)
        closedir(descriptors);
    return matches == 1 ? found : -1;
}

void socket_linger(int fd)
{
    int64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + LINGER_MS * NS_PER_MS;
    char dropped[4096];
    bool open = shutdown(fd, SHUT_WR) == 0;
    while (open && clock_ns(CLOCK_MONOTONIC) < deadline_ns)
        open =
            poll(&(struct pollfd){fd, POLLIN}, 1, LINGER_MS) > 0 && recv(fd, dropped, sizeof dropped, 0) > 0;
}

void sockets_shut_down(int port, bool (*which)(int fd, const void *arg), const void *arg)
{
    DIR *descriptors = opendir("/proc/self/fd");
    int *chosen = NULL;
    size_t count = 0;
    /* All are chosen first, since shutting one down lets a worker go on to another. */
    for (int fd, *place; (fd = next_socket(descriptors, port)) >= 0;)
        if ((which == NULL || which(fd, arg)) && (place = ARRAY_ADD(chosen, count)) != NULL)
            *place = fd;
    if (descriptors != NULL)
        closedir(descriptors);
    for (size_t at = 0; at < count; at++)
        shutdown(chosen[at], SHUT_RDWR);
    free(chosen);
}
