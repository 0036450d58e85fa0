/* From a request to its answer. */
#ifndef HTTP_ROUTER_H
#define HTTP_ROUTER_H

#include "http/request.h"

/* Answers, or admits the connection as a live client. */
void router_answer(request *r);

#endif
