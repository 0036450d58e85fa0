/* The source of call stacks. It has no counters: it empties perf's buffers into the unwinder's queue, and
 * makes the weights add up to what the event itself has counted. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/app_user.h"
#include "os/thread.h"
#include "stacks/cycles.h"
#include "stacks/events.h"
#include "stacks/faults.h"
#include "stacks/threads.h"

#define MS_NS INT64_C(1000000)
#define SECOND_NS INT64_C(1000000000)

/* The second is for explanations: at each switch out, or for a user who may not have that, at page faults. */
enum { RUNNING, EXPLAINING };
/* The kernel tells of a loss only with the next record on that CPU, which may never come. */
enum { KERNEL_WORD, MISSING_WEIGHT, WITNESSES };
/* A sample takes its full size in a buffer, however little of the stack there is. */
enum {
    LARGEST_BUFFER = 4 << 20,
    ALL_BUFFERS = 16 << 20,
    LEAST_BUFFER = 512 << 10,
    LEAST_STACK_BYTES = 16 << 10
};
enum { SAMPLES_IN_BUFFER = 64, POLLS_IN_BUFFER = 4, NAMES_BYTES = 256 << 10, FEW_DESCRIPTORS = 64 };

typedef struct {
    hws_output *output;
    hws_pace *pace;
    hws_trigger trigger;
    hws_tap tap;
    hws_stack_queue *queue;
    hws_stack_threads threads;
    int64_t period_ns;
    int64_t faults_ns; /* What a stack at a page fault stands for. */
    hws_cycle_times cycles;
    int64_t totalled_ns;
    int64_t running_ns;                /* By then. */
    int64_t recorded_ns[HWS_MAX_CPUS]; /* Until when each CPU's time is accounted for. */
    bool has_polled;
    int64_t weight; /* Of all running stacks so far. */
    int64_t last_weight;
    int64_t balanced_ns;
    bool has_lost; /* Since then. */
    int64_t lost_by[WITNESSES];
} stacks_source;

static void list(const hws_query *query)
{
}

static bool has_waits(const stacks_source *self)
{
    return self->tap.event_count > EXPLAINING;
}

static bool is_on_cycles(const stacks_source *self)
{
    return self->trigger.is_time && self->trigger.attributes.freq;
}

static hws_status explain_failure(int result, hws_error *error)
{
    if (result == -EMFILE) {
        hws_set_error(error, HWS_ERR_LIMIT, 0,
                      "stacks need a file descriptor for each thread on each CPU, and there are too few");
        hws_set_remedy(error, "raise the limit that `ulimit -Hn` shows, or have hwscope launch the command");
        return HWS_ERR_LIMIT;
    }
    hws_status status = result == -EACCES || result == -EPERM ? HWS_ERR_DENIED : HWS_ERR_UNSUPPORTED;
    return hws_fail_system(error, status, -result, "the kernel will not take stacks of this target");
}

static uint32_t stack_bytes_for(size_t buffer_size)
{
    size_t bytes = buffer_size / SAMPLES_IN_BUFFER;
    return bytes < LEAST_STACK_BYTES      ? LEAST_STACK_BYTES
           : bytes < HWS_MOST_STACK_BYTES ? (uint32_t)bytes
                                          : HWS_MOST_STACK_BYTES;
}

static int attach(stacks_source *self, const hws_trigger *trigger)
{
    hws_tapped_event *events = self->tap.events;
    events[RUNNING].attributes =
        hws_running_stacks(trigger, stack_bytes_for(events[RUNNING].buffer_size), has_waits(self));
    events[EXPLAINING].attributes =
        (self->threads.peeks ? hws_fault_stacks : hws_switch_stacks)(LEAST_STACK_BYTES);
    int result = hws_tap_attach(&self->tap);
    self->trigger = result == 0 ? *trigger : self->trigger;
    return result;
}

