/* The far end of the run-as route: samples with an app's rights, and prints the samples for the hwscope that
 * started it. sampler/android/cpu/relay_reader.h and stacks/relayed.h describe the lines. */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/sampling_options.h"
#include "profile/profiler.h"
#include "session/stacks.h"

enum { DRAIN_MS = 100 };

typedef struct {
    uint32_t widths[HWS_MAX_STREAMS];
    int32_t columns[HWS_MAX_SERIES]; /* By series. */
    hws_loss lost;
    char stack_event[HWS_NAME_SIZE];
    text stacks; /* Held back for one drain, by the end of which their functions have come. */
} relay;

/* A thread chooses its own name, which may hold a line break. */
static void print_text(const char *words, char end)
{
    for (; *words != '\0'; words++)
        putchar(*words == '\n' || *words == '\t' ? ' ' : *words);
    putchar(end);
}

static void print_message(const char *word, const char *cause, const char *remedy)
{
    print_text(word, ' ');
    print_text(cause, '\t');
    print_text(remedy, '\n');
}

static void print_stream(void *self, int32_t index, const hws_stream *stream)
{
    ((relay *)self)->widths[index] = stream->width;
    printf("stream %" PRId32 " %" PRId64 " %" PRIu32 " ", index, stream->period_ns, stream->width);
    print_text(stream->label, '\n');
}

static void print_series(void *self, int32_t index, const hws_series *series)
{
    relay *r = self;
    r->columns[index] = series->column;
    if (series->kind == HWS_DERIVED)
        return;
    bool has_times = series->enabled != HWS_NONE;
    printf("column %" PRId32 " %d %" PRId32 " %" PRId32 " %.17g %s\n", series->stream,
           series->role == HWS_ROLE_INTERNAL, has_times ? 1 + r->columns[series->enabled] : 0,
           has_times ? 1 + r->columns[series->running] : 0, series->scale, series->name);
}

static void print_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    size_t stride = HWS_ROW_HEAD + ((relay *)self)->widths[stream];
    for (const int64_t *row = rows; row < rows + count * stride; row += stride) {
        printf("row %" PRId32, stream);
        for (size_t at = 0; at < stride; at++)
            if (row[at] >= 0)
                printf(" %" PRId64, row[at]);
            else
                fputs(" -", stdout);
        putchar('\n');
    }
}

static void print_event(void *self, const hws_event *event)
{
    relay *r = self;
    if (event->kind == HWS_EVENT_CONDITION && strcmp(event->name, "stack_event") == 0)
        snprintf(r->stack_event, sizeof r->stack_event, "%s", event->detail);
    if (event->kind == HWS_EVENT_CONDITION && strcmp(event->name, "stack_waits") == 0)
        printf("stacks %d %s\n", strcmp(event->detail, "yes") == 0, r->stack_event);
    if (event->kind == HWS_EVENT_NOTE &&
        (strcmp(event->source, "cpu") == 0 || strcmp(event->source, "stacks") == 0))
        print_message("note", event->name, event->detail);
    if (event->kind == HWS_EVENT_CONDITION && strcmp(event->name, "cpu_modes") == 0)
        printf("modes %s\n", event->detail);
}

static void print_function(const hws_value *encoded)
{
    fputs("function ", stdout);
    for (const char *at = encoded->bytes; at < encoded->bytes + encoded->number; at++)
        putchar(*at == '\0' ? '\t' : *at == '\n' || *at == '\t' ? ' ' : *at);
    putchar('\n');
}

static void hold_stack(relay *r, const hws_record *record)
{
    const hws_value *values = record->values;
    text_printf(&r->stacks, "stack %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64,
                values[STACK_KIND].number, record->start_ns, record->end_ns, values[STACK_WEIGHT].number,
                values[STACK_PROCESS].number, values[STACK_THREAD].number);
    uint32_t numbers[MAX_STACK_DEPTH];
    for (size_t at = 0, count = stack_decode(&values[STACK_FRAMES], numbers); at < count; at++)
        text_printf(&r->stacks, " %" PRIu32, numbers[at]);
    text_printf(&r->stacks, "\n");
}

static void print_record(void *self, const hws_record *record)
{
    if (record->kind == &function_records) {
        print_function(record->values);
    } else if (record->kind == &stack_records) {
        hold_stack(self, record);
    } else if (record->kind == &hws_thread_records) {
        printf("thread %" PRId64 " %" PRId64 " ", record->start_ns, record->values[HWS_THREAD_ID].number);
        print_text(record->values[HWS_THREAD_NAME].bytes, '\n');
    }
}

static void print_loss(relay *r, const hws_loss *now, hws_loss_kind kind, const char *word)
{
    if (now->of[kind] > r->lost.of[kind])
        printf("%s %" PRId64 "\n", word, now->of[kind] - r->lost.of[kind]);
    r->lost.of[kind] = now->of[kind];
}

static bool drain(relay *r, hws_sampler *sampler)
{
    text earlier = r->stacks;
    r->stacks = (text){0};
    hws_sampler_drain(
        sampler, &(hws_sink){r, print_stream, print_series, print_rows, print_event, .record = print_record});
    fputs(text_string(&earlier), stdout);
    text_finish(&earlier);
    hws_loss lost = hws_sampler_progress(sampler).lost;
    print_loss(r, &lost, HWS_LOST_SAMPLES, "lost");
    print_loss(r, &lost, HWS_LOST_STACKS, "dropped");
    return fflush(stdout) == 0;
}

/* A byte on standard input starts it, and the end of that input stops it. */
static hws_status pass_on(relay *r, hws_sampler *sampler, hws_error *error)
{
    puts("ready");
    char byte;
    if (fflush(stdout) != 0 || read(STDIN_FILENO, &byte, 1) != 1)
        return HWS_OK;
    hws_status status = hws_sampler_start(sampler, error);
    if (status != HWS_OK)
        return status;
    while (drain(r, sampler) && poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, DRAIN_MS) == 0)
        continue;
    hws_sampler_stop(sampler);
    drain(r, sampler);
    drain(r, sampler); /* For the stacks that were held back. */
    return HWS_OK;
}

static int run_relay(invocation *call, problem *why)
{
    static relay state;
    settings wanted = settings_default();
    const machine *host = cli_settings(call, &wanted, why) ? cli_machine(call, why) : NULL;
    hws_sampler_options options = settings_sampler_options(&wanted);
    profiler *unwinding = options.stacks ? profiler_new() : NULL;
    options.unwinder = profiler_unwinder(unwinding);
    hws_sampler *sampler = NULL;
    hws_error error = {0};
    if (host != NULL && (hws_sampler_open(machine_context(host), &options, &sampler, &error) != HWS_OK ||
                         pass_on(&state, sampler, &error) != HWS_OK)) {
        print_message("failed", error.cause, error.remedy);
        problem_set_from_sampler(why, &error);
    }
    hws_sampler_close(sampler);
    profiler_free(unwinding);
    text_finish(&state.stacks);
    settings_free(&wanted);
    return 0;
}

const cli_command relay_command = {
    .name = "relay",
    .usage = "[OPTIONS]",
    .options = {sampling_options, target_options},
    .run = run_relay,
};
