#include "cli/command.h"
#include "cli/table.h"

static void print_backup(const cJSON *answer)
{
    print_line(stdout, "Copied the store to %s.", json_text(answer, "file", ""));
}

static int run_backup(invocation *call, problem *why)
{
    store *sessions = cli_store(call, false, why);
    return sessions != NULL
               ? cli_answer(call, sessions_backup(sessions, call->operands[0], why), print_backup)
               : 0;
}

const cli_command backup_command = {
    .name = "backup",
    .usage = "FILE [OPTIONS]",
    .summary = "Copy the whole store to a new file",
    .details = "Open the copy with --db FILE. A session that is recording is copied as far as it has got.",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_backup,
};
