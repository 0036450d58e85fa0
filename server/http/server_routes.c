/* The routes about the server itself. */
#include "http/reply.h"
#include "http/routes.h"
#include "support/clock.h"

cJSON *get_openapi(request *r, problem *why)
{
    reply_embedded(r, embedded_find("openapi.json"));
    return NULL;
}

cJSON *post_code(request *r, problem *why)
{
    secret code;
    if (!credentials_make_code(&r->server->keys, clock_ns(CLOCK_BOOTTIME), &code, why))
        return NULL;
    cJSON *document = cJSON_CreateObject();
    json_add_text(document, "code", code.digits);
    json_add_integer(document, "expires_in_s", CODE_LIFETIME_S);
    return document;
}

cJSON *post_token(request *r, problem *why)
{
    if (!json_check_keys(r->body, (const char *[]){"code", NULL}, why))
        return NULL;
    if (!credentials_spend_code(&r->server->keys, clock_ns(CLOCK_BOOTTIME), json_text(r->body, "code", ""))) {
        problem_set(why, PROBLEM_UNAUTHORIZED, "get a new one with `deploy/android --on-phone`",
                    "the code is wrong, used, or older than %d s", CODE_LIFETIME_S);
        return NULL;
    }
    cJSON *document = cJSON_CreateObject();
    json_add_text(document, "token", r->server->keys.token.digits);
    return document;
}
