/* hwscope mark and stop, which reach a recording in any process through the store. */
#include <math.h>

#include "cli/command.h"
#include "cli/table.h"
#include "live/hub.h"

/* For these two, `latest` is the newest session that is recording, if any is. */
static bool find_session(invocation *call, const char *id_text, int64_t *id, problem *why)
{
    if (cli_store(call, false, why) == NULL)
        return false;
    if (id_text == NULL)
        return sessions_recording(call->sessions, id, why);
    int64_t recording = 0;
    sessions_recording(call->sessions, &recording, &(problem){0});
    return sessions_identify(call->sessions, id_text, recording, id, why);
}

static void print_marker(const cJSON *marker)
{
    print_line(stdout, "Marked \"%s\" at %.3f s.", json_text(marker, "text", ""),
               json_number(marker, "t") / 1000);
}

static int run_mark(invocation *call, problem *why)
{
    int64_t id;
    int64_t at_ns = -1;
    if (!cli_duration(call, "at", &at_ns, why) || !find_session(call, cli_value(call, "session"), &id, why))
        return 0;
    text label = {0};
    for (int at = 0; at < call->operand_count; at++)
        text_printf(&label, "%s%s", at > 0 ? " " : "", call->operands[at]);
    cJSON *marker =
        sessions_mark(call->sessions, id, text_string(&label), at_ns < 0 ? NAN : (double)at_ns / 1e6, why);
    text_finish(&label);
    return cli_answer(call, marker, print_marker);
}

static const cli_option mark_options[] = {
    {"session", 's', "ID", "the session (default: the newest that is recording)"},
    {"at", 0, "TIME", "the time from the session's start (default: now)"},
    {NULL},
};

const cli_command mark_command = {
    .name = "mark",
    .usage = "TEXT [OPTIONS]",
    .summary = "Put a marker in the session that is recording",
    .options = {mark_options},
    .least_operands = 1,
    .most_operands = -1,
    .run = run_mark,
};

static void print_stopped(const cJSON *session)
{
    printf("Session %lld is %s.\n", (long long)json_integer(session, "id", 0),
           json_text(session, "state", ""));
}

static int run_stop(invocation *call, problem *why)
{
    int64_t id;
    if (!find_session(call, call->operands[0], &id, why))
        return 0;
    return cli_answer(call, stop_other_recorder(call->sessions, id, why), print_stopped);
}

const cli_command stop_command = {
    .name = "stop",
    .usage = "[ID] [OPTIONS]",
    .summary = "Finish the session that is recording",
    .most_operands = 1,
    .run = run_stop,
};
