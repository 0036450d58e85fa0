#include "android/cpu/run_as.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "android/cpu/relay_reader.h"
#include "android/stacks/relayed.h"
#include "android/tools.h"
#include "os/files.h"

#define POLL_NS INT64_C(100000000)
#define STACKS_POLL_NS INT64_C(25000000)
#define READY_TIMEOUT_NS INT64_C(10000000000)

#define BETWEEN_LAUNCHES_NS INT64_C(2000000000)

enum { MOST_READS_PER_POLL = 1024 };

typedef struct {
    const hws_request *request;
    char package[HWS_PACKAGE_SIZE];
    char *counters;
    char *target; /* As an option. */
    hws_tool tool;
    hws_relay_reader reader;
    bool takes_stacks; /* In place of counters. */
    hws_relayed_stacks stacks;
    int64_t next_launch_ns;
} relay;

/* Each bundle goes as a formula, so that the relay keeps its counters in one group too. */
static char *list_counters(const hws_request *request)
{
    char *list = NULL;
    size_t size;
    FILE *out = open_memstream(&list, &size);
    if (out == NULL)
        return NULL;
    for (size_t at = 0; at < request->counter_count; at++)
        fprintf(out, "%s,", request->counters[at]);
    for (size_t at = 0; at < request->bundle_count; at++) {
        fprintf(out, "bundle%zu=0", at);
        for (size_t member = 0; member < request->bundles[at].count; member++)
            fprintf(out, "+{%s}", request->counters[request->bundles[at].counters[member]]);
        fputc(',', out);
    }
    fclose(out);
    return list;
}

static char *name_target(const hws_request *request)
{
    char *option = NULL;
    size_t size;
    FILE *out = open_memstream(&option, &size);
    if (out == NULL)
        return NULL;
    if (request->target.kind == HWS_TARGET_APP)
        fprintf(out, "--app=%s", request->target.name);
    else
        fprintf(out, "--pid=%d", request->target.pid);
    for (size_t at = 0; at < request->pid_count; at++)
        fprintf(out, ",%d", request->pids[at]);
    fclose(out);
    return option;
}

static int read_lines(relay *r, int64_t deadline_ns)
{
    int result = hws_tool_read(&r->tool, deadline_ns);
    for (const char *line; (line = hws_tool_line(&r->tool)) != NULL;)
        if (!r->takes_stacks ||
            !hws_relayed_stacks_read(&r->stacks, line, r->reader.earliest_ns, r->reader.latest_ns))
            hws_relay_read_line(&r->reader, line);
    return result;
}

static int start_relay(relay *r, const char *copy)
{
    const hws_request *request = r->request;
    char interval[48];
    snprintf(interval, sizeof interval, "--interval=%" PRId64 "us",
             (request->interval_ns != 0 ? request->interval_ns : POLL_NS) / 1000);
    char rate[32];
    snprintf(rate, sizeof rate, "--stack-rate=%d", (int)request->stack_rate);
    const char *argv[16] = {"run-as",
                            r->package,
                            copy,
                            "relay",
                            r->target,
                            "-e",
                            r->takes_stacks ? "app.cpu_time" : r->counters,
                            r->takes_stacks ? "--interval=1s" : interval};
    size_t count = 8;
    if (r->takes_stacks) {
        argv[count++] = request->explain ? "--explain" : "--stacks";
        argv[count++] = rate;
    }
    if (r->takes_stacks && request->stack_event != NULL) {
        argv[count++] = "--stack-event";
        argv[count++] = request->stack_event;
    }
    if (request->per_cpu && !r->takes_stacks)
        argv[count++] = "--per-cpu";
    if (request->per_thread && !r->takes_stacks)
        argv[count++] = "--per-thread";
    if (request->no_inherit)
        argv[count++] = "--no-inherit";
    return hws_tool_start(&r->tool, request->os, argv);
}

/* The app's security domain may not run a file in /data/local/tmp, but may run a copy in its own folder. The
 * copy is removed as soon as it runs, so that none is left even if hwscope is killed. */
