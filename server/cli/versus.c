/* hwscope versus */
#include "versus/versus.h"

#include "cli/comparison_answer.h"
#include "cli/habit_options.h"
#include "cli/sampling_options.h"
#include "measure/session_writer.h"
#include "support/clock.h"
#include "versus/scratch_store.h"

static bool read_options(invocation *call, contest *rules, problem *why)
{
    const char *name = cli_value(call, "name");
    rules->name = name != NULL ? name : "versus";
    if (cli_value(call, repeat_option(call)) != NULL && cli_value(call, "time-limit") != NULL)
        return refuse(why, PROBLEM_INVALID, "leave one of them out",
                      "-r fixes the number of pairs, so --time-limit cannot");
    return cli_habits(call, &rules->habits, why) &&
           cli_integer(call, repeat_option(call), 1, COMPARE_MAX_RUNS, &rules->pairs, why) &&
           cli_duration(call, "time-limit", "s", &rules->time_limit_ns, why) &&
           session_name_check(rules->name, why) && (rules->host = cli_machine(call, why)) != NULL;
}

static int run(invocation *call, problem *why)
{
    settings wanted;
    comparison_output out;
    scratch_store scratch = {0};
    contest rules = {{call->operands[0], call->operands[1]}, .time_limit_ns = 30 * NS_PER_S};
    if (cli_settings(call, &wanted, why) && cli_comparison_request(call, &rules.query, &out, why) &&
        read_options(call, &rules, why))
        rules.sessions =
            cli_value(call, "name") != NULL ? cli_store(call, true, why) : scratch_store_open(&scratch, why);
    int exit_code = 0;
    if (rules.sessions != NULL)
        exit_code = cli_answer_comparison(call, rules.sessions, run_contest(&rules, &wanted, why), out, why);
    scratch_store_remove(&scratch);
    text_finish(&rules.ids[0]);
    text_finish(&rules.ids[1]);
    settings_free(&wanted);
    return exit_code;
}

static const cli_option options[] = {
    {"repeat", 'r', "N", "make N pairs of runs (default: until the answer is clear)"},
    HABIT_OPTIONS,
    {"time-limit", 0, "TIME", "without -r, stop adding pairs after this long (default: 30s)"},
    {"name", 'n', "NAME", "keep the runs as sessions called NAME-base and NAME-new"},
    {NULL},
};

const cli_command versus_command = {
    .name = "versus",
    .usage = "'BASE CMD' 'NEW CMD' [OPTIONS]",
    .summary = "Run two commands in turn, and say which is faster and why",
    .details =
        "The runs alternate and are judged in pairs, so that drift and heat cancel. The answer and the exit\n"
        "code are those of `compare`. With --stacks it names the functions that changed.",
    .options = {options, comparison_options, sampling_options},
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
