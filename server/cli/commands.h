/* Every command, and the way from a command line to one of them. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include <stdio.h>

#include "cli/command.h"

/* Both are ended by NULL. */
extern const cli_command *const cli_commands[];
extern const cli_option common_options[];

/* Runs the command that the arguments name, and gives the exit code. */
int cli_main(int count, char **arguments);

/* arguments.c. arguments[0] is passed over. Free `given` and `operands` whether or not it succeeds. */
bool cli_parse(invocation *call, int count, char **arguments, problem *why);
/* The command's option number `index`, the common ones last. NULL past the end. */
const cli_option *cli_option_at(const cli_command *command, int index);

/* help.c */
void print_usage(FILE *file);
void print_help(const cli_command *command);

#endif
