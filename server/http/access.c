#include "http/access.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "http/peer.h"

enum { ANDROID_SHELL_USER = 2000 };

/* What follows `prefix`, in any letter case, or NULL. */
static const char *after(const char *value, const char *prefix)
{
    return strncasecmp(value, prefix, strlen(prefix)) == 0 ? value + strlen(prefix) : NULL;
}

bool access_check_origin(const request *r, problem *why)
{
    const char *origin = mg_get_header(r->conn, "Origin");
    if (origin == NULL)
        return true;
    /* A proxy in front of us may speak https. */
    const char *site =
        after(origin, "http://") != NULL ? after(origin, "http://") : after(origin, "https://");
    if (site != NULL && *site != '\0' && strcasecmp(site, request_header(r, "Host")) == 0)
        return true;
    return refuse(why, PROBLEM_FORBIDDEN, "use hwscope's own pages; a proxy must pass the Host header on",
                  "the request comes from another site's page: its Origin does not match its Host");
}

static bool has_token(const request *r)
{
    const secret *token = &r->server->keys.token;
    const char *bearer = after(request_header(r, "Authorization"), "Bearer ");
    if (bearer != NULL) {
        bearer += strspn(bearer, " ");
        if (secret_matches(token, bearer, strcspn(bearer, " ")))
            return true;
    }
    /* A page cannot set headers on a WebSocket, only name subprotocols. */
    for (const char *at = request_header(r, "Sec-WebSocket-Protocol"); *at != '\0'; at += strspn(at, ", ")) {
        const char *offered = after(at, "token.");
        if (offered != NULL && secret_matches(token, offered, strcspn(offered, ", ")))
            return true;
        at += strcspn(at, ", ");
    }
    return false;
}

static bool is_trusted_user(uid_t user)
{
    const char *sudo_user = geteuid() == 0 ? getenv("SUDO_UID") : NULL;
    return user == 0 || user == geteuid() || (sudo_user != NULL && user == strtoul(sudo_user, NULL, 10)) ||
           (user == ANDROID_SHELL_USER && runs_on_android());
}

static bool has_trusted_peer(request *r)
{
    uid_t user;
    if (!r->state->peer_checked)
        r->state->peer_trusted = peer_user(request_socket(r), &user) && is_trusted_user(user);
    r->state->peer_checked = true;
    return r->state->peer_trusted;
}

/* Any other name may be a site's own, pointed at 127.0.0.1. */
static bool is_local_host(const char *host)
{
    static const char *const names[] = {"localhost", "127.0.0.1", "[::1]"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *rest = after(host, names[i]);
        if (rest != NULL &&
            (*rest == '\0' || (*rest == ':' && rest[1 + strspn(rest + 1, "0123456789")] == '\0')))
            return true;
    }
    return false;
}

/* Images, scripts and frames send no Origin. They could not read an answer, but could start sampling. */
static bool is_embedded_elsewhere(const request *r)
{
    const char *site = request_header(r, "Sec-Fetch-Site");
    return (strcmp(site, "cross-site") == 0 || strcmp(site, "same-site") == 0) &&
           strcmp(request_header(r, "Sec-Fetch-Dest"), "document") != 0;
}

bool access_check_caller(request *r, problem *why)
{
    static const char send_token[] =
        "open the URL with the token that `hwscope serve` printed, or send the header "
        "`Authorization: Bearer TOKEN`";
    if (has_token(r))
        return true;
    if (r->server->options.require_token)
        return refuse(why, PROBLEM_UNAUTHORIZED, send_token, "this server asks everybody for its token");
    if (!has_trusted_peer(r))
        return refuse(why, PROBLEM_UNAUTHORIZED, send_token,
                      "only root and the server's own user, on this machine, get in without the right token");
    if (!is_local_host(request_header(r, "Host")))
        return refuse(why, PROBLEM_FORBIDDEN, send_token,
                      "without the token, the URL's host must be localhost, 127.0.0.1 or [::1]");
    if (is_embedded_elsewhere(r))
        return refuse(why, PROBLEM_FORBIDDEN, "use hwscope's own pages",
                      "the request comes from another site's page");
    return true;
}
