/* simpleperf writes its file only when it ends, so it records a few seconds at a time. Each chunk is started
 * a little before the last one ends, and turned into a report while the next records. */
#include "android/stacks/chunks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "android/cpu/simpleperf_text.h"
#include "android/simpleperf_target.h"
#include "android/stacks/ledger.h"
#include "os/files.h"

#define CHUNK_SECONDS "5"
#define BETWEEN_CHUNKS_NS INT64_C(4500000000)
/* For a chunk to be recorded and reported, and for all to be at the stop. */
#define PATIENCE_NS INT64_C(30000000000)

enum { MOST_CHUNKS = 4, NAMES_BYTES = 256 << 10, LARGEST_REPORT = 64 << 20 };

typedef struct {
    hws_tool tool;
    bool is_reporting;
    int64_t started_ns; /* On CLOCK_BOOTTIME. */
    char data[HWS_PATH_SIZE];
    char report[HWS_PATH_SIZE];
} chunk;

typedef struct {
    const hws_request *request;
    hws_output *output;
    hws_simpleperf_target target;
    hws_stack_ledger ledger;
    char event[HWS_SIMPLEPERF_NAME_SIZE];
    char counter[HWS_NAME_SIZE];
    chunk chunks[MOST_CHUNKS]; /* A queue, from `finished` to `started`. */
    unsigned started;
    unsigned finished;
    int64_t due_ns;
    bool has_report;
} recorder;

static void name_event(void *arg, const hws_counter *counter)
{
    recorder *r = arg;
    snprintf(r->counter, sizeof r->counter, "%s", counter->name);
    if (!hws_simpleperf_name(counter, r->event, &(bool){false}))
        *r->event = '\0';
}

/* The kernel's frames would have no names, and Android 16 can withhold them. */
static hws_status choose_event(recorder *r, hws_error *error)
{
    const hws_request *request = r->request;
    snprintf(r->event, sizeof r->event, "cpu-clock:u");
    snprintf(r->counter, sizeof r->counter, "cpu.cpu-clock");
    hws_status status = request->stack_event == NULL
                            ? HWS_OK
                            : hws_find_counters(request->context, &(hws_target){HWS_TARGET_PROCESS},
                                                request->stack_event, name_event, r, error);
    if (status != HWS_OK || *r->event != '\0')
        return status;
    hws_set_error(error, HWS_ERR_UNSUPPORTED, 0, "simpleperf cannot take stacks on %.100s", r->counter);
    hws_set_remedy(error, "use a debuggable build");
    return HWS_ERR_UNSUPPORTED;
}

static hws_status open_recorder(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                                hws_error *error)
{
    recorder *r = *self = calloc(1, sizeof *r);
    if (r == NULL)
        return hws_fail_memory(error);
    r->request = request;
    r->output = output;
    r->ledger.outlet = (hws_stack_outlet){request, output};
    pace->poll_ns = HWS_TARGET_POLL_NS;
    hws_status status = choose_event(r, error);
    if (status == HWS_OK)
        status = hws_simpleperf_target_open(&r->target, request, output, error);
    if (status == HWS_OK)
        status =
            hws_add_record_ring(output, &(hws_record_plan){&hws_thread_records, HWS_LOST_OTHER, NAMES_BYTES},
                                &r->ledger.names, error);
    if (status == HWS_OK)
        hws_stack_outlet_state(&r->ledger.outlet, r->counter, false);
    if (status == HWS_OK)
        hws_add_note(output,
                     "Stacks are taken through simpleperf: in user mode, some 5 s late, and none of waits",
                     "a debuggable build would give them at once");
    return status;
}

static void launch(recorder *r, int64_t now_ns)
{
    chunk *next = &r->chunks[r->started % MOST_CHUNKS];
    *next = (chunk){.started_ns = now_ns};
    char name[64];
    snprintf(name, sizeof name, "hwscope-stacks-%lld.data", (long long)now_ns);
    hws_temporary_path(r->request->os, name, next->data);
    snprintf(name, sizeof name, "hwscope-stacks-%lld.report", (long long)now_ns);
    hws_temporary_path(r->request->os, name, next->report);
    char rate[16];
    snprintf(rate, sizeof rate, "%d", (int)r->request->stack_rate);
    r->due_ns = now_ns + BETWEEN_CHUNKS_NS;
    r->started += hws_simpleperf_start(&next->tool, &r->target, "record",
                                       HWS_ARGV("-e", r->event, "-f", rate, "-g", "--clockid", "boottime",
                                                "--duration", CHUNK_SECONDS, "-o", next->data)) == 0;
}

