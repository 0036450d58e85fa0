#include "http/request.h"

#include <string.h>
#include <strings.h>

#include "http/bounds.h"
#include "http/sockets.h"

const char *request_header(const request *r, const char *name)
{
    const char *value = mg_get_header(r->conn, name);
    return value != NULL ? value : "";
}

endpoint request_remote(const request *r)
{
    const struct mg_request_info *info = mg_get_request_info(r->conn);
    endpoint remote = {0};
    endpoint_parse(&remote, info->remote_addr, info->remote_port);
    return remote;
}

int request_socket(const request *r)
{
    endpoint remote = request_remote(r);
    return socket_find(mg_get_request_info(r->conn)->server_port, &remote);
}

/* Negative if the client did not say. */
static long long declared_length(const request *r)
{
    return mg_get_request_info(r->conn)->content_length;
}

ssize_t request_read(void *arg, void *bytes, size_t size)
{
    request *r = arg;
    if (!r->body_started && strcasecmp(request_header(r, "Expect"), "100-continue") == 0)
        mg_printf(r->conn, "HTTP/1.1 100 Continue\r\n\r\n");
    r->body_started = true;
    int count = mg_read(r->conn, bytes, size);
    r->body_read += count > 0 ? count : 0;
    /* civetweb reports a timeout as the end. */
    if (count == 0 && r->body_read < declared_length(r))
        count = -1;
    r->body_finished = count == 0 || r->body_read == declared_length(r);
    return count;
}

bool request_body_exceeds(const request *r, int64_t size)
{
    return declared_length(r) > size || r->body_read > size;
}

static bool read_small_body(request *r, text *body, problem *why)
{
    char piece[4096];
    ssize_t count = 1;
    while (!request_body_exceeds(r, HTTP_MAX_JSON_BYTES) &&
           (count = request_read(r, piece, sizeof piece)) > 0)
        text_append(body, piece, (size_t)count);
    if (count > 0)
        return refuse(why, PROBLEM_TOO_LARGE, "send less", "the request's body is longer than %d kB",
                      HTTP_MAX_JSON_BYTES >> 10);
    if (count < 0)
        return refuse(why, PROBLEM_INVALID, "send it again", "the request's body was cut short");
    return !body->failed || refuse_memory(why);
}

cJSON *request_read_json(request *r, problem *why)
{
    text body = {0};
    cJSON *document = NULL;
    if (read_small_body(r, &body, why)) {
        const char *bytes = text_string(&body);
        bool blank = strspn(bytes, " \t\r\n") == body.length;
        document = json_parse(blank ? "{}" : bytes, blank ? 2 : body.length, "the request's body", why);
    }
    text_finish(&body);
    return document;
}

bool request_has_unread_body(const request *r)
{
    return !r->body_finished && (declared_length(r) > 0 || *request_header(r, "Transfer-Encoding") != '\0');
}