static hws_status open_tap(stacks_source *self, const hws_request *request, hws_error *error)
{
    hws_topology topology;
    hws_status status = hws_topology_read(request->context, &topology, error);
    size_t size = LARGEST_BUFFER;
    while (status == HWS_OK && size > LEAST_BUFFER && size * topology.cpu_count > ALL_BUFFERS)
        size /= 2;
    hws_tap *tap = &self->tap;
    tap->events[RUNNING].buffer_size = size;
    bool wants_waits = request->explain && hws_target_has_processes(&request->target);
    self->threads.peeks = wants_waits && self->trigger.user_only;
    self->faults_ns = self->threads.peeks && self->trigger.is_time ? hws_time_faults(request->os) : 0;
    tap->events[EXPLAINING].buffer_size = self->threads.peeks ? size / 4 : size / 2;
    tap->event_count = wants_waits ? 2 : 1;
    if (status == HWS_OK)
        status = hws_tap_map(tap, request, self->output, error);
    if (status != HWS_OK)
        return status;
    hws_trigger cycles = self->trigger;
    /* A whole CPU's cycles stop while it is idle and its time does not, so they could not be turned into
     * time. */
    int result =
        !tap->is_cpu_wide && hws_trigger_on_cycles(request, &cycles) ? attach(self, &cycles) : -ENOENT;
    if (result != 0)
        result = attach(self, &self->trigger);
    return result == 0 ? HWS_OK : explain_failure(result, error);
}

static int64_t poll_period(const stacks_source *self)
{
    const hws_tapped_event *event = &self->tap.events[RUNNING];
    int64_t samples = (int64_t)(event->buffer_size / stack_bytes_for(event->buffer_size));
    int64_t poll_ns = samples * self->period_ns / POLLS_IN_BUFFER;
    int64_t longest_ns = has_waits(self) ? 16 * MS_NS : 50 * MS_NS;
    return poll_ns < MS_NS / 2 ? MS_NS / 2 : poll_ns < longest_ns ? poll_ns : longest_ns;
}

static hws_status open_stacks(const hws_request *request, hws_output *output, hws_pace *pace, void **out,
                              hws_error *error)
{
    const hws_os *os = request->os;
    if (request->unwinder == NULL || hws_target_is_closed_app(request))
        return HWS_OK;
    pace->is_required = !request->explain;
    stacks_source *self = *out = calloc(1, sizeof *self);
    if (self == NULL)
        return hws_fail_memory(error);
    if (request->interval_ns == 0)
        return hws_fail(error, HWS_ERR_INVALID, "stacks need a sampler with an interval");
    self->output = output;
    self->pace = pace;
    self->threads.os = os;
    hws_status status = hws_choose_trigger(request, &self->trigger, error);
    if (status == HWS_OK)
        status = open_tap(self, request, error);
    if (status == HWS_OK)
        status =
            hws_add_record_ring(output, &(hws_record_plan){&hws_thread_records, HWS_LOST_OTHER, NAMES_BYTES},
                                &self->threads.names, error);
    if (status == HWS_OK)
        status =
            hws_stack_queue_open(request, output, self->trigger.name, has_waits(self), &self->queue, error);
    if (status != HWS_OK)
        return status;
    self->threads.queue = self->queue;
    self->period_ns = SECOND_NS / self->trigger.rate;
    if (self->trigger.rate != request->stack_rate)
        hws_add_note(output, "Stacks are taken less often than was asked: the kernel allows no more",
                     "raise kernel.perf_event_max_sample_rate");
    pace->poll_ns = poll_period(self);
    if (self->trigger.user_only)
        hws_add_note(output, "Stacks are taken in user mode only: more is not permitted",
                     "run hwscope as root, or after `sudo sysctl kernel.perf_event_paranoid=1`");
    return HWS_OK;
}

static hws_status start_stacks(void *arg, int64_t start_ns, hws_error *error)
{
    stacks_source *self = arg;
    if (self != NULL) {
        self->balanced_ns = start_ns;
        hws_tap_start(&self->tap);
    }
    return HWS_OK;
}

static void add_running(stacks_source *self, const hws_stack_sample *sample)
{
    self->weight += sample->weight;
    hws_stack_queue_sample(self->queue, sample);
}

static void add_gap(stacks_source *self, hws_stack_gap gap, int64_t time_ns, int64_t weight)
{
    add_running(self, &(hws_stack_sample){HWS_STACK_CPU, gap, time_ns, time_ns, weight});
}

/* A speed that is a little off must not make the samples outweigh the time that there was. */
static int64_t weigh_cycles(stacks_source *self, const hws_tapped_record *record, int64_t cycles)
{
    int64_t time_ns = hws_time_of_cycles(&self->cycles, record, cycles, self->period_ns);
    int64_t room_ns = self->running_ns - self->weight;
    return record->time_ns > self->totalled_ns || time_ns < room_ns ? time_ns : room_ns > 0 ? room_ns : 0;
}

