#include "cpu/lane_timer.h"

#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "os/files.h"

/* The words of a sample. Its reading holds the lane's members, then one or two timers. */
enum { WORD_HEADER, WORD_THREAD, WORD_TIME, WORD_COUNT, WORD_ENABLED, WORD_RUNNING, WORD_VALUES };

bool hws_lane_timer_map(const hws_os *os, hws_lane_timer *timer, hws_lane *lane, size_t samples)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t size = page_size;
    while (size < samples * (WORD_VALUES + lane->count + 1) * sizeof(uint64_t))
        size *= 2;
    void *address;
    if (os->mmap(os, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, lane->members[0].fd, 0,
                 &address) != 0)
        return false;
    *timer = (hws_lane_timer){.lane = lane,
                              .page = address,
                              .words = (const uint64_t *)address + page_size / sizeof(uint64_t),
                              .word_count = size / sizeof(uint64_t),
                              .mapped_size = page_size + size,
                              .fd = -1,
                              .replaced_fd = -1};
    return true;
}

bool hws_lane_timer_arm(const hws_os *os, hws_lane_timer *timer, int cpu, int64_t interval_ns)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = (uint64_t)interval_ns,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_READ,
        .read_format = HWS_READ_FORMAT,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC,
    };
    int leader = timer->lane->members[0].fd;
    int fd = os->perf_event_open(os, &attributes, -1, cpu, leader, 0);
    if (fd < 0 || os->ioctl(os, fd, PERF_EVENT_IOC_SET_OUTPUT, (uintptr_t)leader) != 0) {
        hws_close_file(os, &fd);
        return false;
    }
    hws_close_file(os, &timer->replaced_fd);
    timer->replaced_fd = timer->fd;
    timer->fd = fd;
    timer->saw_idle = false;
    return true;
}

void hws_lane_timer_close(const hws_os *os, hws_lane_timer *timer)
{
    if (timer->page == NULL)
        return;
    hws_close_file(os, &timer->replaced_fd);
    hws_close_file(os, &timer->fd);
    os->munmap(os, timer->page, timer->mapped_size);
    *timer = (hws_lane_timer){0};
}

void hws_lane_timer_refresh(hws_lane_timer *timer)
{
    __atomic_store_n(&timer->page->data_tail, timer->tail * sizeof(uint64_t), __ATOMIC_RELEASE);
    /* A 32-bit kernel's head wraps at 2^32 bytes. */
    uint32_t head = (uint32_t)__atomic_load_n(&timer->page->data_head, __ATOMIC_ACQUIRE);
    timer->head = timer->tail + (uint32_t)(head - timer->tail * sizeof(uint64_t)) / sizeof(uint64_t);
}

static uint64_t word(const hws_lane_timer *timer, unsigned at)
{
    return timer->words[(timer->tail + at) & (timer->word_count - 1)];
}

static struct perf_event_header next_header(const hws_lane_timer *timer)
{
    uint64_t first = word(timer, WORD_HEADER);
    struct perf_event_header header;
    memcpy(&header, &first, sizeof header);
    return header;
}

int64_t hws_lane_timer_peek(hws_lane_timer *timer)
{
    while (timer->tail < timer->head) {
        struct perf_event_header header = next_header(timer);
        if (header.type == PERF_RECORD_SAMPLE)
            return (int64_t)word(timer, WORD_TIME);
        timer->was_throttled |= header.type == PERF_RECORD_THROTTLE;
        timer->tail += header.size / sizeof(uint64_t);
    }
    return INT64_MAX;
}

void hws_lane_timer_take(hws_lane_timer *timer)
{
    hws_group_reading reading;
    reading.count = word(timer, WORD_COUNT);
    reading.enabled = word(timer, WORD_ENABLED);
    reading.running = word(timer, WORD_RUNNING);
    for (unsigned at = 0; at < timer->lane->count; at++)
        reading.values[at] = word(timer, WORD_VALUES + at);
    hws_lane_load(timer->lane, &reading);
    timer->saw_idle |= word(timer, WORD_THREAD) == 0;
    timer->tail += next_header(timer).size / sizeof(uint64_t);
}
