/* civetweb gives a connection a worker before it has said a word. So that silent or trickling strangers
 * cannot keep the owner out, whoever takes the last worker closes those that have not shown their right to
 * one. */
#ifndef HTTP_DOORWAY_H
#define HTTP_DOORWAY_H

#include <pthread.h>
#include <stdint.h>

#include "http/bounds.h"
#include "http/sockets.h"

typedef struct doorway_place {
    bool is_taken;
    bool is_let_in;           /* One of its requests was. */
    int64_t waiting_since_ns; /* 0 once it is let in, and while a request of its own is examined. */
    endpoint remote;          /* Known from its first request on. */
} doorway_place;

/* Start from {PTHREAD_MUTEX_INITIALIZER}. */
typedef struct doorway {
    pthread_mutex_t lock;
    int taken;
    doorway_place places[HTTP_WORKERS];
} doorway;

/* For a new connection to `port`, on its worker. It may wait for up to HTTP_STRANGER_MS. */
doorway_place *doorway_enter(doorway *door, int port);
/* These two stand around the examination of a request, which is the server's time and not the client's. */
void doorway_examine(doorway *door, doorway_place *place, const endpoint *remote);
void doorway_decide(doorway *door, doorway_place *place, bool lets_in);
void doorway_leave(doorway *door, doorway_place *place);

#endif
