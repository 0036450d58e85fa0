/* --help, made from the commands' tables. */
#include "cli/commands.h"
#include "cli/table.h"

void print_usage(FILE *file)
{
    fputs("hwscope samples Mali GPU, CPU and system counters, stores them and serves charts of them.\n\n"
          "Usage: hwscope COMMAND [OPTIONS]\n\nCommands:\n",
          file);
    table commands = {"ll"};
    for (const cli_command *const *command = cli_commands; *command != NULL; command++) {
        if ((*command)->summary == NULL)
            continue;
        table_cell(&commands, "  %s", (*command)->name);
        table_cell(&commands, "%s", (*command)->summary);
    }
    table_print(&commands, file);
    fputs("\n`hwscope COMMAND --help` tells more, and `hwscope --version` the version.\n"
          "Exit codes: 0 done, 1 failed or a gate tripped, 2 wrong usage, 3 could not measure.\n",
          file);
}

/* Where two options have one letter, the first takes it. */
static bool has_own_letter(const cli_command *command, int index)
{
    char letter = cli_option_at(command, index)->letter;
    while (index-- > 0)
        if (cli_option_at(command, index)->letter == letter)
            return false;
    return letter != 0;
}

void print_help(const cli_command *command)
{
    printf("Usage: hwscope %s %s\n\n", command->name, command->usage);
    if (command->summary != NULL)
        printf("%s\n\n", command->summary);
    if (command->details != NULL)
        printf("%s\n\n", command->details);
    puts("Options:");
    table options = {"ll"};
    const cli_option *option;
    for (int at = 0; (option = cli_option_at(command, at)) != NULL; at++) {
        const char letter[] = {'-', option->letter, ',', '\0'};
        table_cell(&options, "  %3s --%s %s", has_own_letter(command, at) ? letter : "", option->name,
                   option->value != NULL ? option->value : "");
        table_cell(&options, "%s", option->help);
    }
    table_print(&options, stdout);
}
