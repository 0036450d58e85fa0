#include "cli/commands.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/table.h"

static const cli_command *find_command(const char *name, problem *why)
{
    hws_suggestions nearest = {.input = name};
    for (const cli_command *const *command = cli_commands; *command != NULL; command++) {
        if (strcasecmp((*command)->name, name) == 0)
            return *command;
        if ((*command)->summary != NULL)
            hws_suggestions_consider(&nearest, (*command)->name);
    }
    char hint[HWS_TEXT_SIZE];
    hws_suggestions_text(&nearest, hint, sizeof hint);
    problem_set(why, PROBLEM_INVALID, NULL, "there is no command \"%.80s\"", name);
    snprintf(why->hint, sizeof why->hint, "%s`hwscope --help` lists them", hint);
    return NULL;
}

/* The common options may come before the command. */
static int find_command_word(int count, char **arguments)
{
    int at = 1;
    while (at < count && arguments[at][0] == '-')
        at += strcmp(arguments[at], "--db") == 0 || strcmp(arguments[at], "--sysroot") == 0 ? 2 : 1;
    return at;
}

static int run_without_command(int count, char **arguments, problem *why)
{
    const char *first = count > 1 ? arguments[1] : "";
    if (strcmp(first, "--version") == 0 || strcmp(first, "-V") == 0)
        puts("hwscope " HWSCOPE_VERSION);
    else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_usage(stdout);
    else {
        print_usage(stderr);
        problem_set(why, PROBLEM_INVALID, "`hwscope serve` starts the dashboard", "no command was given");
    }
    return 0;
}

static int run(invocation *call, int count, char **arguments, problem *why)
{
    int at = find_command_word(count, arguments);
    bool asks_help = at < count && strcmp(arguments[at], "help") == 0;
    if (at + asks_help >= count)
        return run_without_command(count, arguments, why);
    if ((call->command = find_command(arguments[at + asks_help], why)) == NULL)
        return 0;
    memmove(arguments + 1, arguments, at * sizeof *arguments);
    if (!asks_help && !cli_parse(call, count - 1, arguments + 1, why))
        return 0;
    if (!asks_help && cli_value(call, "help") == NULL)
        return call->command->run(call, why);
    print_help(call->command);
    return 0;
}

static void do_nothing(int signal)
{
}

int cli_main(int count, char **arguments)
{
    /* A file-size limit becomes an error. Unlike an ignored signal, a handler does not pass on to a command.
     */
    signal(SIGXFSZ, do_nothing);
#ifdef M_ARENA_MAX
    /* glibc would reserve 64 MB of addresses for each thread, which a limit on them does not allow. */
    mallopt(M_ARENA_MAX, 1);
#endif
    invocation call = {0};
    for (int at = 1; at < count && strcmp(arguments[at], "--") != 0; at++)
        call.json |= strcmp(arguments[at], "--json") == 0;
    problem why = {0};
    int exit_code = run(&call, count, arguments, &why);
    if (why.code == PROBLEM_NONE && (fflush(stdout) != 0 || ferror(stdout)))
        problem_set(&why, PROBLEM_FAILED, "check the disk or the pipe", "cannot write the output: %s",
                    strerror(errno));
    if (why.code != PROBLEM_NONE) {
        if (call.json && !call.answered)
            cli_answer(&call, json_problem(&why), NULL);
        fflush(stdout);
        print_line(stderr, "hwscope: %s", why.message);
        if (why.hint[0] != '\0')
            print_line(stderr, "  %s", why.hint);
    }
    sessions_close(call.sessions);
    machine_close(call.host);
    free(call.given);
    free(call.operands);
    return exit_code != 0 ? exit_code : problem_exit_code(why.code);
}
