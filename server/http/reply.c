#include "http/reply.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "http/bounds.h"

#define NOT_CACHED "Cache-Control: no-store\r\n"

static const char guarding_headers[] =
    "Content-Security-Policy: default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n";

static const struct {
    const char *extension;
    const char *media_type;
} media_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".webmanifest", "application/manifest+json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

static bool speaks_http_1_1(const request *r)
{
    return strcmp(mg_get_request_info(r->conn)->http_version, "1.1") == 0;
}

static bool wants_body(const request *r)
{
    return strcmp(r->method, "HEAD") != 0;
}

static bool keeps_alive(const request *r)
{
    const char *wish = request_header(r, "Connection");
    bool keeps = speaks_http_1_1(r) && (*wish == '\0' || strcasecmp(wish, "keep-alive") == 0) &&
                 !request_has_unread_body(r);
    int others = r->server->kept_alive - r->state->is_counted + r->server->live_clients;
    keeps = keeps && others < HTTP_MAX_KEPT_ALIVE;
    r->server->kept_alive += keeps - r->state->is_counted;
    r->state->is_counted = keeps;
    return keeps;
}

/* A short count is a timeout, after which the connection is of no use. */
static bool send_bytes(request *r, const void *bytes, size_t size)
{
    if (size == 0 || mg_write(r->conn, bytes, size) == (int)size)
        return true;
    mg_disable_connection_keep_alive(r->conn);
    return false;
}

/* Finishes `headers`, which are the answer's own. */
static bool send_head(request *r, int status, text *headers)
{
    text head = {0};
    text_printf(&head, "HTTP/1.1 %d %s\r\n%s%s", status, mg_get_response_code_text(r->conn, status),
                guarding_headers, text_string(headers));
    text_finish(headers);
    if (keeps_alive(r)) {
        /* Half the real time, so that a client does not reuse a connection just as it closes. */
        text_printf(&head, "Keep-Alive: timeout=%d\r\n\r\n", HTTP_TIMEOUT_MS / 2000);
    } else {
        text_add(&head, "Connection: close\r\n\r\n");
        mg_disable_connection_keep_alive(r->conn);
    }
    r->answered = true;
    bool sent = send_bytes(r, head.bytes, head.length);
    return text_finish(&head) && sent;
}

static void send_whole(request *r, int status, text *headers, const char *bytes, size_t size)
{
    text_printf(headers, "Content-Length: %zu\r\n", size);
    if (send_head(r, status, headers) && status != 304 && wants_body(r))
        send_bytes(r, bytes, size);
}

void reply_json(request *r, int status, const cJSON *document)
{
    static const char no_memory[] =
        "{\"error\":{\"code\":\"failed\",\"message\":\"out of memory\",\"hint\":\"ask for less\"}}\n";
    text headers = {0};
    text_add(&headers, NOT_CACHED "Content-Type: application/json\r\n");
    if (status == 401)
        text_add(&headers, "WWW-Authenticate: Bearer realm=\"hwscope\"\r\n");
    if (status == 405)
        text_printf(&headers, "Allow: %s\r\n", r->allow);
    text body = {0};
    json_print(&body, document);
    text_add(&body, "\n");
    if (body.failed)
        send_whole(r, 500, &headers, no_memory, sizeof no_memory - 1);
    else
        send_whole(r, status, &headers, body.bytes, body.length);
    text_finish(&body);
}

void reply_problem(request *r, const problem *why)
{
    cJSON *document = json_problem(why);
    reply_json(r, problem_http_status(why->code), document);
    cJSON_Delete(document);
}

static const char *media_type_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension != NULL && i < sizeof media_types / sizeof *media_types; i++)
        if (strcmp(extension, media_types[i].extension) == 0)
            return media_types[i].media_type;
    return "application/octet-stream";
}

void reply_embedded(request *r, const embedded_file *file)
{
    text headers = {0};
    text_printf(&headers,
                "Content-Type: %s\r\nCache-Control: no-cache\r\nETag: W/\"%s\"\r\nVary: Accept-Encoding\r\n",
                media_type_of(file->name), file->digest);
    int status = strstr(request_header(r, "If-None-Match"), file->digest) != NULL ? 304 : 200;
    if (strstr(request_header(r, "Accept-Encoding"), "gzip") == NULL) {
        send_whole(r, status, &headers, file->bytes, file->size);
        return;
    }
    text_add(&headers, "Content-Encoding: gzip\r\n");
    send_whole(r, status, &headers, file->gzipped, file->gzipped_size);
}

void reply_redirect(request *r, const char *location)
{
    text headers = {0};
    text_printf(&headers, "Location: %s\r\n", location);
    send_whole(r, 307, &headers, "", 0);
}

static bool start_stream(reply_stream *stream)
{
    text headers = {0};
    text_printf(&headers, NOT_CACHED "Content-Type: %s\r\n", stream->media_type);
    if (stream->file_name[0] != '\0')
        text_printf(&headers, "Content-Disposition: attachment; filename=\"%s\"\r\n", stream->file_name);
    if (speaks_http_1_1(stream->r))
        text_add(&headers, "Transfer-Encoding: chunked\r\n");
    return send_head(stream->r, 200, &headers);
}

/* An empty piece ends the answer. */
static bool send_piece(void *arg, const void *bytes, size_t size)
{
    reply_stream *stream = arg;
    request *r = stream->r;
    if ((!r->answered && !start_stream(stream)) || !wants_body(r))
        return false;
    if (!speaks_http_1_1(r))
        return send_bytes(r, bytes, size);
    char line[24];
    int length = snprintf(line, sizeof line, "%zx\r\n", size);
    return send_bytes(r, line, (size_t)length) && send_bytes(r, bytes, size) && send_bytes(r, "\r\n", 2);
}

text *reply_stream_open(reply_stream *stream, request *r, const char *media_type)
{
    *stream = (reply_stream){.r = r, .media_type = media_type, .out = {.sink = send_piece, .arg = stream}};
    return &stream->out;
}

void reply_stream_name(reply_stream *stream, const char *title, const char *extension)
{
    char safe[80];
    size_t length = 0;
    for (; *title != '\0' && length < sizeof safe; title++) {
        if (isascii(*title) && (isalnum((unsigned char)*title) || *title == '_'))
            safe[length++] = *title;
        else if (length > 0 && safe[length - 1] != '-')
            safe[length++] = '-';
    }
    if (length > 0 && safe[length - 1] == '-')
        length--;
    snprintf(stream->file_name, sizeof stream->file_name, "%.*s%s", (int)length, safe, extension);
}

void reply_stream_close(reply_stream *stream, bool complete)
{
    stream->out.failed |= !complete;
    bool ended = text_finish(&stream->out) && send_piece(stream, "", 0);
    if (!ended && stream->r->answered && wants_body(stream->r))
        mg_disable_connection_keep_alive(stream->r->conn);
}
