/* The calls of hwscope/annotate.h. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "annotate/writer.h"
#include "core/catalog/names.h"

/* A thread is asked for its name this often while it ends spans, and as it exits. */
#define NAMING_PERIOD_NS INT64_C(250000000)

typedef struct {
    hws_channel *channel;
    uint32_t *taken;
    int32_t id;
    char name[16];
    uint32_t watchers; /* How many there had been when it told that name. */
    int64_t named_ns;  /* 0 until its first span ends. */
    uint32_t depth;    /* May pass HWS_MAX_SPAN_DEPTH: those spans are lost. */
    uint8_t name_lengths[HWS_MAX_SPAN_DEPTH];
    hws_message open[HWS_MAX_SPAN_DEPTH];
} thread_state;

/* A thread takes one of the states at its first call and frees it as it exits, so no call allocates. */
struct hws_annotator {
    hws_channel *channel;
    pthread_key_t own_state;
    uint32_t taken[HWS_MAX_ANNOTATING_THREADS];
    thread_state threads[HWS_MAX_ANNOTATING_THREADS];
};

static void send_named(hws_channel *channel, const hws_message *message, size_t name_length)
{
    hws_channel_send(channel, message, offsetof(hws_message, name) + name_length + 1);
}

static void tell_name(thread_state *state, int64_t now_ns)
{
    hws_message message = {
        .kind = HWS_MESSAGE_THREAD_NAME, .thread = state->id, .start_ns = now_ns, .end_ns = now_ns};
    state->named_ns = now_ns;
    uint32_t watchers = HWS_LOAD(state->channel->watchers);
    if (prctl(PR_GET_NAME, message.name) != 0 ||
        (strcmp(message.name, state->name) == 0 && watchers == state->watchers))
        return;
    state->watchers = watchers;
    memcpy(state->name, message.name, sizeof state->name);
    send_named(state->channel, &message, strlen(message.name));
}

static void free_state(void *arg)
{
    thread_state *state = arg;
    if (state->named_ns != 0)
        tell_name(state, hws_channel_now());
    HWS_STORE(*state->taken, 0);
}

hws_annotator *hws_annotator_open(void)
{
    hws_channel *channel = hws_channel_attach();
    if (channel == NULL)
        return NULL;
    hws_annotator *annotator = calloc(1, sizeof *annotator);
    if (annotator == NULL || pthread_key_create(&annotator->own_state, free_state) != 0) {
        munmap(channel, sizeof *channel);
        free(annotator);
        return NULL;
    }
    annotator->channel = channel;
    return annotator;
}

void hws_annotator_close(hws_annotator *annotator)
{
    if (annotator == NULL)
        return;
    pthread_key_delete(annotator->own_state);
    munmap(annotator->channel, sizeof *annotator->channel);
    free(annotator);
}

/* NULL when other threads hold all the states. */
static thread_state *own_state(hws_annotator *annotator)
{
    thread_state *state = pthread_getspecific(annotator->own_state);
    for (size_t at = 0; state == NULL && at < HWS_MAX_ANNOTATING_THREADS; at++) {
        uint32_t was_taken = HWS_LOAD(annotator->taken[at]);
        if (was_taken || !HWS_SWAP_IF(annotator->taken[at], was_taken, 1))
            continue;
        state = &annotator->threads[at];
        state->taken = &annotator->taken[at];
        state->id = (int32_t)syscall(SYS_gettid);
        state->depth = 0;
        state->channel = annotator->channel;
        state->name[0] = '\0';
        state->named_ns = 0;
        pthread_setspecific(annotator->own_state, state);
    }
    return state;
}

void hws_span_begin(hws_annotator *annotator, const char *name)
{
    thread_state *state = annotator != NULL ? own_state(annotator) : NULL;
    if (state == NULL)
        return;
    uint32_t depth = state->depth++;
    if (depth >= HWS_MAX_SPAN_DEPTH)
        return;
    hws_message *span = &state->open[depth];
    span->kind = HWS_MESSAGE_SPAN;
    span->thread = state->id;
    span->depth = depth;
    state->name_lengths[depth] = (uint8_t)hws_copy_annotation_name(span->name, name);
    span->start_ns = hws_channel_now();
}

