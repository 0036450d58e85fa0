/* hwscope export and import */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/table.h"
#include "export/export.h"

/* The longest ending that names one, so that .trace.json is not taken for .json. */
static const export_format *choose_format(const invocation *call, const char *path, problem *why)
{
    if (cli_value(call, "format") != NULL)
        return export_format_find(cli_value(call, "format"), why);
    for (const char *dot = path; dot != NULL && (dot = strchr(dot, '.')) != NULL; dot++) {
        problem unknown;
        if (export_format_find(dot, &unknown) != NULL)
            return export_format_find(dot, why);
    }
    return export_format_find(call->json && path == NULL ? "json" : NULL, why);
}

static bool check_destination(const invocation *call, const export_format *format, problem *why)
{
    if (call->json && strcmp(format->media_type, "application/json") != 0)
        return refuse(why, PROBLEM_INVALID, "add -o FILE, or leave out --json", "%s is not JSON",
                      format->name);
    if (format->binary && isatty(STDOUT_FILENO))
        return refuse(why, PROBLEM_INVALID, "add -o FILE", "%s is not for a terminal", format->name);
    return true;
}

static void print_written(const cJSON *document)
{
    print_line(stdout, "Wrote session %lld to %s.", (long long)json_integer(document, "session", 0),
               json_text(document, "file", ""));
}

static int run_export(invocation *call, problem *why)
{
    const char *path = cli_value(call, "output");
    if (path != NULL && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0))
        path = NULL;
    const export_format *format = choose_format(call, path, why);
    session_query query = {.series = cli_value(call, "counters"),
                           .thread = cli_value(call, "thread"),
                           .kind = cli_value(call, "kind")};
    output_file file;
    if (format == NULL || (path == NULL && !check_destination(call, format, why)) ||
        !cli_duration(call, "interval", "ms", &query.interval_ns, why) || !cli_query(call, &query, why) ||
        !output_open(&file, path, call->sessions, why))
        return 0;
    bool written = output_close(&file, format->write(call->sessions, &query, &file.out, why), why);
    call->answered = path == NULL && file.bytes > 0;
    if (written && why->message[0] != '\0')
        print_line(stderr, "hwscope: %s", why->message);
    if (!written || path == NULL)
        return 0;
    cJSON *document = cJSON_CreateObject();
    json_add_integer(document, "session", query.id);
    json_add_text(document, "format", format->name);
    json_add_text(document, "file", path);
    json_add_integer(document, "bytes", file.bytes);
    return cli_answer(call, document, print_written);
}

static const cli_option export_options[] = {
    {"format", 'f', "F",
     "csv, json, perfetto, sqlite, html, folded, pprof or hwscope (default: by the file's ending, else csv)"},
    {"output", 'o', "FILE", "write there, and not to the standard output"},
    {"counters", 'e', "A,B", "only these series, or * for all; NAME=FORMULA works out a new one"},
    {"thread", 0, "THREAD", "for folded and pprof: only this thread, by its id or name"},
    {"kind", 0, "KIND", "for folded and pprof: cpu (the default) or wait"},
    {"interval", 'I', "TIME", "one row of all series for each such time, in place of the samples"},
    {NULL},
};

const cli_command export_command = {
    .name = "export",
    .usage = "ID [OPTIONS]",
    .summary =
        "Write a session as CSV, JSON, a Perfetto trace, SQLite, an HTML report, stacks or a file to import",
    .details = "A count is exported as its amount in each sample. What was not measured is empty or null.",
    .options = {export_options, range_options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run_export,
};

static ssize_t read_file(void *file, void *bytes, size_t size)
{
    size_t count = fread(bytes, 1, size, file);
    return ferror(file) ? -1 : (ssize_t)count;
}

static void print_imported(const cJSON *session)
{
    print_line(stdout,
               json_flag(session, "duplicate") ? "Already here as session %lld, \"%s\"."
               : json_flag(session, "merged")  ? "Added its markers, tags and notes to session %lld, \"%s\"."
                                               : "Imported as session %lld, \"%s\".",
               (long long)json_integer(session, "id", 0), json_text(session, "name", ""));
}

static int run_import(invocation *call, problem *why)
{
    const char *path = call->operands[0];
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (file == NULL) {
        problem_set(why, PROBLEM_NOT_FOUND, "name a file made by `hwscope export ID --format hwscope`",
                    "cannot open %s: %s", path, strerror(errno));
        return 0;
    }
    struct stat status;
    bool can_seek = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    store *sessions = cli_store(call, true, why);
    if (sessions != NULL)
        cli_answer(call,
                   can_seek ? import_file(sessions, file, why)
                            : import_session(sessions, read_file, file, why),
                   print_imported);
    if (file != stdin)
        fclose(file);
    return 0;
}

const cli_command import_command = {
    .name = "import",
    .usage = "FILE [OPTIONS]",
    .summary = "Add a session that was exported with --format hwscope",
    .details =
        "FILE may be - for the standard input. A session that is here already only gains what is new in it.",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_import,
};
