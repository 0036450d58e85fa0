/* hwscope list */
#include <stdlib.h>
#include <string.h>

#include "cli/sampling_options.h"
#include "cli/table.h"

/* More than this are shown a line each. */
enum { MOST_IN_FULL = 4 };

static void add_event_code(text *out, const cJSON *counter)
{
    const cJSON *config = json_get(counter, "config");
    if (config != NULL && json_get(counter, "type") != NULL)
        text_printf(out, "type %s, config 0x%llx", json_get(counter, "type")->valuestring,
                    strtoull(config->valuestring, NULL, 10));
}

static void print_in_full(const cJSON *counter)
{
    const char *unit = json_text(counter, "unit", "");
    print_line(stdout, "%s (%s%s%s)", json_text(counter, "name", ""), json_text(counter, "kind", ""),
               *unit != '\0' ? ", " : "", unit);
    text code = {0};
    add_event_code(&code, counter);
    const char *const lines[][2] = {
        {"", json_text(counter, "description", "")},
        {"Formula: ", json_text(counter, "formula", "")},
        {"Perf event: ", text_string(&code)},
        {json_flag(counter, "available") ? "Note: " : "Not available: ", json_text(counter, "reason", "")},
        {"Fix: ", json_text(counter, "remedy", "")},
    };
    for (size_t at = 0; at < sizeof lines / sizeof *lines; at++)
        if (*lines[at][1] != '\0')
            print_line(stdout, "  %s%s", lines[at][0], lines[at][1]);
    text_finish(&code);
}

static bool is_missing_for(const cJSON *counter, const char *reason)
{
    return !json_flag(counter, "available") && strcmp(json_text(counter, "reason", ""), reason) == 0;
}

/* Once for each reason, however many counters it holds for. */
static void print_reasons(const cJSON *counters)
{
    const cJSON *counter;
    cJSON_ArrayForEach (counter, counters) {
        const char *reason = json_text(counter, "reason", "");
        const cJSON *other = counters->child;
        while (other != counter && !is_missing_for(other, reason))
            other = other->next;
        if (other != counter || json_flag(counter, "available"))
            continue;
        int count = 0;
        for (; other != NULL; other = other->next)
            count += is_missing_for(other, reason);
        putchar('\n');
        print_line(stdout, "Not available (%d, such as %s): %s", count, json_text(counter, "name", ""),
                   reason);
        if (json_text(counter, "remedy", NULL) != NULL)
            print_line(stdout, "  Fix: %s", json_text(counter, "remedy", ""));
    }
}

static void print_rows(const cJSON *counters, bool with_missing)
{
    table rows = {"lllll"};
    table_heading(&rows, "counter|kind|unit||description");
    const cJSON *counter;
    cJSON_ArrayForEach (counter, counters) {
        bool available = json_flag(counter, "available");
        if (!available && !with_missing)
            continue;
        table_cell(&rows, "%s", json_text(counter, "name", ""));
        table_cell(&rows, "%s", json_text(counter, "kind", ""));
        table_cell(&rows, "%s", json_text(counter, "unit", ""));
        table_cell(&rows, "%s", available ? "" : "n/a");
        text code = {0};
        add_event_code(&code, counter);
        table_cell(&rows, code.length > 0 ? "%s [%s]" : "%s", json_text(counter, "description", ""),
                   text_string(&code));
        text_finish(&code);
    }
    table_print(&rows, stdout);
    print_reasons(counters);
}

static void print_named(const cJSON *document)
{
    const cJSON *counters = json_get(document, "counters");
    if (cJSON_GetArraySize(counters) > MOST_IN_FULL)
        print_rows(counters, true);
    else
        for (const cJSON *counter = counters->child; counter != NULL; counter = counter->next)
            print_in_full(counter);
}

static void print_presets(const cJSON *document)
{
    table rows = {"ll"};
    table_heading(&rows, "preset|");
    const cJSON *preset;
    cJSON_ArrayForEach (preset, json_get(document, "presets")) {
        table_cell(&rows, "%s", json_text(preset, "name", ""));
        table_cell(&rows, "%s", json_text(preset, "description", ""));
    }
    putchar('\n');
    table_print(&rows, stdout);
}

static void print_available(const cJSON *document)
{
    print_rows(json_get(document, "counters"), false);
    print_presets(document);
}

static int run(invocation *call, problem *why)
{
    settings wanted;
    bool valid = cli_settings(call, &wanted, why);
    for (int at = 0; valid && at < call->operand_count; at++)
        valid = settings_add_counters(&wanted, call->operands[at], why);
    if (valid && cli_machine(call, why) != NULL) {
        hws_target target = settings_target(&wanted);
        const char *names =
            wanted.counters == NULL && cli_value(call, "gpu") != NULL ? "gpu.all" : wanted.counters;
        if (machine_is_simulated(call->host) && !call->json)
            puts("The GPU is simulated.\n");
        cli_answer(call, machine_counters(call->host, &target, names, why),
                   names != NULL ? print_named : print_available);
    }
    settings_free(&wanted);
    return 0;
}

static const cli_option options[] = {
    {"gpu", 0, "KEY", "the counters of this Mali product, such as G710, present or not"},
    SIMULATE_GPU_OPTION,
    {NULL},
};

const cli_command list_command = {
    .name = "list",
    .usage = "[NAME...] [OPTIONS]",
    .summary = "List what can be counted here, or explain the counters and presets so named",
    .options = {options, target_options},
    .most_operands = -1,
    .run = run,
};
