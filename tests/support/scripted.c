#include "support/scripted.h"

#include <stdlib.h>
#include <string.h>

#include "hwscope/schedule.h"
#include "session/stacks.h"
#include "support/clock.h"

#define START_NS (1000 * NS_PER_S)
enum { MOST_FUNCTIONS = 64 };

static struct {
    session_writer *writer;
    hws_sink sink;
    script_sight sight;
    char functions[MOST_FUNCTIONS][32];
    uint32_t function_count;
} script;

static int64_t ns_of(double ms)
{
    return (int64_t)(ms * 1e6 + 0.5);
}

static void add(const hws_record_kind *kind, double from, double to, const hws_value *values)
{
    script.sink.record(script.sink.self, &(hws_record){kind, START_NS + ns_of(from), START_NS + ns_of(to),
                                                       values, "script", START_NS});
}

static hws_value text_value(const char *words)
{
    return (hws_value){(int64_t)strlen(words), words};
}

static void state(const char *key, const char *value)
{
    script.sink.event(script.sink.self,
                      &(hws_event){HWS_EVENT_CONDITION, START_NS, START_NS, key, value, "script"});
}

static void describe_levels(void)
{
    static const char *const names[] = {"gpu.util", "sys.cpu_freq@cluster0", "sys.cpu_freq@cluster1"};
    script.sink.stream(script.sink.self, 0, &(hws_stream){"script", "", 3, 10 * NS_PER_MS});
    for (int32_t at = 0; at < 3; at++)
        script.sink.series(script.sink.self, at,
                           &(hws_series){names[at], HWS_GAUGE, HWS_ROLE_CHOSEN, "", "", "", "", 1, 0, at,
                                         HWS_NONE, HWS_NONE});
}

void script_begin(store *sessions, script_sight sight)
{
    cJSON *settings = cJSON_Parse("{\"counters\": [], \"interval_ms\": 10}");
    cJSON *device = cJSON_Parse("{\"cpu\": {\"clusters\": [{\"cpus\": [0], \"max_khz\": 1000000}, {\"cpus\": "
                                "[1], \"max_khz\": 2000000}]}}");
    memset(&script, 0, sizeof script);
    script.writer = session_writer_open(
        sessions, &(session_header){NULL, START_NS, 10 * NS_PER_MS, true, settings, device}, &(problem){0});
    cJSON_Delete(settings);
    cJSON_Delete(device);
    if (script.writer == NULL)
        abort();
    script.sink = session_writer_sink(script.writer);
    script.sight = sight;
    describe_levels();
    if (sight == SEES_NO_SWITCHES)
        return;
    add(&hws_reach_records, 0, 0, (hws_value[]){{sight == SEES_AS_ROOT}, {sight == SEES_AS_ROOT}});
    state("stack_event", "cpu.cpu-clock");
    state("stack_weight", "time");
    state("stack_waits", sight == SEES_AS_ROOT ? "yes" : "no");
}

static int process_of(int tid)
{
    return tid < SCRIPT_FIRST_STRANGER ? SCRIPT_TARGET : tid;
}

void script_thread(int tid, const char *name)
{
    bool is_target = tid < SCRIPT_FIRST_STRANGER;
    add(&hws_task_records, 0, 0,
        (hws_value[]){
            {tid}, {process_of(tid)}, {is_target}, text_value(name), text_value(is_target ? "game" : name)});
}

/* Names that begin with "libc:" or "kernel:" are in those. */
static uint32_t number_of(const char *word, size_t length)
{
    uint32_t number = 0;
    while (number < script.function_count && (strlen(script.functions[number]) != length ||
                                              strncmp(script.functions[number], word, length) != 0))
        number++;
    if (number < script.function_count)
        return number;
    char *kept = memcpy(script.functions[script.function_count++], word, length);
    const char *colon = strchr(kept, ':');
    bool is_kernel = colon != NULL && kept[0] == 'k';
    stack_function function = {is_kernel ? FUNCTION_KERNEL : FUNCTION_USER, colon != NULL ? colon + 1 : kept,
                               is_kernel       ? "[kernel]"
                               : colon != NULL ? "libc.so.6"
                                               : "game",
                               "", .is_named = true};
    char bytes[256];
    size_t size = function_encode(number, &function, bytes, sizeof bytes - 1);
    bytes[size] = '\0';
    add(&function_records, 0, 0, &(hws_value){(int64_t)size, bytes});
    return number;
}

