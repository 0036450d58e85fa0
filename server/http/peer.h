/* Which user is at the other end of a loopback connection. */
#ifndef HTTP_PEER_H
#define HTTP_PEER_H

#include <stdio.h>
#include <sys/types.h>

#include "http/sockets.h"

/* Looks in the text of /proc/net/tcp or tcp6 for the live socket at `peer` that is connected to `server`. */
bool peer_user_in_table(FILE *table, const endpoint *peer, const endpoint *server, uid_t *user);

/* False unless the peer of socket `fd` is on loopback and can be identified. */
bool peer_user(int fd, uid_t *user);

#endif
