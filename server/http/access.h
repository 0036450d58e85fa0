/* Who gets in. docs/access.md gives the rules and their reasons. */
#ifndef HTTP_ACCESS_H
#define HTTP_ACCESS_H

#include "http/request.h"

/* For every request: refuses one that another site's page has made. */
bool access_check_origin(const request *r, problem *why);

/* For every request that gets or changes data: the token, or a trusted local user. */
bool access_check_caller(request *r, problem *why);

#endif
