#include "export/flame_chart.h"

#include <stdlib.h>

#include "query/lanes.h"
#include "session/ranges.h"
#include "session/records.h"
#include "session/stacks.h"
#include "support/array.h"
#include "support/clock.h"

/* The slices that are open on one thread, outermost first. */
typedef struct {
    int64_t tid;
    uint32_t *functions;
    size_t depth;
    int64_t until_ns;
} lane;

typedef struct {
    time_range range;
    int process;
    text *out;
    bool weighs_time;
    function_table functions;
    keyed_table names;
    keyed_table lanes;
} chart;

/* Leaves the object open. */
static void begin_event(const chart *self, const char *phase, int64_t tid)
{
    text_add(self->out, ",\n{\"ph\":\"");
    text_add(self->out, phase);
    text_add(self->out, "\",\"pid\":");
    text_integer(self->out, self->process);
    text_add(self->out, ",\"tid\":");
    text_integer(self->out, tid);
}

static void write_name(const chart *self, int64_t tid, const char *of, const char *name)
{
    begin_event(self, "M", tid);
    text_printf(self->out, ",\"name\":\"%s_name\",\"args\":{\"name\":", of);
    json_print_text(self->out, name);
    text_add(self->out, "}}");
}

static void write_edge(const chart *self, const char *phase, const lane *on, uint32_t function, int64_t at_ns)
{
    begin_event(self, phase, on->tid);
    text_add(self->out, ",\"name\":");
    json_print_text(self->out, function_at(&self->functions, function)->name);
    text_add(self->out, ",\"ts\":");
    text_number(self->out, (double)at_ns / 1000);
    text_add(self->out, "}");
}

static void close_down_to(const chart *self, lane *on, size_t depth)
{
    while (on->depth > depth)
        write_edge(self, "E", on, on->functions[--on->depth], on->until_ns);
}

static lane *find_lane(chart *self, int64_t tid)
{
    lane *on = keyed_table_add(&self->lanes, &tid, sizeof tid);
    if (on == NULL || on->tid != 0)
        return on;
    on->tid = tid;
    const thread_name *name = keyed_table_find(&self->names, &tid, sizeof tid);
    if (self->lanes.count == 1)
        write_name(self, 0, "process", "Call stacks");
    if (name != NULL)
        write_name(self, tid, "thread", name->text);
    return on;
}

static bool add_sample(void *arg, const hws_record *record)
{
    chart *self = arg;
    const hws_value *values = record->values;
    uint32_t numbers[MAX_STACK_DEPTH];
    size_t depth = stack_decode(&values[STACK_FRAMES], numbers);
    /* A sample stands for the time up to it. Weight that has no thread, stack or place in time is left out.
     */
    time_range shown = {record->start_ns, record->end_ns};
    int64_t slack_ns = 0;
    if (values[STACK_KIND].number == HWS_STACK_CPU && values[STACK_WEIGHT].number > 0)
        shown.from_ns -= slack_ns = self->weighs_time ? values[STACK_WEIGHT].number : NS_PER_MS;
    if (values[STACK_THREAD].number <= 0 || depth == 0 ||
        function_at(&self->functions, numbers[0])->role == FUNCTION_UNSAMPLED)
        return true;
    lane *on = find_lane(self, values[STACK_THREAD].number);
    self->out->failed |= on == NULL;
    shown = range_within(shown, self->range);
    if (on == NULL || range_length(shown) <= 0 || shown.to_ns <= on->until_ns)
        return !self->out->failed;
    bool follows_on = shown.from_ns - on->until_ns <= slack_ns / 2;
    size_t shared = 0;
    while (follows_on && shared < depth && shared < on->depth && on->functions[shared] == numbers[shared])
        shared++;
    close_down_to(self, on, shared);
    for (; on->depth < depth && !(self->out->failed |= !ARRAY_GROW(on->functions, on->depth)); on->depth++)
        write_edge(self, "B", on, on->functions[on->depth] = numbers[on->depth],
                   follows_on && on->until_ns > 0 ? on->until_ns : shown.from_ns);
    on->until_ns = shown.to_ns;
    return !self->out->failed;
}

void write_flame_chart(reader *source, time_range range, int process, text *out)
{
    chart self = {
        range,        process,          out, reader_stack_trigger(source).is_time, reader_functions(source),
        THREAD_NAMES, KEYED_TABLE(lane)};
    reader_records(source, &hws_thread_records, reader_whole(source), thread_names_add, &self.names);
    reader_records(source, &stack_records, range, add_sample, &self);
    for (size_t at = 0; at < self.lanes.count; at++) {
        lane *on = keyed_table_item(&self.lanes, at);
        close_down_to(&self, on, 0);
        free(on->functions);
    }
    keyed_table_free(&self.lanes);
    keyed_table_free(&self.names);
    function_table_free(&self.functions);
}
