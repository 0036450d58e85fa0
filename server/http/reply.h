/* Writing answers. Every one carries the headers that keep other sites out. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "http/request.h"
#include "support/embedded.h"

void reply_json(request *r, int status, const cJSON *document);
void reply_problem(request *r, const problem *why);
/* Gzipped if the client takes that, and 304 if it has the file already. */
void reply_embedded(request *r, const embedded_file *file);
void reply_redirect(request *r, const char *location);

/* An answer of unknown length, written to `out` with flat memory. The headers go with the first bytes, so
 * until then a problem can still be the answer. */
typedef struct reply_stream {
    request *r;
    const char *media_type;
    char file_name[128]; /* Makes it a download, unless empty. */
    text out;
} reply_stream;

text *reply_stream_open(reply_stream *stream, request *r, const char *media_type);
/* Makes it a download. Any text will do as a `title`: what is unsafe in a file's name is left out. */
void reply_stream_name(reply_stream *stream, const char *title, const char *extension);
/* An incomplete answer that has begun is cut off, so that the client can tell. */
void reply_stream_close(reply_stream *stream, bool complete);

#endif
