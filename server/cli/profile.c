/* hwscope profile */
#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/summary_table.h"
#include "cli/table.h"
#include "profile/symbols/late_names.h"
#include "query/profile/json.h"
#include "support/quantity.h"

enum { DEFAULT_ROWS = 25, SHOWN_THREADS = 8 };

static quantity_words weight_words(const profile *of, int64_t weight)
{
    return quantity((double)weight, of->event != NULL ? "" : "ns");
}

static double percent(int64_t part, int64_t whole)
{
    return 100 * (double)part / (double)whole;
}

static void print_heading(const reader *source, const asked_profile *asked)
{
    const profile *of = asked->found;
    const store_session *session = reader_session(source);
    print_line(stdout, "Session %lld, \"%s\"%s, from %.3f s to %.3f s", (long long)session->id, session->name,
               session->simulated ? " (SIMULATED)" : "", (double)asked->range.from_ns / 1e9,
               (double)asked->range.to_ns / 1e9);
    printf("%s %s in %lld samples", weight_words(of, of->total).text,
           of->event != NULL         ? "events"
           : of->kind == PROFILE_CPU ? "on a CPU"
                                     : "of waiting",
           (long long)of->samples);
    if (of->cut_short > 0)
        printf(", %.3g%% of them cut short", percent(of->cut_short, of->samples));
    if (of->lost > 0)
        printf("; the stacks of %.3g%% were lost", percent(of->lost, of->total));
    print_line(stdout, "%s%s", of->event != NULL ? "; the event is " : "",
               of->event != NULL ? of->event : "");
}

static void add_weights(table *rows, const profile *of, int64_t own, int64_t total)
{
    table_cell(rows, "%s", weight_words(of, own).text);
    table_cell(rows, "%.1f%%", percent(own, of->total));
    table_cell(rows, "%s", weight_words(of, total).text);
    table_cell(rows, "%.1f%%", percent(total, of->total));
}

static void add_calls(table *rows, const profile *of, uint32_t first, int depth)
{
    for (uint32_t at = first; at != 0 && of->nodes[at].total >= of->total / 100;
         at = of->nodes[at].next_sibling) {
        const profile_function *function = &of->functions[of->nodes[at].function];
        add_weights(rows, of, of->nodes[at].self, of->nodes[at].total);
        table_cell(rows, "%s", function->module);
        table_cell(rows, "%*s%s", depth, "", function->name);
        add_calls(rows, of, of->nodes[at].first_child, depth + 1);
    }
}

/* The name comes last, since it can be very long. */
static void print_functions(const profile *of, bool as_tree, size_t most)
{
    table rows = {"rrrrll"};
    table_heading(&rows, "self||total||module|function");
    if (as_tree)
        add_calls(&rows, of, of->nodes->first_child, 0);
    for (size_t at = 0; !as_tree && at < of->function_count && at < most; at++) {
        add_weights(&rows, of, of->functions[at].self, of->functions[at].total);
        table_cell(&rows, "%s", of->functions[at].module);
        table_cell(&rows, "%s", of->functions[at].name);
    }
    putchar('\n');
    table_print(&rows, stdout);
    if (!as_tree && of->function_count > most)
        printf("%zu more: see --limit, --tree or --json.\n", of->function_count - most);
}

static void print_threads(const profile *of)
{
    if (of->thread_count < 2)
        return;
    table rows = {"rrl"};
    table_heading(&rows, "total|thread|");
    for (size_t at = 0; at < of->thread_count && at < SHOWN_THREADS; at++) {
        table_cell(&rows, "%s", weight_words(of, of->threads[at].total).text);
        table_cell(&rows, "%d", of->threads[at].tid);
        table_cell(&rows, "%s", of->threads[at].name);
    }
    putchar('\n');
    table_print(&rows, stdout);
    if (of->thread_count > SHOWN_THREADS)
        printf("%zu more threads: see --json.\n", of->thread_count - SHOWN_THREADS);
}

static void print_profile(invocation *call, const session_query *query, size_t most, problem *why)
{
    time_range range;
    asked_profile asked = {0};
    reader *source = reader_open(call->sessions, query->id, why);
    if (source != NULL && reader_range(source, query->from_ms, query->to_ms, &range, why) &&
        ask_profile(source, range, query->thread, query->kind, &asked, why) &&
        (asked.reason == NULL || refuse(why, PROBLEM_NOT_FOUND, NULL, "%s", asked.reason))) {
        call->answered = true;
        print_heading(source, &asked);
        /* Every wait ends in the scheduler, so only its callers tell anything. */
        bool as_tree = cli_value(call, "tree") != NULL ||
                       (asked.found->kind == PROFILE_WAIT && cli_value(call, "limit") == NULL);
        print_functions(asked.found, as_tree, most);
        if (query->thread == NULL)
            print_threads(asked.found);
        cJSON *damage = cJSON_CreateArray();
        reader_report_damage(source, damage);
        print_messages(damage, stdout);
        cJSON_Delete(damage);
    }
    profile_free(asked.found);
    reader_close(source);
}

static bool name_functions(const invocation *call, int64_t id, problem *why)
{
    const char *path;
    for (int at = 0; (path = cli_nth_value(call, "symbols", at)) != NULL; at++) {
        late_names names;
        if (!name_functions_from(call->sessions, id, path, &names, why))
            return false;
        print_line(stderr, "Named %zu of %zu unnamed functions from %s.", names.named, names.unnamed, path);
    }
    return true;
}

static int run_profile(invocation *call, problem *why)
{
    session_query query = {.thread = cli_value(call, "thread"), .kind = cli_value(call, "kind")};
    int64_t most = DEFAULT_ROWS;
    output_file file;
    if (!cli_integer(call, "limit", 1, INT32_MAX, &most, why) || !cli_query(call, &query, why) ||
        !name_functions(call, query.id, why))
        return 0;
    if (!call->json) {
        print_profile(call, &query, (size_t)most, why);
    } else if (output_open(&file, NULL, NULL, why)) {
        bool written = sessions_write_profile(call->sessions, &query, &file.out, why);
        text_add(&file.out, "\n");
        call->answered = output_close(&file, written, why);
    }
    return 0;
}

static const cli_option profile_options[] = {
    {"thread", 't', "THREAD", "only this thread, by its id, or those of this name"},
    {"kind", 0, "KIND", "cpu (the default), or wait for a tree of where threads blocked"},
    {"symbols", 0, "DIR", "name unnamed functions from the files there, by build id, for good; repeatable"},
    {"tree", 0, NULL, "the calls of 1% or more, from the root down"},
    {"limit", 'n', "N", "list so many functions (default: 25)"},
    {NULL},
};

const cli_command profile_command = {
    .name = "profile",
    .usage = "ID [OPTIONS]",
    .summary = "List the functions in which a session, or a range of it, spent its time",
    .details =
        "The session needs --stacks or --explain. Self is a function's own time; total has its callees' too.",
    .options = {profile_options, range_options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run_profile,
};
