/* The table of export formats. */
#include <math.h>
#include <strings.h>

#include "export/export.h"
#include "export/writers.h"

static bool export_csv(store *sessions, const session_query *query, text *out, problem *why)
{
    return export_run(sessions, query, write_csv, out, why);
}

static bool export_json(store *sessions, const session_query *query, text *out, problem *why)
{
    return export_run(sessions, query, write_json, out, why);
}

static bool export_perfetto(store *sessions, const session_query *query, text *out, problem *why)
{
    return export_run(sessions, query, write_perfetto, out, why);
}

static bool export_sqlite(store *sessions, const session_query *query, text *out, problem *why)
{
    return export_run(sessions, query, write_sqlite, out, why);
}

static bool export_report(store *sessions, const session_query *query, text *out, problem *why)
{
    return export_run(sessions, query, write_report, out, why);
}

static bool export_folded(store *sessions, const session_query *query, text *out, problem *why)
{
    return export_run(sessions, query, write_folded, out, why);
}

static bool export_pprof(store *sessions, const session_query *query, text *out, problem *why)
{
    return export_run(sessions, query, write_pprof, out, why);
}

static bool write_whole(export_source *source, text *out, problem *why)
{
    reader_export(source->session, out);
    return true;
}

static bool export_whole(store *sessions, const session_query *query, text *out, problem *why)
{
    if (query->series != NULL || !isnan(query->from_ms) || !isnan(query->to_ms) || query->interval_ns != 0)
        return refuse(why, PROBLEM_INVALID,
                      "leave out the series, the range and the interval, or choose another format",
                      "a hwscope file always holds the whole session");
    return export_run(sessions, query, write_whole, out, why);
}

static const export_format formats[] = {
    {"csv", ".csv", "text/csv; charset=utf-8", false, export_csv},
    {"json", ".json", "application/json", false, export_json},
    {"perfetto", ".trace.json", "application/json", false, export_perfetto},
    {"sqlite", ".sqlite", "application/vnd.sqlite3", true, export_sqlite},
    {"html", ".html", "text/html; charset=utf-8", false, export_report},
    {"folded", ".folded", "text/plain; charset=utf-8", false, export_folded},
    {"pprof", ".pprof", "application/octet-stream", true, export_pprof},
    {"hwscope", ".hwscope", "application/octet-stream", true, export_whole},
};

/* Other names for the formats, which are also the other endings of their files. */
static const char *const synonyms[][2] = {
    {"trace", "perfetto"}, {"trace.json", "perfetto"}, {"db", "sqlite"}, {"sqlite3", "sqlite"},
    {"htm", "html"},       {"collapsed", "folded"},    {"pb", "pprof"},  {"prof", "pprof"}};

const export_format *export_format_find(const char *name, problem *why)
{
    const char *wanted = name != NULL ? name + (*name == '.') : "csv";
    for (size_t at = 0; at < sizeof synonyms / sizeof *synonyms; at++)
        if (strcasecmp(wanted, synonyms[at][0]) == 0)
            wanted = synonyms[at][1];
    for (size_t at = 0; at < sizeof formats / sizeof *formats; at++)
        if (strcasecmp(wanted, formats[at].name) == 0)
            return &formats[at];
    problem_set(why, PROBLEM_INVALID, "choose csv, json, perfetto, sqlite, html, folded, pprof or hwscope",
                "there is no export format \"%s\"", name);
    return NULL;
}
