/* hwscope backup and restore */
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
    .details = "Open the copy with --db FILE, or put it back with `hwscope restore`.\n"
               "A session that is recording is copied as far as it has got.",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_backup,
};

static void print_restored(const cJSON *answer)
{
    print_line(stdout, "Restored %s.", json_text(answer, "store", ""));
    if (json_text(answer, "kept", NULL) != NULL)
        print_line(stdout, "The store that was there is kept as %s.", json_text(answer, "kept", ""));
}

static int run_restore(invocation *call, problem *why)
{
    char standard[PATH_MAX];
    const char *path = cli_store_path(call, standard, why);
    return path != NULL ? cli_answer(call, sessions_restore(path, call->operands[0], why), print_restored)
                        : 0;
}

const cli_command restore_command = {
    .name = "restore",
    .usage = "FILE [OPTIONS]",
    .summary = "Put a backup in the store's place",
    .details = "The backup is checked first, and the store that was there is kept beside it.",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_restore,
};
