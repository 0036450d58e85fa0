/* hwscope mark, put and stop, which reach a recording in any process through the store. */
#include <math.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/table.h"
#include "hwscope/command.h"
#include "live/hub.h"
#include "measure/own_values.h"
#include "session/moments.h"
#include "session/naming.h"
#include "support/quantity.h"

/* For these, `latest` is the newest session that is recording, if any is. */
static bool find_session(invocation *call, const char *id_text, int64_t *id, problem *why)
{
    if (cli_store(call, false, why) == NULL)
        return false;
    if (id_text == NULL)
        return sessions_recording(call->sessions, id, why);
    return (is_same_marker(id_text, "latest") && sessions_recording(call->sessions, id, &(problem){0})) ||
           sessions_find(call->sessions, id_text, false, id, why);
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
    if (!cli_duration(call, "at", NULL, &at_ns, why) ||
        !find_session(call, cli_value(call, "session"), &id, why))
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

/* The measurement that launched this process, which need not be in any store. NULL if another is asked for.
 */
static hws_annotator *open_launcher(const invocation *call)
{
    bool names_another =
        cli_value(call, "db") != NULL || cli_value(call, "session") != NULL || cli_value(call, "at") != NULL;
    return !names_another && getenv(HWS_COMMAND_VARIABLE) != NULL ? hws_annotator_open() : NULL;
}

static int run_put(invocation *call, problem *why)
{
    int64_t id;
    int64_t at_ns = -1;
    double value = typed_quantity(call->operands[1], "");
    if (isnan(value))
        return refuse(why, PROBLEM_INVALID, "give one such as 1200, 0.5 or 3.2k", "\"%.80s\" is not a number",
                      call->operands[1]);
    if (!cli_duration(call, "at", NULL, &at_ns, why))
        return 0;
    cJSON *given = cJSON_CreateObject();
    json_add_text(given, "series", call->operands[0]);
    json_add_text(given, "kind", cli_value(call, "count") != NULL ? "count" : "gauge");
    json_add(given, "value", cJSON_CreateNumber(value));
    json_add_number(given, "t", at_ns < 0 ? NAN : (double)at_ns / 1e6);
    hws_annotator *launcher = open_launcher(call);
    cJSON *answer = NULL;
    if (launcher != NULL)
        answer = own_values_annotate(launcher, given, why);
    else if (find_session(call, cli_value(call, "session"), &id, why))
        answer = own_values_put(call->sessions, id, given, why);
    hws_annotator_close(launcher);
    cJSON_Delete(given);
    return cli_answer(call, answer, NULL);
}

static const cli_option put_options[] = {
    {"count", 0, NULL, "VALUE is how many more there were, and not a level"},
    {NULL},
};

const cli_command put_command = {
    .name = "put",
    .usage = "NAME VALUE [OPTIONS]",
    .summary = "Add a figure of your own to the session that is recording",
    .details = "It becomes the series prog.NAME, and covers the time since that series' value before.\n"
               "Within a command that hwscope measures, it goes to that measurement.\n"
               "Put -- before a negative VALUE.",
    .options = {put_options, mark_options},
    .least_operands = 2,
    .most_operands = 2,
    .run = run_put,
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
