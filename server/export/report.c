/* One HTML file that opens offline. It holds the dashboard's own styles and modules, Chart.js and the data;
 * web/report/ draws it. */
#include <stdlib.h>
#include <string.h>

#include "diagnosis/json.h"
#include "explain/json.h"
#include "export/export.h"
#include "export/writers.h"
#include "query/profile/json.h"
#include "query/samples.h"
#include "query/schedule_json.h"
#include "support/embedded.h"

/* These bound the file's size, however long or wide the sessions are. */
enum { SESSION_SERIES = 150, SESSION_POINTS = 1000, SESSION_EVENTS = 3000, SCHEDULE_POINTS = 2000 };
enum { COMPARED_SERIES = 8, MOST_COMPARED_SERIES = 40, COMPARED_RUNS = 10, COMPARED_POINTS = 400 };

/* JSON inside a script element, where a "<" could end the element. */
static bool write_escaping_tags(void *out, const void *bytes, size_t size)
{
    const char *rest = bytes;
    const char *end = rest + size;
    for (const char *tag; (tag = memchr(rest, '<', (size_t)(end - rest))) != NULL; rest = tag + 1) {
        text_append(out, rest, (size_t)(tag - rest));
        text_add(out, "\\u003c");
    }
    text_append(out, rest, (size_t)(end - rest));
    return !((text *)out)->failed;
}

static void write_json_element(text *out, const char *id, const cJSON *document)
{
    text_printf(out, "<script type=\"application/json\" id=\"%s\">", id);
    text inner = {.sink = write_escaping_tags, .arg = out};
    json_print(&inner, document);
    out->failed |= !text_finish(&inner);
    text_add(out, "</script>\n");
}

static void write_file_element(text *out, const char *tag, const char *attributes, const embedded_file *file)
{
    text_printf(out, "<%s%s>\n", tag, attributes);
    text_append(out, file->bytes, file->size);
    text_printf(out, "\n</%s>\n", tag);
}

static bool ends_with(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) && strcmp(name + strlen(name) - strlen(ending), ending) == 0;
}

/* In the order in which index.html links them. */
static void write_linked(text *out, const char *attribute, const char *tag)
{
    for (const char *at = embedded_find("/index.html")->bytes; (at = strstr(at, attribute)) != NULL;) {
        at += strlen(attribute);
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(at, "\""), at);
        if (embedded_find(name) != NULL)
            write_file_element(out, tag, "", embedded_find(name));
    }
}

static void write_page(const cJSON *data, bool simulated, text *out)
{
    text_printf(out,
                "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; img-src data:\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n<title>hwscope report%s</title>\n",
                simulated ? " (simulated)" : "");
    write_linked(out, "\"stylesheet\" href=\"", "style");
    text_add(
        out,
        "</head>\n<body>\n<main class=\"page report\"></main>\n<div id=\"toasts\" role=\"status\"></div>\n"
        "<noscript>This report needs JavaScript.</noscript>\n");
    write_json_element(out, "data", data);
    cJSON *modules = cJSON_CreateObject();
    for (const embedded_file *file = embedded_files; file->name != NULL; file++)
        if (ends_with(file->name, ".js") && strncmp(file->name, "/vendor/", strlen("/vendor/")) != 0)
            json_add_text(modules, file->name, file->bytes);
    write_json_element(out, "modules", modules);
    cJSON_Delete(modules);
    write_linked(out, "<script defer src=\"", "script");
    write_file_element(out, "script", " type=\"module\"", embedded_find("/report/loader.js"));
    text_add(out, "</body>\n</html>\n");
}

static bool add_samples(cJSON *parent, const char *key, reader *source, series_list series, time_range range,
                        int points, problem *why)
{
    text samples = {0};
    bool written = samples_write(source, series, range, points, &samples, why);
    json_add_raw(parent, key, &samples);
    return written;
}

/* Null if the session has no such stacks. */
static bool add_profile(cJSON *data, const char *key, profile_kind kind, const export_source *source,
                        problem *why)
{
    asked_profile asked;
    if (!ask_profile(source->session, source->range, NULL, profile_kind_name(kind), &asked, why))
        return false;
    text json = {0};
    if (kind == PROFILE_CPU ? asked.has_stacks : asked.has_waits)
        profile_write_json(source->session, &asked, &json);
    bool written = !json.failed || refuse_memory(why);
    json_add_raw(data, key, &json);
    profile_free(asked.found);
    return written;
}

static bool lists(const char *list, const char *name)
{
    char item[HWS_NAME_SIZE];
    while (hws_next_list_item(&list, item, sizeof item) > 0)
        if (hws_name_matches(name, item))
            return true;
    return false;
}

