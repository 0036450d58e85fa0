/* hwscope info */
#include <math.h>
#include <string.h>

#include "cli/sampling_options.h"
#include "cli/table.h"

/* "0-3,6" */
static void add_ranges(text *out, const cJSON *cpus)
{
    for (const cJSON *first = cpus->child; first != NULL;) {
        const cJSON *last = first;
        while (last->next != NULL && json_number(last->next, NULL) == json_number(last, NULL) + 1)
            last = last->next;
        text_printf(out, first == cpus->child ? "%.0f" : ",%.0f", json_number(first, NULL));
        if (last != first)
            text_printf(out, "-%.0f", json_number(last, NULL));
        first = last->next;
    }
}

/* Whatever plain facts the sources state, so that a new one needs no code here. */
static void print_facts(const cJSON *facts, const char *indent)
{
    table rows = {"ll"};
    const cJSON *fact;
    cJSON_ArrayForEach (fact, facts) {
        if (cJSON_IsObject(fact) || cJSON_IsArray(fact) || cJSON_IsNull(fact) || cJSON_IsFalse(fact))
            continue;
        char key[64];
        snprintf(key, sizeof key, "%s", fact->string);
        for (char *mark = key; (mark = strchr(mark, '_')) != NULL;)
            *mark = ' ';
        table_cell(&rows, "%s%s", indent, key);
        if (strstr(key, "mask") != NULL && !isnan(json_number(fact, NULL)))
            table_cell(&rows, "0x%llx", (unsigned long long)json_integer(fact, NULL, 0));
        else
            table_cell(&rows, "%s", cJSON_IsTrue(fact) ? "yes" : fact->valuestring);
    }
    table_print(&rows, stdout);
}

static void print_clusters(const cJSON *cpu)
{
    puts("\nCPU");
    table rows = {"llll"};
    int number = 0;
    const cJSON *cluster;
    cJSON_ArrayForEach (cluster, json_get(cpu, "clusters")) {
        text cpus = {0};
        if (json_get(cluster, "cpus") != NULL)
            add_ranges(&cpus, json_get(cluster, "cpus"));
        table_cell(&rows, "  cluster%d", number++);
        table_cell(&rows, "CPUs %s", text_string(&cpus));
        table_cell(&rows, "%s", json_text(cluster, "core", "unknown core"));
        double khz = json_number(cluster, "max_khz");
        if (khz > 0)
            table_cell(&rows, "up to %.0f MHz", khz / 1000);
        else
            table_cell(&rows, "%s", "");
        text_finish(&cpus);
    }
    table_print(&rows, stdout);
    print_facts(cpu, "  ");
}

static void print_sources(const cJSON *sources)
{
    puts("\nSources");
    table rows = {"lll"};
    const cJSON *source;
    cJSON_ArrayForEach (source, sources) {
        table_cell(&rows, "  %s", json_text(source, "name", ""));
        table_cell(&rows, json_flag(source, "available") ? "works" : "no");
        table_cell(&rows, "%s", json_text(source, "reason", ""));
        if (json_text(source, "remedy", NULL) != NULL) {
            table_cell(&rows, "%s", "");
            table_cell(&rows, "%s", "");
            table_cell(&rows, "Fix: %s", json_text(source, "remedy", ""));
        }
    }
    table_print(&rows, stdout);
}

static void print_device(const cJSON *device)
{
    print_facts(device, "");
    print_clusters(json_get(device, "cpu"));
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(device, "gpus")) {
        puts(json_flag(device, "simulated") ? "\nGPU (simulated)" : "\nGPU");
        print_facts(item, "  ");
    }
    cJSON_ArrayForEach (item, device) {
        if (cJSON_IsObject(item) && strcmp(item->string, "cpu") != 0) {
            printf("\n%s\n", item->string);
            print_facts(item, "  ");
        }
    }
    print_sources(json_get(device, "sources"));
    puts("\nA target is --app NAME, --pid N, or for `record` -- COMMAND. The simulated Mali is "
         "--simulate-gpu G720.\n"
         "`hwscope check` tests whether this device's numbers can be trusted.");
}

static int run(invocation *call, problem *why)
{
    settings wanted;
    if (cli_settings(call, &wanted, why) && cli_machine(call, why) != NULL) {
        hws_target target = settings_target(&wanted);
        cli_answer(call, machine_device(call->host, &target), print_device);
    }
    settings_free(&wanted);
    return 0;
}

static const cli_option options[] = {SIMULATE_GPU_OPTION, {NULL}};

const cli_command info_command = {
    .name = "info",
    .usage = "[OPTIONS]",
    .summary = "Describe the device, and say which sources work and how to fix the others",
    .options = {target_options, options},
    .run = run,
};
