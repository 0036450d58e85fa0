#include "cpu/lane_timer.h"

#include <time.h>

#include "os/files.h"
#include "perf/descriptors.h"

/* The words of a sample. Its reading holds the lane's members, then one or two timers. */
enum { WORD_HEADER, WORD_THREAD, WORD_TIME, WORD_COUNT, WORD_ENABLED, WORD_RUNNING, WORD_VALUES };

bool hws_lane_timer_map(const hws_os *os, hws_lane_timer *timer, hws_lane *lane, size_t samples)
{
    *timer = (hws_lane_timer){.lane = lane, .fd = -1, .replaced_fd = -1};
    return hws_perf_buffer_map(os, &timer->buffer, lane->members[0].fd,
                               samples * (WORD_VALUES + lane->count + 1) * sizeof(uint64_t));
}

bool hws_lane_timer_arm(const hws_os *os, hws_lane_timer *timer, int cpu, int64_t interval_ns)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = (uint64_t)interval_ns,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_READ,
        .read_format = HWS_READ_FORMAT,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC,
    };
    int leader = timer->lane->members[0].fd;
    int fd = hws_perf_open(os, attributes, -1, cpu, leader, 0);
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
    if (timer->buffer.page == NULL)
        return;
    hws_close_file(os, &timer->replaced_fd);
    hws_close_file(os, &timer->fd);
    hws_perf_buffer_unmap(os, &timer->buffer);
    *timer = (hws_lane_timer){0};
}

int64_t hws_lane_timer_peek(hws_lane_timer *timer)
{
    for (struct perf_event_header header; hws_perf_buffer_peek(&timer->buffer, &header);
         hws_perf_buffer_pass(&timer->buffer)) {
        if (header.type == PERF_RECORD_SAMPLE)
            return (int64_t)hws_perf_buffer_word(&timer->buffer, WORD_TIME);
        /* The sample that follows was taken as the group stopped, and the one after lacks the time between.
         * A full ring can hide that it happened. */
        if (header.type == PERF_RECORD_THROTTLE || header.type == PERF_RECORD_LOST) {
            timer->was_throttled = true;
            timer->samples_to_doubt = 2;
            timer->lane->is_throttled = true;
        }
    }
    return INT64_MAX;
}

void hws_lane_timer_take(hws_lane_timer *timer)
{
    const hws_perf_buffer *buffer = &timer->buffer;
    hws_group_reading reading;
    reading.count = hws_perf_buffer_word(buffer, WORD_COUNT);
    reading.enabled = hws_perf_buffer_word(buffer, WORD_ENABLED);
    reading.running = hws_perf_buffer_word(buffer, WORD_RUNNING);
    for (unsigned at = 0; at < timer->lane->count; at++)
        reading.values[at] = hws_perf_buffer_word(buffer, WORD_VALUES + at);
    hws_lane_load(timer->lane, &reading);
    timer->lane->is_throttled = timer->samples_to_doubt > 0;
    timer->lane->has_gap |= timer->lane->is_throttled;
    timer->samples_to_doubt -= timer->samples_to_doubt > 0;
    timer->saw_idle |= hws_perf_buffer_word(buffer, WORD_THREAD) == 0;
    hws_perf_buffer_pass(&timer->buffer);
}
