/* From a command line to an invocation, and from an option's text to its value. */
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "support/array.h"
#include "support/quantity.h"

enum { MAX_OPTIONS = 48, OPERAND = 1, FIRST_LONG = 256 };

const cli_option common_options[] = {
    {"db", 0, "FILE", "the store (default: hwscope/sessions.db in the XDG data folder)"},
    {"sysroot", 0, "DIR", "read /proc and /sys below DIR, to look at another device's dump"},
    {"json", 0, NULL, "print one JSON document"},
    {"help", 'h', NULL, "print this help"},
    {NULL},
};

const cli_option *cli_option_at(const cli_command *command, int index)
{
    const cli_option *lists[] = {command->options[0], command->options[1], command->options[2],
                                 common_options};
    for (size_t list = 0; list < sizeof lists / sizeof *lists; list++)
        for (const cli_option *option = lists[list]; option != NULL && option->name != NULL; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

static void describe_options(const cli_command *command, struct option *longs, char *letters)
{
    /* Operands stay in order, and a missing value is told from an unknown option. */
    letters = stpcpy(letters, "-:");
    const cli_option *option;
    for (int at = 0; at < MAX_OPTIONS && (option = cli_option_at(command, at)) != NULL; at++) {
        longs[at] = (struct option){option->name, option->value != NULL ? required_argument : no_argument,
                                    NULL, FIRST_LONG + at};
        if (option->letter != 0)
            *letters++ = option->letter;
        if (option->letter != 0 && option->value != NULL)
            *letters++ = ':';
    }
}

static const cli_option *option_for(const cli_command *command, int code)
{
    const cli_option *option;
    for (int at = 0; (option = cli_option_at(command, at)) != NULL; at++)
        if (code == FIRST_LONG + at || (code != 0 && code == option->letter))
            break;
    return option;
}

static bool refuse_usage(const invocation *call, const char *suggestion, problem *why)
{
    const cli_command *command = call->command;
    snprintf(why->hint, sizeof why->hint, "%sthe usage is `hwscope %s %s`; add --help for more", suggestion,
             command->name, command->usage);
    return false;
}

static bool refuse_option(const invocation *call, int code, const char *word, problem *why)
{
    const cli_option *known = option_for(call->command, optopt);
    if (known != NULL) {
        problem_set(why, PROBLEM_INVALID, NULL, code == ':' ? "--%s needs a value" : "--%s takes no value",
                    known->name);
        return refuse_usage(call, "", why);
    }
    char name[84] = {'-', (char)optopt};
    if (optopt == 0)
        snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    hws_suggestions nearest = {.input = name};
    for (int at = 0; optopt == 0 && (known = cli_option_at(call->command, at)) != NULL; at++) {
        char dashed[HWS_NAME_SIZE];
        snprintf(dashed, sizeof dashed, "--%s", known->name);
        hws_suggestions_consider(&nearest, dashed);
    }
    char suggestion[HWS_TEXT_SIZE];
    hws_suggestions_text(&nearest, suggestion, sizeof suggestion);
    problem_set(why, PROBLEM_INVALID, NULL, "%s has no option %s", call->command->name, name);
    return refuse_usage(call, suggestion, why);
}

static bool check_operands(const invocation *call, problem *why)
{
    const cli_command *command = call->command;
    if (call->operand_count < command->least_operands)
        problem_set(why, PROBLEM_INVALID, NULL, "%s needs more arguments", command->name);
    else if (command->most_operands >= 0 && call->operand_count > command->most_operands)
        problem_set(why, PROBLEM_INVALID, NULL, "%s did not expect \"%.80s\"", command->name,
                    call->operands[command->most_operands]);
    else
        return true;
    return refuse_usage(call, "", why);
}

/* Gives the whole line as it should have been, ready to paste. */
static bool refuse_bare_command(const invocation *call, char **arguments, int first, problem *why)
{
    text hint = {0};
    text_printf(&hint, "put -- before a command to run: `hwscope %s", call->command->name);
    for (int at = 1; arguments[at] != NULL; at++)
        text_printf(&hint, strpbrk(arguments[at], " \t*()<>|;&$") != NULL ? "%s '%s'" : "%s %s",
                    at == first ? " --" : "", arguments[at]);
    text_add(&hint, "`");
    problem_set(why, PROBLEM_INVALID, text_string(&hint), "%s did not expect \"%.80s\"", call->command->name,
                arguments[first]);
    text_finish(&hint);
    return false;
}

bool cli_parse(invocation *call, int count, char **arguments, problem *why)
{
    struct option longs[MAX_OPTIONS + 1] = {{0}};
    char letters[2 * MAX_OPTIONS + 3] = "";
    describe_options(call->command, longs, letters);
    if ((call->operands = calloc(count + 1, sizeof *call->operands)) == NULL)
        return refuse_memory(why);
    for (int code; (code = getopt_long(count, arguments, letters, longs, NULL)) != -1;) {
        const cli_option *option = option_for(call->command, code);
        if (code == OPERAND && call->command->launches && call->command->most_operands == 0)
            return refuse_bare_command(call, arguments, optind - 1, why);
        if (code == OPERAND) {
            call->operands[call->operand_count++] = optarg;
            continue;
        }
        if (option == NULL)
            return refuse_option(call, code, arguments[optind - 1], why);
        struct given_option *given = ARRAY_ADD(call->given, call->given_count);
        if (given == NULL)
            return refuse_memory(why);
        *given = (struct given_option){option, option->value != NULL ? optarg : ""};
    }
    if (call->command->launches && optind < count)
        call->launched = arguments + optind;
    while (!call->command->launches && optind < count)
        call->operands[call->operand_count++] = arguments[optind++];
    call->json = cli_value(call, "json") != NULL;
    return cli_value(call, "help") != NULL || check_operands(call, why);
}

const char *cli_value(const invocation *call, const char *name)
{
    for (int at = call->given_count; at-- > 0;)
        if (strcmp(call->given[at].option->name, name) == 0)
            return call->given[at].value;
    return NULL;
}

const char *cli_nth_value(const invocation *call, const char *name, int index)
{
    for (int at = 0; at < call->given_count; at++)
        if (strcmp(call->given[at].option->name, name) == 0 && index-- == 0)
            return call->given[at].value;
    return NULL;
}

bool cli_integer(const invocation *call, const char *name, int64_t least, int64_t most, int64_t *out,
                 problem *why)
{
    const char *value = cli_value(call, name);
    if (value == NULL)
        return true;
    char *end;
    errno = 0;
    long long number = strtoll(value, &end, 10);
    if (end == value || end[strspn(end, " \t\r\n")] != '\0' || errno != 0 || number < least ||
        number > most) {
        problem_set(why, PROBLEM_INVALID, NULL, "--%s cannot be \"%.80s\"", name, value);
        snprintf(why->hint, sizeof why->hint, "give a whole number from %lld to %lld", (long long)least,
                 (long long)most);
        return false;
    }
    *out = number;
    return true;
}

bool cli_duration(const invocation *call, const char *name, const char *bare_unit, int64_t *out_ns,
                  problem *why)
{
    const char *value = cli_value(call, name);
    if (value == NULL)
        return true;
    double ns = typed_duration_ns(value, bare_unit);
    if (!(ns >= 0 && ns < 0x1p62))
        return refuse(why, PROBLEM_INVALID, "give a number and its unit, such as 500us, 10ms, 1.5s or 2min",
                      "--%s cannot be \"%.80s\"", name, value);
    *out_ns = llround(ns);
    return true;
}

const cli_option range_options[] = {
    {"from", 0, "MOMENT", "begin at this marker, or at a time such as 2s"},
    {"to", 0, "MOMENT", "end at the next such marker, or at that time"},
    {NULL},
};