static void look(recorder *r, int64_t now_ns, bool may_launch)
{
    bool has_changed = hws_simpleperf_target_has_changed(&r->target);
    if (r->request->stack_event == NULL)
        hws_ledger_note_cpu(&r->ledger, now_ns, r->target.view.census.cpu_ns);
    r->due_ns = has_changed ? now_ns : r->due_ns;
    if (may_launch && r->target.is_running && now_ns >= r->due_ns && r->started - r->finished < MOST_CHUNKS)
        launch(r, now_ns);
}

static hws_status start(void *self, int64_t start_ns, hws_error *error)
{
    recorder *r = self;
    r->ledger.taken_ns = start_ns;
    return HWS_OK;
}

static bool take_report(recorder *r, const chunk *done, int64_t limit_ns)
{
    const hws_os *os = r->request->os;
    int fd = hws_open_file(os, "%s", done->report);
    uint8_t *bytes = fd >= 0 ? malloc(LARGEST_REPORT) : NULL;
    size_t size = 0;
    for (long length; bytes != NULL && (length = os->read(os, fd, bytes + size, LARGEST_REPORT - size)) > 0;)
        size += (size_t)length;
    bool is_whole = bytes != NULL && hws_ledger_take(&r->ledger, bytes, size, limit_ns);
    hws_close_file(os, &fd);
    free(bytes);
    return is_whole;
}

static void discard(recorder *r, chunk *oldest)
{
    hws_tool_close(&oldest->tool, 0);
    hws_run_tool(r->request->os, HWS_ARGV("rm", "-f", oldest->data, oldest->report), NULL);
    r->finished++;
}

/* Moves the oldest chunk a step on, if its tool ends by the deadline, which is on CLOCK_MONOTONIC. */
static bool advance(recorder *r, const hws_interval *interval, int64_t deadline_ns)
{
    chunk *oldest = &r->chunks[r->finished % MOST_CHUNKS];
    int result;
    while ((result = hws_tool_read(&oldest->tool, deadline_ns)) == 0)
        continue;
    if (result == -ETIMEDOUT && !interval->last && interval->end_ns - oldest->started_ns < PATIENCE_NS)
        return false;
    hws_tool_close(&oldest->tool, result == -EPIPE ? HWS_TOOL_TIMEOUT_NS : 0);
    if (!oldest->is_reporting && result == -EPIPE) {
        oldest->is_reporting = true;
        if (hws_tool_start(&oldest->tool, r->request->os,
                           HWS_ARGV("simpleperf", "report-sample", "--protobuf", "--show-callchain", "-i",
                                    oldest->data, "-o", oldest->report)) == 0)
            return true;
    }
    bool has_report = take_report(r, oldest, interval->last ? interval->end_ns : INT64_MAX);
    r->has_report |= has_report;
    /* One that the stop or the app's end caught while it was starting has nothing to give. */
    if (!has_report && (!r->has_report || (!interval->last && r->target.is_running)))
        hws_add_note(r->output, "simpleperf gave no stacks for some of the time",
                     "`adb shell simpleperf record --app PACKAGE -g --duration 1 -o "
                     "/data/local/tmp/perf.data` shows why");
    discard(r, oldest);
    return true;
}

static void poll_recorder(void *self, const hws_interval *interval)
{
    recorder *r = self;
    const hws_os *os = r->request->os;
    look(r, interval->end_ns, !interval->last);
    for (unsigned at = r->finished; interval->last && at != r->started; at++)
        if (!r->chunks[at % MOST_CHUNKS].is_reporting)
            os->interrupt(os, &r->chunks[at % MOST_CHUNKS].tool.child);
    int64_t deadline_ns = interval->last ? os->now(os, CLOCK_MONOTONIC) + PATIENCE_NS : 0;
    while (r->finished != r->started && advance(r, interval, deadline_ns))
        continue;
    hws_ledger_settle(&r->ledger, r->finished != r->started ? r->chunks[r->finished % MOST_CHUNKS].started_ns
                                                            : interval->end_ns);
}

static void close_recorder(void *self)
{
    recorder *r = self;
    while (r->finished != r->started)
        discard(r, &r->chunks[r->finished % MOST_CHUNKS]);
    hws_ledger_free(&r->ledger);
    hws_target_leave(&r->target.view);
    free(r);
}

const hws_source hws_simpleperf_stacks = {
    .open = open_recorder, .start = start, .poll = poll_recorder, .close = close_recorder};
