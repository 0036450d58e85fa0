/* What a running command draws on: the store, the machine and standard output. */
#include <limits.h>
#include <stdlib.h>

#include "cli/command.h"
#include "session/moments.h"
#include "session/naming.h"

static bool default_store(char *path, size_t size, problem *why)
{
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data != NULL && data[0] == '/')
        snprintf(path, size, "%s/hwscope/sessions.db", data);
    else if (runs_on_android())
        snprintf(path, size, "/data/local/tmp/hwscope-data/sessions.db");
    else if (home != NULL && home[0] == '/')
        snprintf(path, size, "%s/.local/share/hwscope/sessions.db", home);
    else
        return refuse(why, PROBLEM_INVALID, "name one with --db FILE",
                      "there is no default store, since HOME is not set");
    return true;
}

const char *cli_store_path(const invocation *call, char standard[PATH_MAX], problem *why)
{
    const char *path = cli_value(call, "db");
    return path != NULL ? path : default_store(standard, PATH_MAX, why) ? standard : NULL;
}

store *cli_store(invocation *call, bool create, problem *why)
{
    char standard[PATH_MAX];
    const char *path = call->sessions == NULL ? cli_store_path(call, standard, why) : NULL;
    if (path != NULL)
        call->sessions = sessions_open(path, create, why);
    return call->sessions;
}

store *cli_session(invocation *call, const char *id_text, int64_t *id, problem *why)
{
    store *sessions = cli_store(call, false, why);
    return sessions != NULL && sessions_find(sessions, id_text, true, id, why) ? sessions : NULL;
}

bool cli_query(invocation *call, session_query *query, problem *why)
{
    store *sessions = cli_store(call, false, why);
    return sessions != NULL && sessions_find(sessions, call->operands[0], false, &query->id, why) &&
           sessions_find_range(sessions, cli_value(call, "from"), cli_value(call, "to"), query, why);
}

machine *cli_machine(invocation *call, problem *why)
{
    machine_options options = {cli_value(call, "sysroot"), cli_value(call, "simulate-gpu"),
                               cli_value(call, "gpu")};
    if (call->host == NULL)
        call->host = machine_open(&options, why);
    return call->host;
}

int cli_answer(invocation *call, cJSON *document, void (*print)(const cJSON *document))
{
    if (document == NULL)
        return 0;
    call->answered = true;
    if (call->json) {
        text out = {.sink = text_to_file, .arg = stdout};
        json_print(&out, document);
        text_add(&out, "\n");
        text_finish(&out);
    } else if (print != NULL) {
        print(document);
    }
    cJSON_Delete(document);
    return 0;
}
