#include "perf/tap.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "core/array.h"
#include "os/clock.h"
#include "os/files.h"
#include "perf/descriptors.h"
#include "proc/cgroup.h"

enum { SMALLEST_BUFFER = 64 * 1024, LARGEST_RECORD = 65536, USUAL_RECORD = 1024 };

typedef struct hws_tap_buffer {
    hws_perf_buffer buffer;
    int fd;
    int cpu;
    unsigned event;
    int64_t next_ns; /* Of its next record, on CLOCK_MONOTONIC. */
    bool is_full;
    hws_tap_total retired; /* Of descriptors that have been replaced. */
} tap_buffer;

typedef struct hws_tap_descriptor {
    int fd;
    tap_buffer *buffer;
} tap_descriptor;

/* CLOCK_BOOTTIME cannot be read in an NMI, so a PMU's driver may refuse it. */
static struct perf_event_attr with_clock(struct perf_event_attr attributes)
{
    attributes.disabled = 1;
    attributes.use_clockid = 1;
    attributes.clockid = CLOCK_MONOTONIC;
    return attributes;
}

/* A buffer belongs to an event of this thread's that never runs, so that it outlasts the target's. */
static int open_owner(const hws_os *os, int pid, int cpu)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, .exclude_kernel = 1, .exclude_hv = 1};
    return hws_perf_open(os, with_clock(attributes), pid, cpu, -1, 0);
}

static bool map_all(hws_tap *tap)
{
    const hws_os *os = tap->request->os;
    bool is_mapped = true;
    for (tap_buffer *one = tap->buffers; is_mapped && one < tap->buffers + tap->buffer_count; one++)
        is_mapped = hws_perf_buffer_map(os, &one->buffer, one->fd, tap->events[one->event].buffer_size);
    for (size_t at = 0; !is_mapped && at < tap->buffer_count; at++)
        hws_perf_buffer_unmap(os, &tap->buffers[at].buffer);
    return is_mapped;
}

static hws_status open_owners(hws_tap *tap, hws_error *error)
{
    const hws_os *os = tap->request->os;
    char list[4096];
    bool is_present[HWS_MAX_CPUS] = {false};
    hws_read_text(os, list, sizeof list, "/sys/devices/system/cpu/present");
    tap->cpu_count = hws_parse_cpu_list(list, is_present, HWS_MAX_CPUS);
    tap->buffers = calloc(tap->cpu_count * tap->event_count + 1, sizeof *tap->buffers);
    if (tap->buffers == NULL || (tap->scratch = malloc(LARGEST_RECORD)) == NULL)
        return hws_fail_memory(error);
    for (int cpu = 0; cpu < HWS_MAX_CPUS; cpu++)
        for (unsigned event = 0; is_present[cpu] && event < tap->event_count; event++) {
            int fd = open_owner(os, 0, cpu);
            if (fd < 0 && fd != -ENODEV)
                return hws_fail_system(error, fd == -EACCES || fd == -EPERM ? HWS_ERR_DENIED : HWS_ERR_SYSTEM,
                                       -fd, "cannot open a perf event");
            if (fd >= 0)
                tap->buffers[tap->buffer_count++] = (tap_buffer){.fd = fd, .cpu = cpu, .event = event};
        }
    return tap->buffer_count > 0 ? HWS_OK : hws_fail(error, HWS_ERR_UNSUPPORTED, "the CPUs cannot be listed");
}

static bool may_watch_cpus(const hws_tap *tap)
{
    int fd = open_owner(tap->request->os, -1, tap->buffers[0].cpu);
    bool is_allowed = fd != -EACCES && fd != -EPERM;
    hws_close_file(tap->request->os, &fd);
    return is_allowed;
}

hws_status hws_tap_map(hws_tap *tap, const hws_request *request, hws_output *output, hws_error *error)
{
    tap->request = request;
    tap->output = output;
    hws_status status = open_owners(tap, error);
    while (status == HWS_OK && !map_all(tap)) {
        for (unsigned event = 0; event < tap->event_count; event++)
            tap->events[event].buffer_size /= 2;
        if (tap->events[0].buffer_size < SMALLEST_BUFFER) {
            hws_set_error(error, status = HWS_ERR_LIMIT, 0, "no memory can be locked for perf's buffers");
            hws_set_remedy(error, "raise `ulimit -l`, or end this user's other profilers");
        }
    }
    hws_target_kind kind = request->target.kind;
    tap->is_cpu_wide = status == HWS_OK &&
                       (kind == HWS_TARGET_SYSTEM || (kind == HWS_TARGET_DEFAULT && may_watch_cpus(tap)));
    if (status == HWS_OK && (kind == HWS_TARGET_PROCESS || kind == HWS_TARGET_APP))
        status = hws_target_join(&tap->view, request, output, error);
    return status;
}

