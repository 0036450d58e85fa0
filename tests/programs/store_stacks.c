/* Stores a made-up session of call stacks, labelled simulated.
 *
 *     store_stacks STORE SECONDS [EVENT]   from lines of "START_MS END_MS TID WEIGHT main;draw" on its input
 *     store_stacks STORE SECONDS -STACKS   999 samples a second, of so many different stacks
 *
 * A line with a length is a wait. Thread 1 is called main, and the others worker. */
#include <stdlib.h>
#include <string.h>

#include "measure/session_writer.h"
#include "session/stacks.h"
#include "storage/keyed_table.h"
#include "support/clock.h"
#include "support/synthetic.h"

static session_writer *writer;
static hws_sink sink;
static keyed_table functions = {sizeof(uint32_t)};

static uint32_t number_of(const char *name)
{
    size_t known = functions.count;
    uint32_t number = (uint32_t)keyed_table_number(keyed_table_add(&functions, name, strlen(name)));
    if (functions.count == known)
        return number;
    function_role role = strcmp(name, "[cut short]") == 0 ? FUNCTION_CUT_SHORT
                         : strcmp(name, "[lost]") == 0    ? FUNCTION_LOST
                                                          : FUNCTION_USER;
    char bytes[1024];
    size_t size = function_encode(
        number, &(stack_function){role, name, role == FUNCTION_USER ? "game" : "", "", .is_named = true},
        bytes, sizeof bytes);
    hws_sink_record(&sink,
                    &(hws_record){&function_records, 0, 0, &(hws_value){(int64_t)size, bytes}, "test"});
    return number;
}

static void add_stack(time_range when, int tid, int64_t weight, hws_value stack)
{
    hws_value values[STACK_FIELDS] = {
        stack, {tid}, {1}, {when.to_ns > when.from_ns ? HWS_STACK_WAIT : HWS_STACK_CPU}, {weight}};
    hws_sink_record(&sink, &(hws_record){&stack_records, when.from_ns, when.to_ns, values, "test"});
}

static void add_lines(void)
{
    for (char line[4096]; fgets(line, sizeof line, stdin) != NULL;) {
        char *rest;
        time_range when = {.from_ns = (int64_t)(strtod(line, &rest) * 1e6)};
        when.to_ns = (int64_t)(strtod(rest, &rest) * 1e6);
        int tid = (int)strtol(rest, &rest, 10);
        int64_t weight = strtoll(rest, &rest, 10);
        uint32_t numbers[MAX_STACK_DEPTH];
        size_t depth = 0;
        for (char *name; depth < MAX_STACK_DEPTH &&
                         (name = strtok_r(depth == 0 ? rest + 1 : NULL, ";\n", &rest)) != NULL;)
            numbers[depth++] = number_of(name);
        encoded_stack stack = {0};
        stack_encode(numbers, depth, &stack);
        add_stack(when, tid, weight, (hws_value){(int64_t)stack.size, stack.bytes});
    }
}

/* Stacks are 12 to 30 deep, and branch near their leaves. As in real programs, a few take most of the
 * samples. */
static void add_random(int64_t length_ns, int64_t stacks)
{
    uint64_t chance = 1;
    int64_t period_ns = NS_PER_S / 999;
    struct {
        int64_t size;
        char bytes[64];
    } *all = calloc((size_t)stacks, sizeof *all);
    for (int64_t at = 0; all != NULL && at < stacks; at++) {
        uint32_t numbers[30];
        size_t depth = 12 + (size_t)(at % 19);
        for (size_t level = 0; level < depth; level++) {
            char name[64];
            int64_t branch = at / 19 >> (depth - 1 - level);
            snprintf(name, sizeof name, "engine::Renderer::step_%zu_%d", level, (int)(branch % 200));
            numbers[level] = number_of(name);
        }
        encoded_stack stack;
        stack_encode(numbers, depth, &stack);
        all[at].size = (int64_t)stack.size;
        memcpy(all[at].bytes, stack.bytes, stack.size);
    }
    for (int64_t at_ns = period_ns, samples = 1; all != NULL && at_ns < length_ns;
         at_ns += period_ns, samples++) {
        int64_t picked = random_below(&chance, 1 + random_below(&chance, 1 + random_below(&chance, stacks)));
        add_stack((time_range){at_ns, at_ns}, 1 + (int)(picked % 4), period_ns,
                  (hws_value){all[picked].size, all[picked].bytes});
        if (samples % 999 == 0 && session_writer_seal(writer, &(hws_progress){0}, &(problem){0}))
            session_writer_commit(writer, &(bool){false}, &(problem){0});
    }
    free(all);
}

static void add_condition(const char *key, const char *value)
{
    sink.event(sink.self, &(hws_event){HWS_EVENT_CONDITION, 0, 0, key, value, "test"});
}

int main(int count, char **arguments)
{
    problem why = {PROBLEM_INVALID, "usage: store_stacks STORE SECONDS [EVENT | -STACKS]"};
    store *sessions = count >= 3 ? sessions_open(arguments[1], true, &why) : NULL;
    cJSON *nothing = cJSON_CreateObject();
    session_header header = {
        .interval_ns = 100 * NS_PER_MS, .simulated = true, .settings = nothing, .device = nothing};
    bool stored = sessions != NULL && (writer = session_writer_open(sessions, &header, &why)) != NULL;
    if (stored) {
        sink = session_writer_sink(writer);
        bool is_random = count > 3 && arguments[3][0] == '-';
        bool has_event = count > 3 && !is_random;
        add_condition("stack_event", has_event ? arguments[3] : "cpu.cpu-clock");
        add_condition("stack_weight", has_event ? "events" : "time");
        add_condition("stack_waits", "yes");
        for (int tid = 1; tid <= 4; tid++) {
            const char *name = tid == 1 ? "main" : "worker";
            hws_sink_record(&sink,
                            &(hws_record){&hws_thread_records, 0, 0,
                                          (hws_value[]){{tid}, {(int64_t)strlen(name), name}}, "test"});
        }
        int64_t length_ns = (int64_t)(strtod(arguments[2], NULL) * 1e9);
        if (is_random)
            add_random(length_ns, -strtoll(arguments[3], NULL, 10));
        else
            add_lines();
        stored = session_writer_finish(writer, &(hws_progress){.stop_ns = length_ns}, NULL, &why);
    }
    fputs(stored ? "" : why.message, stderr);
    keyed_table_free(&functions);
    cJSON_Delete(nothing);
    sessions_close(sessions);
    return !stored;
}
