/* Taking sessions elsewhere, and bringing them back. docs/export.md describes the formats. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include <sys/types.h>

#include "compare/compare.h"

typedef struct export_format {
    const char *name;
    const char *extension; /* With its dot. */
    const char *media_type;
    bool binary;
    /* Streams the query's series and range; the caller finishes `out`. A bad query is refused before anything
     * is written. After a later failure the output is incomplete. On success, `why` may hold a message,
     * with no code, about damaged samples that were left out. */
    bool (*write)(store *sessions, const session_query *query, text *out, problem *why);
} export_format;

/* csv (also for NULL), json, perfetto, sqlite, html, folded, pprof or hwscope. */
const export_format *export_format_find(const char *name, problem *why);

/* One HTML page that shows a comparison. `charts` lists the series to draw, if any of them is in it; NULL is
 * those at the top of its table. */
bool export_comparison_report(store *sessions, const cJSON *comparison, const char *charts, text *out,
                              problem *why);

/* Adds the session of a `hwscope` export, from a file that can seek. Gives it as sessions_get() does, with
 * `duplicate` true if the store held it already. */
cJSON *import_file(store *sessions, FILE *file, problem *why);

#define IMPORT_MAX_STREAMED_BYTES (INT64_C(2) << 30)

/* As read(2): 0 at the end, and less on failure. */
typedef ssize_t (*import_source)(void *arg, void *bytes, size_t size);

/* The same from a pipe or an upload. */
cJSON *import_session(store *sessions, import_source source, void *arg, problem *why);

#endif
