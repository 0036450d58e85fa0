#include "cli/schedule_table.h"

#include "cli/table.h"

enum { MOST_THREADS = 10, MOST_PROCESSES = 5 };

static void print_rest(const cJSON *summary, const char *list, const char *omitted, int shown)
{
    int64_t rest = cJSON_GetArraySize(json_get(summary, list)) - shown + json_integer(summary, omitted, 0);
    if (rest > 0)
        printf("and %lld more\n", (long long)rest);
}

static void print_threads(const cJSON *summary)
{
    table rows = {"lrrrr"};
    table_heading(&rows, "THREAD|TID|RUNNING ms|RUNNABLE ms|BLOCKED ms");
    int shown = 0;
    bool has_estimates = false;
    const cJSON *thread;
    cJSON_ArrayForEach (thread, json_get(summary, "threads")) {
        if (shown == MOST_THREADS)
            break;
        shown++;
        const char *mark = json_flag(thread, "estimated") ? "~" : "";
        has_estimates |= *mark != '\0';
        table_cell(&rows, "%s", json_text(thread, "name", "unknown"));
        table_cell(&rows, "%lld", (long long)json_integer(thread, "tid", 0));
        table_cell(&rows, "%.1f", json_number(thread, "running_ms"));
        table_cell(&rows, "%s%.1f", mark, json_number(thread, "runnable_ms"));
        table_cell(&rows, "%s%.1f", mark, json_number(thread, "blocked_ms"));
    }
    putchar('\n');
    table_print(&rows, stdout);
    print_rest(summary, "threads", "threads_omitted", shown);
    if (has_estimates)
        puts("~ split by the kernel's totals, since only root sees when a thread wakes");
}

static void print_processes(const cJSON *summary)
{
    table rows = {"lrrl"};
    table_heading(&rows, "PROCESS|PID|CPU ms|");
    int shown = 0;
    const cJSON *process;
    cJSON_ArrayForEach (process, json_get(summary, "processes")) {
        if (shown == MOST_PROCESSES)
            break;
        shown++;
        table_cell(&rows, "%s", json_text(process, "name", "unknown"));
        if (json_integer(process, "pid", 0) > 0)
            table_cell(&rows, "%lld", (long long)json_integer(process, "pid", 0));
        else
            table_cell(&rows, "-");
        table_cell(&rows, "%.1f", json_number(process, "cpu_ms"));
        table_cell(&rows, "%s", json_flag(process, "target") ? "target" : "");
    }
    putchar('\n');
    table_print(&rows, stdout);
    print_rest(summary, "processes", "processes_omitted", shown);
}

void print_schedule(const cJSON *summary)
{
    if (cJSON_GetArraySize(json_get(summary, "threads")) > 0)
        print_threads(summary);
    if (cJSON_GetArraySize(json_get(summary, "processes")) > 0)
        print_processes(summary);
}