void hws_span_end(hws_annotator *annotator)
{
    if (annotator == NULL)
        return;
    thread_state *state = pthread_getspecific(annotator->own_state);
    if (state == NULL || state->depth == 0 || --state->depth >= HWS_MAX_SPAN_DEPTH) {
        HWS_ADD(annotator->channel->lost[HWS_MESSAGE_SPAN], 1);
        return;
    }
    hws_message *span = &state->open[state->depth];
    span->end_ns = hws_channel_now();
    if (state->named_ns == 0 || span->end_ns - state->named_ns >= NAMING_PERIOD_NS)
        tell_name(state, span->end_ns);
    send_named(annotator->channel, span, state->name_lengths[state->depth]);
}

static void send_instant(hws_annotator *annotator, hws_message_kind kind, const char *name)
{
    const thread_state *state = own_state(annotator);
    hws_message message;
    message.kind = kind;
    message.thread = state != NULL ? state->id : 0;
    message.depth = 0;
    message.start_ns = message.end_ns = hws_channel_now();
    send_named(annotator->channel, &message, hws_copy_annotation_name(message.name, name));
}

void hws_mark(hws_annotator *annotator, const char *text)
{
    if (annotator != NULL)
        send_instant(annotator, HWS_MESSAGE_MARKER, text);
}

void hws_frame_end(hws_annotator *annotator)
{
    if (annotator != NULL)
        send_instant(annotator, HWS_MESSAGE_FRAME, "");
}

/* 64-bit FNV-1a, and never 0. Names that mean one series have one key. */
static uint64_t key_of(const char *name)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (size_t at = 0; at < HWS_ANNOTATION_NAME_SIZE - 1 && name[at] != '\0'; at++)
        hash = (hash ^ (unsigned char)hws_fold(name[at])) * UINT64_C(1099511628211);
    return hash | UINT64_C(1) << 63;
}

/* The value of the cell so named, which the first use makes. NULL, and counted as a loss, when all cells are
 * taken or this one is of the other kind. */
static int64_t *cell_value(hws_channel *channel, const char *name, hws_cell_kind kind, int64_t first_value)
{
    uint64_t key = key_of(name != NULL ? name : "");
    for (size_t probe = 0; probe < HWS_MAX_PROGRAM_COUNTERS; probe++) {
        hws_cell *cell = &channel->cells[(key + probe) % HWS_MAX_PROGRAM_COUNTERS];
        uint64_t found = HWS_LOAD(cell->key);
        if (found == 0 && HWS_SWAP_IF(cell->key, found, key)) {
            HWS_ADD(cell->value, first_value);
            hws_copy_annotation_name(cell->name, name);
            HWS_STORE(cell->kind, kind);
            return &cell->value;
        }
        if (found != key)
            continue;
        uint32_t found_kind = HWS_LOAD(cell->kind);
        if (found_kind == kind || found_kind == HWS_CELL_UNNAMED)
            return &cell->value;
        break;
    }
    HWS_ADD(channel->lost[HWS_MESSAGE_OTHER], 1);
    return NULL;
}

void hws_count(hws_annotator *annotator, const char *name, int64_t amount)
{
    int64_t *total = annotator != NULL ? cell_value(annotator->channel, name, HWS_CELL_COUNT, 0) : NULL;
    if (total != NULL)
        HWS_ADD(*total, amount);
}

void hws_gauge(hws_annotator *annotator, const char *name, double level)
{
    if (annotator == NULL)
        return;
    double steps = level * HWS_GAUGE_STEPS;
    int64_t stored =
        steps >= -9e18 && steps <= 9e18 ? (int64_t)(steps + (steps < 0 ? -0.5 : 0.5)) : INT64_MIN;
    int64_t *value = cell_value(annotator->channel, name, HWS_CELL_GAUGE, stored);
    if (value != NULL)
        HWS_STORE(*value, stored);
}

void hws_put(hws_annotator *annotator, const char *name, hws_kind kind, double value)
{
    if (annotator == NULL)
        return;
    hws_message message = {.kind = HWS_MESSAGE_VALUE, .depth = kind};
    message.start_ns = message.end_ns = hws_channel_now();
    hws_copy_annotation_name(message.name, name);
    memcpy(&message.kernel, &value, sizeof value);
    hws_channel_send(annotator->channel, &message, sizeof message);
}