static void add_stack(const char *words, int tid, hws_stack_kind kind, double from, double to, double every)
{
    uint32_t numbers[16];
    size_t depth = 0;
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] == ' '))
        numbers[depth++] = number_of(words, length);
    encoded_stack stack;
    stack_encode(numbers, depth, &stack);
    stack.bytes[stack.size] = '\0';
    hws_value values[] = {{(int64_t)stack.size, stack.bytes},
                          {tid},
                          {SCRIPT_TARGET},
                          {kind},
                          {kind == HWS_STACK_WAIT ? ns_of(to - from) : ns_of(every)}};
    if (kind == HWS_STACK_WAIT)
        add(&stack_records, from, to, values);
    for (int at = 0; kind == HWS_STACK_CPU && from + (at + 0.5) * every < to; at++)
        add(&stack_records, from + (at + 0.5) * every, from + (at + 0.5) * every, values);
}

double script_take_turn(script_turn turn)
{
    double runs_from = turn.from + turn.blocked + turn.runnable;
    double end = runs_from + turn.running;
    bool is_root = script.sight == SEES_AS_ROOT;
    bool is_target = turn.tid < SCRIPT_FIRST_STRANGER;
    if (script.sight == SEES_NO_SWITCHES)
        return end;
    if (!is_target && !is_root) {
        add(&hws_usage_records, turn.from, end,
            (hws_value[]){{turn.tid}, {0}, text_value("stranger"), {ns_of(turn.running)}});
        return end;
    }
    hws_wait wait = !is_target          ? HWS_WAIT_UNWATCHED
                    : turn.blocked == 0 ? HWS_WAIT_PREEMPTED
                    : is_root           ? HWS_WAIT_WOKEN
                                        : HWS_WAIT_ESTIMATED;
    add(&hws_switch_records, turn.from, end,
        (hws_value[]){{turn.tid},
                      {!turn.on_little_core},
                      {wait},
                      {ns_of(turn.running)},
                      {ns_of(turn.runnable)},
                      {is_root && turn.waker != 0 ? turn.waker - turn.tid : 0}});
    if (turn.waits_in != NULL && is_root)
        add_stack(turn.waits_in, turn.tid, HWS_STACK_WAIT, turn.from, runs_from, 0);
    if (turn.runs_in != NULL)
        add_stack(turn.runs_in, turn.tid, HWS_STACK_CPU, runs_from, end,
                  turn.sampled_every > 0 ? turn.sampled_every : 1);
    return end;
}

void script_frame(double from, double to, int tid)
{
    add(&hws_frame_records, from, to, (hws_value[]){{0}, {tid != 0 ? tid : HWS_NOT_MEASURED}});
}

void script_span(const char *name, double from, double to, int tid)
{
    add(&hws_span_records, from, to, (hws_value[]){text_value(name), {tid}, {0}});
}

void script_levels(double from, double to, int gpu_percent, int big_mhz)
{
    script.sink.rows(script.sink.self, 0,
                     (int64_t[]){START_NS + ns_of(from), START_NS + ns_of(to), gpu_percent, 1000000000,
                                 big_mhz * INT64_C(1000000)},
                     1);
}

void script_commit(void)
{
    problem why = {0};
    if (!session_writer_seal(script.writer, &(hws_progress){.start_ns = START_NS}, &why) ||
        !session_writer_commit(script.writer, &(bool){false}, &why))
        abort();
}

int64_t script_end(double now)
{
    int64_t id = session_writer_id(script.writer);
    if (!session_writer_finish(script.writer, &(hws_progress){START_NS, START_NS + ns_of(now)}, NULL,
                               &(problem){0}))
        abort();
    return id;
}