static hws_status launch(relay *r, hws_error *error)
{
    const hws_os *os = r->request->os;
    int64_t now_ns = os->now(os, CLOCK_MONOTONIC);
    char copy[64];
    snprintf(copy, sizeof copy, "./hwscope-relay-%" PRId64, now_ns);
    r->reader.first = r->reader.count;
    r->reader.is_ready = false;
    hws_set_error(&r->reader.failure, HWS_ERR_DENIED, 0, "run-as could not start a copy of hwscope as %.200s",
                  r->package);
    hws_set_remedy(&r->reader.failure, "the app must be able to read the program: `chmod 755 %.200s`",
                   r->request->context->program);
    int result =
        hws_run_tool(os, HWS_ARGV("run-as", r->package, "cp", r->request->context->program, copy), NULL);
    if (result == 0)
        result = start_relay(r, copy);
    while (result == 0 && !r->reader.is_ready && os->now(os, CLOCK_MONOTONIC) < now_ns + READY_TIMEOUT_NS)
        result = read_lines(r, now_ns + READY_TIMEOUT_NS);
    hws_run_tool(os, HWS_ARGV("run-as", r->package, "rm", "-f", copy), NULL);
    if (r->reader.is_ready)
        return HWS_OK;
    hws_tool_close(&r->tool, POLL_NS);
    *error = r->reader.failure;
    return HWS_ERR_DENIED;
}

static hws_status open_relay(const hws_request *request, hws_output *output, bool takes_stacks, void **self,
                             hws_error *error)
{
    relay *r = *self = calloc(1, sizeof *r);
    if (r == NULL || (r->counters = list_counters(request)) == NULL ||
        (r->target = name_target(request)) == NULL)
        return hws_fail_memory(error);
    r->request = request;
    r->reader = (hws_relay_reader){request, output};
    hws_target_package(request->os, &request->target, r->package);
    r->takes_stacks = takes_stacks;
    r->stacks = (hws_relayed_stacks){{request, output}};
    return launch(r, error);
}

static hws_status open_counting(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                                hws_error *error)
{
    pace->poll_ns = POLL_NS;
    return open_relay(request, output, false, self, error);
}

static hws_status open_stacks(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    pace->poll_ns = STACKS_POLL_NS;
    return open_relay(request, output, true, self, error);
}

static hws_status start(void *self, int64_t start_ns, hws_error *error)
{
    relay *r = self;
    r->reader.earliest_ns = start_ns;
    hws_tool_write(&r->tool, "\n");
    return HWS_OK;
}

/* Reinstalling the app ends every process that has its rights. */
static void relaunch(relay *r, const hws_interval *interval)
{
    hws_error why;
    if (interval->last || interval->end_ns < r->next_launch_ns || hws_target_pid(r->reader.output) == 0)
        return;
    r->next_launch_ns = interval->end_ns + BETWEEN_LAUNCHES_NS;
    if (launch(r, &why) == HWS_OK)
        start(r, interval->end_ns, NULL);
    else
        hws_add_note(r->reader.output, why.cause, why.remedy);
}

static void poll_relay(void *self, const hws_interval *interval)
{
    relay *r = self;
    const hws_os *os = r->request->os;
    if (r->tool.os == NULL) {
        relaunch(r, interval);
        return;
    }
    /* It has another user id, so it cannot be signalled: the end of its input tells it to finish. */
    if (interval->last)
        hws_close_file(os, &r->tool.child.input);
    int64_t deadline_ns = interval->last ? os->now(os, CLOCK_MONOTONIC) + READY_TIMEOUT_NS : 0;
    r->reader.latest_ns = interval->last ? interval->end_ns : os->now(os, CLOCK_BOOTTIME) + READY_TIMEOUT_NS;
    int result = 0;
    for (unsigned reads = 0; result == 0 && reads < MOST_READS_PER_POLL; reads++)
        result = read_lines(r, deadline_ns);
    if (result != 0 && result != -ETIMEDOUT)
        hws_tool_close(&r->tool, HWS_TOOL_TIMEOUT_NS);
}

static void close_relay(void *self)
{
    relay *r = self;
    hws_tool_close(&r->tool, HWS_TOOL_TIMEOUT_NS);
    hws_relayed_stacks_free(&r->stacks);
    hws_relay_reader_free(&r->reader);
    free(r->counters);
    free(r->target);
    free(r);
}

const hws_source hws_run_as_counting = {
    .open = open_counting, .start = start, .poll = poll_relay, .close = close_relay};
const hws_source hws_run_as_stacks = {
    .open = open_stacks, .start = start, .poll = poll_relay, .close = close_relay};
