/* The live WebSocket. The hub only adds to a client's bounded backlog; the client's own thread does the
 * writing, so one that stalls holds up nobody else. */
#ifndef HTTP_LIVE_H
#define HTTP_LIVE_H

#include "http/request.h"

void live_install(http_server *server);

/* Before the upgrade: gives the connection one of the places for live clients. Takes `wanted`, a hub request.
 */
bool live_admit(request *r, cJSON *wanted, problem *why);
/* Gives the place back, if the connection has one. */
void live_release(http_server *server, connection *state);

#endif