/* Opens every event on every CPU. `pid` and `flags` are perf_event_open()'s. */
static int open_on(hws_tap *tap, int pid, unsigned long flags)
{
    const hws_request *request = tap->request;
    const hws_os *os = request->os;
    for (tap_buffer *to = tap->buffers; to < tap->buffers + tap->buffer_count; to++) {
        struct perf_event_attr attributes = with_clock(tap->events[to->event].attributes);
        attributes.sample_type |= PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
        attributes.sample_id_all = 1;
        attributes.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
        attributes.enable_on_exec = request->target.kind == HWS_TARGET_COMMAND;
        if (pid > 0 && flags == 0)
            hws_perf_set_heirs(&attributes,
                               request->no_inherit ? HWS_NEW_THREADS : HWS_NEW_THREADS_AND_CHILDREN);
        if (!HWS_GROW(tap->descriptors, tap->descriptor_count))
            return -ENOMEM;
        int fd = hws_perf_open(os, attributes, pid, to->cpu, -1, flags);
        /* The CPU is offline, or the event is of another kind of core's PMU. */
        if (fd == -ENODEV || (fd == -ENOENT && attributes.type >= PERF_TYPE_MAX))
            continue;
        if (fd < 0)
            return fd;
        tap->descriptors[tap->descriptor_count++] = (tap_descriptor){fd, to};
        long result = os->ioctl(os, fd, PERF_EVENT_IOC_SET_OUTPUT, (uintptr_t)to->fd);
        if (result != 0)
            return (int)result;
    }
    return 0;
}

/* Closes the descriptors from `first` up to `end`. */
static void close_some(hws_tap *tap, size_t first, size_t end)
{
    for (size_t at = first; at < end; at++)
        hws_close_file(tap->request->os, &tap->descriptors[at].fd);
    for (size_t at = end; at < tap->descriptor_count; at++)
        tap->descriptors[first + at - end] = tap->descriptors[at];
    tap->descriptor_count -= end - first;
}

static int open_threads(hws_tap *tap, const hws_id_list *threads, bool skips_denied)
{
    for (size_t at = 0; at < threads->count; at++) {
        int result = open_on(tap, threads->ids[at], 0);
        if (result != 0 && result != -ESRCH && !(skips_denied && (result == -EACCES || result == -EPERM)))
            return result;
    }
    return 0;
}

typedef struct {
    hws_tap *tap;
    size_t first;
} attempt;

static int try_threads(void *arg, const hws_id_list *threads)
{
    const attempt *one = arg;
    close_some(one->tap, one->first, one->tap->descriptor_count);
    return open_threads(one->tap, threads, false);
}

static int open_cgroup(hws_tap *tap)
{
    const hws_os *os = tap->request->os;
    char folder[HWS_PATH_SIZE];
    int fd = hws_find_cgroup(os, tap->request->target.name, folder, NULL) == HWS_OK
                 ? hws_open_file(os, "%s", folder)
                 : -ESRCH;
    int result = fd >= 0 ? open_on(tap, fd, PERF_FLAG_PID_CGROUP) : fd;
    hws_close_file(os, &fd);
    return result;
}

static int open_target(hws_tap *tap)
{
    const hws_target *target = &tap->request->target;
    if (tap->view.set != NULL) {
        int result = hws_target_attach(&tap->view, try_threads, &(attempt){tap, tap->descriptor_count});
        tap->arrivals = tap->view.census.arrivals;
        return result;
    }
    if (tap->is_cpu_wide || target->kind == HWS_TARGET_COMMAND || target->kind == HWS_TARGET_THREAD)
        return open_on(tap, tap->is_cpu_wide ? -1 : target->kind == HWS_TARGET_COMMAND ? target->pid : 0, 0);
    if (target->kind == HWS_TARGET_CGROUP)
        return open_cgroup(tap);
    hws_id_list threads = hws_list_all_threads(tap->request->os);
    int result = open_threads(tap, &threads, true);
    free(threads.ids);
    return result;
}

int hws_tap_attach(hws_tap *tap)
{
    size_t first = tap->descriptor_count;
    int result = open_target(tap);
    if (result != 0)
        close_some(tap, first, tap->descriptor_count);
    return result;
}

static void control(const hws_tap *tap, size_t end, uint32_t request)
{
    for (size_t at = 0; at < end; at++)
        tap->request->os->ioctl(tap->request->os, tap->descriptors[at].fd, request, 0);
}

void hws_tap_start(hws_tap *tap)
{
    if (tap->request->target.kind != HWS_TARGET_COMMAND)
        control(tap, tap->descriptor_count, PERF_EVENT_IOC_ENABLE);
}

void hws_tap_stop(hws_tap *tap)
{
    control(tap, tap->descriptor_count, PERF_EVENT_IOC_DISABLE);
}

static void add_reading(const hws_tap *tap, const tap_descriptor *from, hws_tap_total *to)
{
    hws_tap_total reading;
    if (from->buffer->event == 0 && hws_perf_read(tap->request->os, from->fd, &reading, sizeof reading))
        *to = (hws_tap_total){to->count + reading.count, to->running_ns + reading.running_ns};
}

