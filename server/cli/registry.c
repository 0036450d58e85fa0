#include "cli/commands.h"

/* In the order of --help. Each is the table NAME_command. */
/* clang-format off */
#define COMMANDS(X) \
    X(serve) \
    X(record) \
    X(stat) \
    X(versus) \
    X(run) \
    X(info) \
    X(check) \
    X(list) \
    X(sessions) \
    X(show) \
    X(diagnose) \
    X(profile) \
    X(explain) \
    X(compare) \
    X(mark) \
    X(put) \
    X(stop) \
    X(edit) \
    X(export) \
    X(import) \
    X(backup) \
    X(restore) \
    X(delete) \
    X(relay)
/* clang-format on */

#define DECLARE(name) extern const cli_command name##_command;
#define ADDRESS(name) &name##_command,
COMMANDS(DECLARE)
const cli_command *const cli_commands[] = {COMMANDS(ADDRESS) NULL};
