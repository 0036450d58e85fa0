/* hwscope sessions, show, edit and delete */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/summary_table.h"
#include "cli/table.h"
#include "session/loss.h"
#include "session/naming.h"

static void print_sessions(const cJSON *document)
{
    if (cJSON_GetArraySize(json_get(document, "sessions")) == 0) {
        puts("No sessions. `hwscope record --duration 5s` makes one.");
        return;
    }
    table rows = {"rlrrrlll"};
    table_heading(&rows, "id|started (UTC)|length|samples|lost|state||name");
    const cJSON *session;
    cJSON_ArrayForEach (session, json_get(document, "sessions")) {
        char duration[32];
        table_cell(&rows, "%lld", (long long)json_integer(session, "id", 0));
        table_cell(&rows, "%.19s", json_text(session, "started_at", ""));
        table_cell(&rows, "%s", duration_text(json_number(session, "duration_ms"), duration));
        table_cell(&rows, "%lld", (long long)json_integer(session, "samples", 0));
        hws_loss loss = json_loss(session);
        table_cell(&rows, "%s", loss_is_any(&loss) ? loss_words(&loss).text : "0");
        table_cell(&rows, "%s", json_text(session, "state", ""));
        table_cell(&rows, "%s", json_flag(session, "simulated") ? "simulated" : "");
        table_cell(&rows, "%s", json_text(session, "name", ""));
    }
    table_print(&rows, stdout);
}

static int run_sessions(invocation *call, problem *why)
{
    store *sessions = cli_store(call, false, why);
    return sessions != NULL
               ? cli_answer(call, sessions_list(sessions, call->operands[0], why), print_sessions)
               : 0;
}

const cli_command sessions_command = {
    .name = "sessions",
    .usage = "[TEXT] [OPTIONS]",
    .summary = "List the stored sessions, or those with TEXT in their name, notes or tags",
    .most_operands = 1,
    .run = run_sessions,
};

static int run_show(invocation *call, problem *why)
{
    session_query query = {.series = cli_value(call, "counters")};
    if (!cli_query(call, &query, why))
        return 0;
    return cli_answer_summary(call, &query, why);
}

static const cli_option show_options[] = {
    {"counters", 'e', "A,B", "only these series, or * for all; NAME=FORMULA works out a new one"},
    {NULL},
};

const cli_command show_command = {
    .name = "show",
    .usage = "ID [OPTIONS]",
    .summary = "Print a session's summary",
    .details = "ID is a number, a name or `latest`. A count's total is its sum, and its other figures are "
               "per second.",
    .options = {show_options, range_options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run_show,
};

static void print_edited(const cJSON *session)
{
    print_line(stdout, "Changed session %lld, \"%s\".", (long long)json_integer(session, "id", 0),
               json_text(session, "name", ""));
}

static int run_edit(invocation *call, problem *why)
{
    cJSON *changes = cJSON_CreateObject();
    for (const char *const *key = (const char *[]){"name", "notes", NULL}; *key != NULL; key++)
        if (cli_value(call, *key) != NULL)
            json_add_text(changes, *key, cli_value(call, *key));
    const char *list = cli_value(call, "tags");
    cJSON *tags = list != NULL ? json_add_array(changes, "tags") : NULL;
    for (size_t length; list != NULL && *(list += strspn(list, ", ")) != '\0'; list += length) {
        char *tag = strndup(list, length = strcspn(list, ","));
        json_add_text(tags, NULL, tag);
        free(tag);
    }
    int64_t id;
    if (cJSON_GetArraySize(changes) == 0)
        problem_set(why, PROBLEM_INVALID, "give --name, --notes or --tags", "there is nothing to change");
    else if (cli_session(call, call->operands[0], &id, why) != NULL)
        cli_answer(call, sessions_edit(call->sessions, id, changes, why), print_edited);
    cJSON_Delete(changes);
    return 0;
}

static const cli_option edit_options[] = {
    {"name", 'n', "NAME", "the new name"},
    {"notes", 0, "TEXT", "the new notes"},
    {"tags", 0, "A,B", "the new tags; \"\" for none"},
    {NULL},
};

const cli_command edit_command = {
    .name = "edit",
    .usage = "ID [OPTIONS]",
    .summary = "Change a session's name, notes or tags",
    .options = {edit_options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run_edit,
};

static void print_deleted(const cJSON *document)
{
    printf("Deleted session %lld.\n", (long long)json_integer(document, "deleted", 0));
}

static int run_delete(invocation *call, problem *why)
{
    int64_t id;
    if (cli_store(call, false, why) == NULL ||
        !sessions_find_unchecked(call->sessions, call->operands[0], &id, why) ||
        !sessions_delete(call->sessions, id, why))
        return 0;
    cJSON *document = cJSON_CreateObject();
    json_add_integer(document, "deleted", id);
    return cli_answer(call, document, print_deleted);
}

const cli_command delete_command = {
    .name = "delete",
    .usage = "ID [OPTIONS]",
    .summary = "Delete a session and give its space back",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_delete,
};