static void take_faults(stacks_source *self, hws_stack_sample *sample)
{
    int64_t since_ns = hws_thread_faulted(&self->threads, sample);
    sample->gap = HWS_STACK_IN_FAULTS;
    sample->weight = self->faults_ns < since_ns ? self->faults_ns : since_ns;
    if (sample->weight > 0)
        add_running(self, sample);
}

static void take_sample(stacks_source *self, const hws_tapped_record *record)
{
    uint64_t registers[HWS_MOST_REGISTERS];
    hws_stack_sample sample;
    /* The idle task, and those outside this namespace of ids. */
    if (record->pid <= 0 || !hws_parse_stack_sample(record, registers, &sample))
        return;
    if (record->event == EXPLAINING) {
        if (self->threads.peeks)
            take_faults(self, &sample);
        else
            hws_thread_leaves(&self->threads, &sample);
        return;
    }
    if (is_on_cycles(self))
        sample.weight = weigh_cycles(self, record, sample.weight);
    self->last_weight = self->trigger.is_time ? self->period_ns : sample.weight;
    hws_thread_sampled(&self->threads, sample.pid, sample.tid, record->time_ns);
    add_running(self, &sample);
}

static int low_id(uint64_t word)
{
    return (int)(uint32_t)word;
}

static int high_id(uint64_t word)
{
    return (int)(word >> 32);
}

static void take_mapping(stacks_source *self, const hws_tapped_record *record)
{
    enum { START = 2, SIZE, OFFSET, DEVICE, INODE, GENERATION, PROTECTION, PATH };
    const uint64_t *words = record->words;
    hws_stack_queue_change(self->queue, &(hws_process_change){.kind = HWS_PROCESS_MAPPED,
                                                              .pid = low_id(words[1]),
                                                              .start = words[START],
                                                              .size = words[SIZE],
                                                              .file_offset = words[OFFSET],
                                                              .device = words[DEVICE],
                                                              .inode = words[INODE],
                                                              .generation = words[GENERATION],
                                                              .path = (const char *)(words + PATH)});
}

static void take_birth_or_exit(stacks_source *self, const hws_tapped_record *record)
{
    enum { PIDS = 1, TIDS };
    int pid = low_id(record->words[PIDS]);
    int tid = low_id(record->words[TIDS]);
    bool is_birth = record->header.type == PERF_RECORD_FORK;
    if (is_birth)
        hws_thread_born(&self->threads, pid, tid, high_id(record->words[TIDS]));
    else
        hws_thread_ended(&self->threads, tid, record->time_ns);
    if (pid == tid)
        hws_stack_queue_change(self->queue,
                               &(hws_process_change){is_birth ? HWS_PROCESS_FORKED : HWS_PROCESS_EXITED, pid,
                                                     high_id(record->words[PIDS])});
}

static void count_lost(stacks_source *self, int witness, int64_t samples)
{
    int64_t *by = self->lost_by;
    int64_t counted = by[KERNEL_WORD] > by[MISSING_WEIGHT] ? by[KERNEL_WORD] : by[MISSING_WEIGHT];
    if ((by[witness] += samples) > counted)
        hws_count_loss(self->output, HWS_LOST_STACKS, by[witness] - counted);
}

/* It counts records of every type, so where the event's own total tells the weight, that is left to do so. */
static void take_loss(stacks_source *self, const hws_tapped_record *record)
{
    enum { COUNT = 2 };
    int64_t count = (int64_t)record->words[COUNT];
    if (record->event == EXPLAINING)
        return;
    count_lost(self, KERNEL_WORD, count);
    hws_stack_queue_change(self->queue, &(hws_process_change){HWS_PROCESS_UNKNOWN});
    hws_threads_forget_waits(&self->threads);
    int64_t most_ns = record->time_ns - self->recorded_ns[record->cpu];
    if (self->tap.is_cpu_wide && self->trigger.is_time)
        add_gap(self, HWS_STACK_LOST, record->time_ns,
                count < most_ns / self->period_ns ? count * self->period_ns : most_ns);
}