/* Totals first, then parts for as long as there is room. Inputs only if the user named each series. */
static series_list list_charted(const export_source *source, int32_t indexes[SESSION_SERIES])
{
    series_list charted = {indexes, 0};
    bool with_inputs = source->query->series != NULL && !lists(source->query->series, "*");
    for (int parts = 0; parts <= 1; parts++)
        for (size_t at = 0; at < source->series.count && charted.count < SESSION_SERIES; at++) {
            const hws_series *series = hws_series_set_get(source->set, source->series.indexes[at]);
            if ((with_inputs || series->role == HWS_ROLE_CHOSEN) &&
                (strchr(series->name, '@') != NULL) == parts)
                indexes[charted.count++] = source->series.indexes[at];
        }
    return charted;
}

bool write_report(export_source *source, text *out, problem *why)
{
    store *sessions = source->sessions;
    int32_t indexes[SESSION_SERIES];
    series_list charted = list_charted(source, indexes);
    session_query query = *source->query;
    session_query events = {query.id, NULL, query.from_ms, query.to_ms, SESSION_EVENTS};
    cJSON *data = cJSON_CreateObject();
    bool gathered = json_add(data, "summary", sessions_summary(sessions, &query, why)) != NULL &&
                    json_add(data, "diagnosis", diagnose_as_json(sessions, &query, NULL, why)) != NULL &&
                    add_profile(data, "profile", PROFILE_CPU, source, why) &&
                    add_profile(data, "wait_profile", PROFILE_WAIT, source, why) &&
                    json_add(data, "explanations", explain_as_json(sessions, &query, NULL, why)) != NULL &&
                    (json_add(data, "schedule",
                              schedule_lanes_json(source->session, source->range, SCHEDULE_POINTS)) != NULL ||
                     refuse_memory(why)) &&
                    json_add(data, "events", sessions_events(sessions, &events, why)) != NULL &&
                    (charted.count == 0 || add_samples(data, "samples", source->session, charted,
                                                       source->range, SESSION_POINTS, why));
    if (gathered)
        write_page(data, reader_session(source->session)->simulated, out);
    cJSON_Delete(data);
    return gathered;
}

/* The series to chart, as far as one run measured them, and the definitions of all its formulas, which may
 * not have been recorded and may use each other. */
static void list_compared(const cJSON *comparison, const char *charts, const char *runs_key, int place,
                          text *charted, text *formulas)
{
    int count = 0;
    const cJSON *series;
    cJSON_ArrayForEach (series, json_get(comparison, "series")) {
        if (json_text(series, "statistic", NULL) != NULL)
            continue;
        const char *name = json_text(series, "name", "");
        bool is_charted = strcmp(name, "wall.time") != 0 && (charts == NULL || lists(charts, name)) &&
                          count++ < (charts == NULL ? COMPARED_SERIES : MOST_COMPARED_SERIES);
        if (cJSON_IsNull(cJSON_GetArrayItem(json_get(series, runs_key), place)))
            continue;
        if (is_charted)
            text_printf(charted, "%s,", name);
        if (strncmp(name, "user.", strlen("user.")) == 0 && strchr(name, '@') == NULL &&
            *json_text(series, "formula", "") != '\0')
            text_printf(formulas, "%s=%s,", name, json_text(series, "formula", ""));
    }
}

static bool add_run(store *sessions, const cJSON *comparison, const char *charts, const char *runs_key,
                    int place, const cJSON *session, cJSON *runs, problem *why)
{
    text names = {0};
    text formulas = {0};
    list_compared(comparison, charts, runs_key, place, &names, &formulas);
    series_list defined = {0};
    series_list charted = {0};
    time_range range;
    reader *source = reader_open(sessions, json_integer(session, "id", 0), why);
    bool added = source != NULL && reader_select(source, text_string(&formulas), &defined, why) &&
                 reader_select(source, text_string(&names), &charted, why) &&
                 reader_range(source, json_number(session, "from"), json_number(session, "to"), &range, why);
    charted.count = names.length > 0 ? charted.count : 0;
    added = added && add_samples(runs, NULL, source, charted, range, COMPARED_POINTS, why);
    reader_close(source);
    free(defined.indexes);
    free(charted.indexes);
    text_finish(&names);
    text_finish(&formulas);
    return added;
}

bool export_comparison_report(store *sessions, const cJSON *comparison, const char *charts, text *out,
                              problem *why)
{
    static const char *const sides[][2] = {{"base", "base_runs"}, {"new", "new_runs"}};
    cJSON *data = cJSON_CreateObject();
    bool gathered =
        json_add(data, "comparison", cJSON_Duplicate(comparison, true)) != NULL || refuse_memory(why);
    for (size_t side = 0; side < 2; side++) {
        const cJSON *all = json_get(json_get(comparison, sides[side][0]), "sessions");
        cJSON *runs = json_add_array(data, sides[side][0]);
        for (int at = 0; gathered && at < cJSON_GetArraySize(all) && at < COMPARED_RUNS; at++)
            gathered = add_run(sessions, comparison, charts, sides[side][1], at, cJSON_GetArrayItem(all, at),
                               runs, why);
    }
    if (gathered)
        write_page(data, json_flag(comparison, "simulated"), out);
    cJSON_Delete(data);
    return gathered;
}
