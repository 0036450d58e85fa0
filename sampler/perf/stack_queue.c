#include "perf/stack_queue.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/sampling/record_ring.h"
#include "os/thread.h"
#include "perf/stack_outlet.h"

#define UNWIND_PERIOD_NS INT64_C(20000000)

enum { QUEUE_BYTES = 16 << 20, KINDS_OF_STACK = HWS_STACK_WAIT + 1 };

/* In the queue, each is a record whose first field is the struct, and whose others are what that points to.
 */
enum { STRUCT, PATH };
enum { KERNEL = 1, USER, REGISTERS, STACK, SAMPLE_FIELDS };
static const hws_field fields[SAMPLE_FIELDS] = {{"", HWS_FIELD_BYTES},
                                                {"", HWS_FIELD_BYTES},
                                                {"", HWS_FIELD_BYTES},
                                                {"", HWS_FIELD_BYTES},
                                                {"", HWS_FIELD_BYTES}};
static const hws_record_kind queued = {"queued", fields, SAMPLE_FIELDS};

typedef struct {
    bool is_change;
    hws_process_change change;
    hws_stack_sample sample;
} item;

struct hws_stack_queue {
    const hws_request *request;
    hws_output *output;
    hws_record_ring *waiting;
    hws_stack_sample lost[KINDS_OF_STACK]; /* The adder's: what has not fitted since. */
    bool has_lost_change;
    bool has_thread;
    pthread_t thread;
    hws_gate finished;
    hws_stack_outlet outlet; /* The unwinder's. */
};

static void unwind(void *self, const hws_record *record)
{
    hws_stack_queue *queue = self;
    const hws_unwinder *unwinder = queue->request->unwinder;
    const hws_value *values = record->values;
    item taken;
    memcpy(&taken, values[STRUCT].bytes, sizeof taken);
    if (taken.is_change) {
        taken.change.path = values[PATH].bytes;
        unwinder->change(unwinder->self, &taken.change);
        return;
    }
    taken.sample.kernel_addresses = (const void *)values[KERNEL].bytes;
    taken.sample.user_addresses = (const void *)values[USER].bytes;
    taken.sample.registers = (const void *)values[REGISTERS].bytes;
    taken.sample.stack = (const void *)values[STACK].bytes;
    hws_stack_outlet_unwind(&queue->outlet, &taken.sample);
}

static void unwind_all(hws_stack_queue *queue)
{
    hws_record_ring_drain(queue->waiting, 0, &(hws_sink){.self = queue, .record = unwind});
}

static void *run(void *arg)
{
    hws_stack_queue *queue = arg;
    const hws_os *os = queue->request->os;
    while (!hws_gate_wait(&queue->finished, os->now(os, CLOCK_MONOTONIC) + UNWIND_PERIOD_NS))
        unwind_all(queue);
    unwind_all(queue);
    return NULL;
}

hws_status hws_stack_queue_open(const hws_request *request, hws_output *output, const char *event,
                                bool has_waits, hws_stack_queue **out, hws_error *error)
{
    hws_stack_queue *queue = *out = calloc(1, sizeof *queue);
    if (queue == NULL || (queue->waiting = hws_record_ring_new(
                              &(hws_record_plan){&queued, HWS_LOST_STACKS, QUEUE_BYTES}, "")) == NULL)
        return hws_fail_memory(error);
    queue->request = request;
    queue->output = output;
    queue->outlet = (hws_stack_outlet){request, output};
    int result = hws_thread_start(&queue->thread, "hws-unwind", run, queue);
    if (result != 0)
        return hws_fail_system(error, HWS_ERR_SYSTEM, -result, "cannot start a thread");
    queue->has_thread = true;
    hws_stack_outlet_state(&queue->outlet, event, has_waits);
    return HWS_OK;
}

static hws_value bytes_of(const void *bytes, size_t size)
{
    return (hws_value){(int64_t)size, size > 0 ? bytes : ""};
}

static bool add_item(hws_stack_queue *queue, const item *one)
{
    const hws_stack_sample *sample = &one->sample;
    const char *path = one->change.path;
    hws_value values[SAMPLE_FIELDS] = {
        [STRUCT] = bytes_of(one, sizeof *one),
        [KERNEL] = path != NULL ? bytes_of(path, strlen(path))
                                : bytes_of(sample->kernel_addresses, sample->kernel_count * sizeof(uint64_t)),
        [USER] = bytes_of(sample->user_addresses, sample->user_count * sizeof(uint64_t)),
        [REGISTERS] =
            bytes_of(sample->registers,
                     sample->registers != NULL ? hws_register_count(sample->machine) * sizeof(uint64_t) : 0),
        [STACK] = bytes_of(sample->stack, sample->stack_size)};
    int64_t lost = queue->waiting->lost;
    hws_add_record(queue->waiting, 0, 0, values);
    return queue->waiting->lost == lost;
}

static void pass_on_loss(hws_stack_queue *queue)
{
    if (queue->has_lost_change)
        queue->has_lost_change = !add_item(queue, &(item){true, {HWS_PROCESS_UNKNOWN}});
    for (hws_stack_sample *lost = queue->lost; lost < queue->lost + KINDS_OF_STACK; lost++)
        if (lost->weight > 0 && add_item(queue, &(item){.sample = *lost}))
            lost->weight = 0;
}

void hws_stack_queue_change(hws_stack_queue *queue, const hws_process_change *change)
{
    pass_on_loss(queue);
    queue->has_lost_change |= !add_item(queue, &(item){true, *change});
}

void hws_stack_queue_sample(hws_stack_queue *queue, const hws_stack_sample *sample)
{
    pass_on_loss(queue);
    if (add_item(queue, &(item){.sample = *sample}))
        return;
    hws_stack_sample *lost = &queue->lost[sample->kind];
    *lost = (hws_stack_sample){sample->kind, HWS_STACK_LOST, sample->end_ns, sample->end_ns,
                               lost->weight + sample->weight};
    hws_count_loss(queue->output, HWS_LOST_STACKS, 1);
}

void hws_stack_queue_finish(hws_stack_queue *queue)
{
    if (!queue->has_thread)
        return;
    hws_gate_open(&queue->finished);
    pthread_join(queue->thread, NULL);
    queue->has_thread = false;
    pass_on_loss(queue);
    unwind_all(queue);
}

void hws_stack_queue_close(hws_stack_queue *queue)
{
    if (queue == NULL)
        return;
    hws_stack_queue_finish(queue);
    hws_record_ring_free(queue->waiting);
    free(queue);
}