static void take_record(void *arg, const hws_tapped_record *record)
{
    stacks_source *self = arg;
    self->has_lost |= record->fills_buffer && record->event == RUNNING;
    switch (record->header.type) {
    case PERF_RECORD_SAMPLE:
        take_sample(self, record);
        break;
    case PERF_RECORD_SWITCH:
        hws_thread_switched(&self->threads, record);
        break;
    case PERF_RECORD_MMAP2:
        take_mapping(self, record);
        break;
    case PERF_RECORD_COMM:
        hws_thread_renamed(&self->threads, record, high_id(record->words[1]),
                           (const char *)(record->words + 2));
        if ((record->header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0)
            hws_stack_queue_change(self->queue, &(hws_process_change){HWS_PROCESS_EXECUTED, record->pid});
        break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        take_birth_or_exit(self, record);
        break;
    case PERF_RECORD_LOST:
        take_loss(self, record);
        break;
    default:
        break;
    }
    if (record->header.type == PERF_RECORD_SAMPLE || record->header.type == PERF_RECORD_LOST)
        self->recorded_ns[record->cpu] = record->time_ns;
}

/* A whole CPU's time has its idle time in it, and so says nothing of what samples lack. */
static bool is_time_to_balance(const stacks_source *self, const hws_interval *interval)
{
    bool is_often = self->trigger.user_only && self->tap.descriptor_count <= FEW_DESCRIPTORS;
    return !(self->tap.is_cpu_wide && self->trigger.is_time) &&
           (interval->last || self->has_lost ||
            interval->end_ns - self->balanced_ns >= (is_often ? 100 * MS_NS : SECOND_NS));
}

/* Until the end, each CPU may be part of the way to its next sample. */
static void balance(stacks_source *self, int64_t counted, const hws_interval *interval)
{
    int64_t missing = counted - self->weight - (interval->last ? 0 : self->tap.cpu_count * self->last_weight);
    bool is_kernel = self->trigger.user_only && self->trigger.is_time;
    if (missing > 0)
        add_gap(self,
                self->has_lost ? HWS_STACK_LOST
                : is_kernel    ? HWS_STACK_IN_KERNEL
                               : HWS_STACK_UNSAMPLED,
                interval->end_ns, missing);
    if (missing > 0 && self->has_lost && self->last_weight > 0)
        count_lost(self, MISSING_WEIGHT, missing / self->last_weight);
    self->balanced_ns = interval->end_ns;
    self->has_lost = false;
}

static void poll_stacks(void *arg, const hws_interval *interval)
{
    stacks_source *self = arg;
    /* On a busy machine the buffers would fill while this thread waits for its turn. */
    if (!self->has_polled)
        hws_thread_be_punctual();
    self->has_polled = true;
    if (interval->last)
        hws_tap_stop(&self->tap);
    bool balances = is_time_to_balance(self, interval);
    bool times_cycles = is_on_cycles(self) && (self->tap.descriptor_count <= FEW_DESCRIPTORS ||
                                               interval->end_ns - self->totalled_ns >= 200 * MS_NS);
    hws_tap_total total = {0};
    if (balances || times_cycles) {
        total = hws_tap_totals(&self->tap, self->cycles.now);
        self->totalled_ns = interval->end_ns;
        self->running_ns = total.running_ns;
    }
    hws_tap_drain(&self->tap, take_record, self);
    if (balances)
        balance(self, self->trigger.is_time ? total.running_ns : total.count, interval);
    if (self->threads.peeks) {
        bool is_urgent = hws_threads_peek(&self->threads, interval->end_ns);
        int64_t poll_ns = poll_period(self);
        self->pace->poll_ns = is_urgent && poll_ns > HWS_SHORT_WAIT_NS ? HWS_SHORT_WAIT_NS : poll_ns;
    }
    if (has_waits(self) &&
        (interval->last || interval->end_ns / (100 * MS_NS) != interval->start_ns / (100 * MS_NS)))
        hws_threads_flush_waits(&self->threads, interval->end_ns, interval->last);
    if (interval->last) {
        hws_stack_queue_finish(self->queue);
        return;
    }
    int result = hws_tap_follow(&self->tap);
    hws_error why = {0};
    if (result != 0 && explain_failure(result, &why) != HWS_OK)
        hws_add_note(self->output, why.cause, why.remedy);
}

static void close_stacks(void *arg)
{
    stacks_source *self = arg;
    hws_stack_queue_close(self->queue);
    hws_stack_threads_close(&self->threads);
    hws_tap_close(&self->tap);
    free(self);
}

const hws_source hws_stacks_source = {
    .name = "stacks",
    .always_open = true,
    .list = list,
    .open = open_stacks,
    .start = start_stacks,
    .poll = poll_stacks,
    .close = close_stacks,
};