hws_tap_total hws_tap_totals(hws_tap *tap, hws_tap_total *by_cpu)
{
    hws_tap_total all = {0};
    for (size_t at = 0; at < tap->buffer_count; at++)
        if (tap->buffers[at].event == 0)
            by_cpu[tap->buffers[at].cpu] = tap->buffers[at].retired;
    for (size_t at = 0; at < tap->descriptor_count; at++)
        add_reading(tap, &tap->descriptors[at], &by_cpu[tap->descriptors[at].buffer->cpu]);
    for (size_t at = 0; at < tap->buffer_count; at++) {
        const hws_tap_total *one = &by_cpu[tap->buffers[at].cpu];
        if (tap->buffers[at].event == 0)
            all = (hws_tap_total){all.count + one->count, all.running_ns + one->running_ns};
    }
    return all;
}

/* A newcomer may be an orphan that has inherited the events after all, so all are replaced. */
int hws_tap_follow(hws_tap *tap)
{
    if (tap->request->target.kind != HWS_TARGET_APP)
        return 0;
    hws_target_look(&tap->view, 2 * HWS_TARGET_POLL_NS);
    if (tap->view.census.arrivals == tap->arrivals)
        return 0;
    size_t old_count = tap->descriptor_count;
    int result = hws_tap_attach(tap);
    if (result != 0)
        return result;
    control(tap, old_count, PERF_EVENT_IOC_DISABLE);
    for (size_t at = 0; at < old_count; at++)
        add_reading(tap, &tap->descriptors[at], &tap->descriptors[at].buffer->retired);
    close_some(tap, 0, old_count);
    hws_tap_start(tap);
    return 0;
}

/* The word that has the thread. The time follows it. */
static unsigned identity_word(const struct perf_event_header *header)
{
    return header->type == PERF_RECORD_SAMPLE ? 1 : header->size / (unsigned)sizeof(uint64_t) - 2;
}

static void peek(tap_buffer *from)
{
    struct perf_event_header header;
    from->next_ns = hws_perf_buffer_peek(&from->buffer, &header)
                        ? (int64_t)hws_perf_buffer_word(&from->buffer, identity_word(&header) + 1)
                        : INT64_MAX;
}

void hws_tap_drain(hws_tap *tap, void (*visit)(void *arg, const hws_tapped_record *record), void *arg)
{
    const hws_os *os = tap->request->os;
    int64_t offset_ns = hws_clock_offset(os, CLOCK_MONOTONIC);
    /* What is written from now on could be preceded by something in a buffer that has been looked at. */
    int64_t until_ns = os->now(os, CLOCK_MONOTONIC);
    tap_buffer *end = tap->buffers + tap->buffer_count;
    for (tap_buffer *one = tap->buffers; one < end; one++) {
        hws_perf_buffer *buffer = &one->buffer;
        hws_perf_buffer_refresh(buffer);
        size_t room = (buffer->word_count - (size_t)(buffer->head - buffer->tail)) * sizeof(uint64_t);
        one->is_full = room < tap->events[one->event].attributes.sample_stack_user + USUAL_RECORD;
        peek(one);
    }
    for (;;) {
        tap_buffer *first = tap->buffers;
        for (tap_buffer *one = first + 1; one < end; one++)
            first = one->next_ns < first->next_ns ? one : first;
        hws_tapped_record record = {.event = first->event, .cpu = first->cpu, .time_ns = first->next_ns};
        if (record.time_ns > until_ns || !hws_perf_buffer_peek(&first->buffer, &record.header))
            break;
        record.words = hws_perf_buffer_record(&first->buffer, tap->scratch);
        uint64_t identity = record.words[identity_word(&record.header)];
        record.pid = (int)(uint32_t)identity;
        record.tid = (int)(identity >> 32);
        record.time_ns += offset_ns;
        record.fills_buffer = first->is_full && first->buffer.tail + record.header.size / sizeof(uint64_t) ==
                                                    first->buffer.head;
        visit(arg, &record);
        hws_perf_buffer_pass(&first->buffer);
        peek(first);
    }
    for (tap_buffer *one = tap->buffers; one < end; one++)
        hws_perf_buffer_refresh(&one->buffer);
}

void hws_tap_close(hws_tap *tap)
{
    if (tap->request == NULL)
        return;
    close_some(tap, 0, tap->descriptor_count);
    for (size_t at = 0; at < tap->buffer_count; at++) {
        hws_perf_buffer_unmap(tap->request->os, &tap->buffers[at].buffer);
        hws_close_file(tap->request->os, &tap->buffers[at].fd);
    }
    hws_target_leave(&tap->view);
    free(tap->descriptors);
    free(tap->buffers);
    free(tap->scratch);
    *tap = (hws_tap){0};
}
