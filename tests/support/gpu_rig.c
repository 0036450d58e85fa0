#include "support/gpu_rig.h"

#include <check.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "check/bundle/recording.h"
#include "check/bundle/replay.h"
#include "support/scratch.h"

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

gpu_rig rig;

static int64_t clock_now(const hws_os *os, int clock)
{
    return rig.raw_ns + (clock == CLOCK_BOOTTIME ? rig.offset_ns : 0);
}

static int clock_poll(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns)
{
    if (count > 0)
        return os->inner->poll(os->inner, fds, count, 0);
    rig.raw_ns += timeout_ns;
    return 0;
}

static bool is_doomed(void)
{
    return rig.calls_to_failure > 0 && --rig.calls_to_failure == 0;
}

static int hold(int result)
{
    rig.held += result >= 0;
    return result;
}

static int fault_open(const hws_os *os, const char *path, int flags)
{
    if (rig.refused_path != NULL && strcmp(path, rig.refused_path) == 0)
        return -rig.refusal;
    return is_doomed() ? -EIO : hold(os->inner->open(os->inner, path, flags));
}

static int fault_event_fd(const hws_os *os)
{
    return hold(os->inner->event_fd(os->inner));
}

static int fault_close(const hws_os *os, int fd)
{
    rig.held--;
    rig.dead_fd = fd == rig.dead_fd ? -1 : rig.dead_fd;
    return os->inner->close(os->inner, fd);
}

static long fault_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    rig.requests++;
    if (request == rig.refused_request)
        return -rig.refusal;
    long result = is_doomed() ? -EIO : os->inner->ioctl(os->inner, fd, request, argument);
    if (request == VINSTR_SETUP || request == KINSTR_SETUP)
        hold((int)result);
    if (request == LEGACY_VINSTR_SETUP)
        hold(((const legacy_vinstr_setup *)argument)->fd);
    return result;
}

static int fault_mmap(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t at,
                      void **out)
{
    rig.reader_fd = fd;
    return is_doomed() ? -EIO : hold(os->inner->mmap(os->inner, size, protection, flags, fd, at, out));
}

static int fault_munmap(const hws_os *os, void *address, size_t size)
{
    rig.held--;
    return os->inner->munmap(os->inner, address, size);
}

static int fault_poll(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns)
{
    if (count != 1 || fds->fd != rig.dead_fd)
        return is_doomed() ? -EIO : os->inner->poll(os->inner, fds, count, timeout_ns);
    fds->revents = rig.dead_events;
    return fds->revents != 0;
}

void rig_use(const hws_os *driver)
{
    rig.faults = hws_os_layer(driver);
    rig.faults.open = fault_open;
    rig.faults.event_fd = fault_event_fd;
    rig.faults.close = fault_close;
    rig.faults.ioctl = fault_ioctl;
    rig.faults.mmap = fault_mmap;
    rig.faults.munmap = fault_munmap;
    rig.faults.poll = fault_poll;
}

void rig_close_sampler(void)
{
    hws_sampler_close(rig.sampler);
    hws_series_set_free(rig.series);
    rig.sampler = NULL;
    rig.series = NULL;
    for (size_t at = 0; at < HWS_LENGTH(rig.streams); at++)
        free(rig.streams[at].rows);
    memset(rig.streams, 0, sizeof rig.streams);
}

void rig_select(unsigned which)
{
    rig.aside[rig.selected].sampler = rig.sampler;
    rig.aside[rig.selected].series = rig.series;
    memcpy(rig.aside[rig.selected].streams, rig.streams, sizeof rig.streams);
    rig.selected = which;
    rig.sampler = rig.aside[which].sampler;
    rig.series = rig.aside[which].series;
    memcpy(rig.streams, rig.aside[which].streams, sizeof rig.streams);
}

void rig_link(const char *path, const char *target)
{
    char full[512];
    snprintf(full, sizeof full, "%s/%s", rig.root, path);
    unlink(full);
    scratch_write(rig.root, path, "");
    ck_assert(unlink(full) == 0 && symlink(target, full) == 0);
}

void rig_close(void)
{
    for (unsigned at = HWS_LENGTH(rig.aside); at-- > 0;) {
        rig_select(at);
        rig_close_sampler();
    }
    hws_context_close(rig.context);
    hws_sim_close(rig.sim);
    rig.context = NULL;
    rig.sim = NULL;
    ck_assert_int_eq(rig.held, 0);
}

void rig_reset(void)
{
    rig_close();
    rig = (gpu_rig){.root = scratch_folder(), .raw_ns = 600 * SECOND, .offset_ns = 7 * SECOND, .dead_fd = -1};
    rig.native = hws_os_native();
    rig.native.sysroot = rig.root;
    rig.clock = hws_os_layer(&rig.native);
    rig.clock.now = clock_now;
    rig.clock.poll = clock_poll;
    rig_use(&rig.clock);
    ck_assert_int_eq(hws_context_open(&(hws_context_options){.os = &rig.faults}, &rig.context, NULL), HWS_OK);
}

hws_sim_model rig_model(const char *product)
{
    hws_sim_model model;
    ck_assert_int_eq(hws_sim_model_named(product, &model, NULL), HWS_OK);
    return model;
}

hws_sim_model rig_quiet_model(const char *product)
{
    hws_sim_model model = rig_model(product);
    model.plays = false;
    return model;
}

void rig_simulate(hws_sim_model model)
{
    rig_reset();
    ck_assert_int_eq(hws_sim_open_model(&rig.clock, &model, &rig.sim, NULL), HWS_OK);
    rig_use(hws_sim_os(rig.sim));
}

static void take_stream(void *self, int32_t index, const hws_stream *stream)
{
    ck_assert_uint_lt(index, HWS_LENGTH(rig.streams));
    rig.streams[index].width = HWS_ROW_HEAD + stream->width;
}

static void take_series(void *self, int32_t index, const hws_series *series)
{
    if (hws_series_set_add(rig.series, series, NULL) != HWS_OK)
        ck_abort_msg("cannot add %s", series->name);
}

static void take_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    size_t size = rig.streams[stream].width * sizeof *rows;
    size_t before = rig.streams[stream].count;
    char *grown = realloc(rig.streams[stream].rows, (before + count) * size);
    if (grown == NULL)
        abort();
    memcpy(grown + before * size, rows, count * size);
    rig.streams[stream].rows = (int64_t *)grown;
    rig.streams[stream].count += count;
}

static void take_event(void *self, const hws_event *event)
{
    if (event->kind == HWS_EVENT_NOTE)
        APPEND(rig.notes, "%s; %s\n", event->name, event->detail);
    if (event->kind == HWS_EVENT_CONDITION)
        APPEND(rig.conditions, "%s=%s\n", event->name, event->detail);
}

static void drain(void)
{
    hws_sampler_drain(rig.sampler, &(hws_sink){NULL, take_stream, take_series, take_rows, take_event});
}

hws_status rig_try(const char *counters, int64_t interval_ns)
{
    rig_close_sampler();
    rig.series = hws_series_set_new();
    hws_sampler_options options = {.counters = counters, .interval_ns = interval_ns};
    hws_status status = hws_sampler_open(rig.context, &options, &rig.sampler, &rig.error);
    if (status != HWS_OK)
        return status;
    /* The sources have their interval; without one itself, the sampler starts no thread. */
    rig.sampler->options.interval_ns = 0;
    status = hws_sampler_start(rig.sampler, &rig.error);
    drain();
    return status;
}

void rig_start(const char *counters, int64_t interval_ns)
{
    ck_assert_msg(rig_try(counters, interval_ns) == HWS_OK, "%s", rig.error.cause);
}

void rig_poll(void)
{
    hws_pacing_step(rig.sampler, false);
    drain();
}

static int64_t poll_period(void)
{
    const hws_output *gpu = rig.sampler->outputs;
    while (strcmp(gpu->source->name, "gpu") != 0)
        gpu++;
    return gpu->pace.poll_ns;
}

void rig_run(int64_t ns)
{
    for (; ns >= poll_period(); ns -= poll_period()) {
        rig.raw_ns += poll_period();
        rig_poll();
    }
    rig.raw_ns += ns;
}

void rig_run_all(int64_t ns)
{
    unsigned selected = rig.selected;
    for (; ns > 0; ns -= MS) {
        rig.raw_ns += MS;
        for (unsigned at = 0; at < HWS_LENGTH(rig.aside); at++) {
            rig_select(at);
            if (rig.sampler != NULL && rig.sampler->is_running &&
                (rig.raw_ns - rig.sampler->start_monotonic_ns) % poll_period() == 0)
                rig_poll();
        }
    }
    rig_select(selected);
}

void rig_suspend(int64_t ns)
{
    rig.offset_ns += ns;
    rig.sampler->sampled_until_ns += ns;
}

void rig_stop(void)
{
    hws_sampler_stop(rig.sampler);
    drain();
}

double rig_replay(const hws_os *driver, const char *series, void (*work)(void))
{
    static tape answers;
    static os_recording recording;
    static os_replay replay;
    tape_add_step(&answers, "gpu");
    os_recording_open(&recording, driver, &answers, &(privacy){0});
    rig_use(&recording.os);
    rig_start(series, 0);
    work();
    rig_close_sampler();
    os_recording_close(&recording);

    for (size_t at = 0; at < answers.track_count; at++)
        answers.tracks[at]->next = (tape_place){0};
    ck_assert(tape_seek(&answers, "gpu"));
    os_replay_open(&replay, &answers);
    rig_use(&replay.os);
    rig_start(series, 0);
    rig_poll();
    double total = rig_whole(series).total;
    rig_close_sampler();
    os_replay_close(&replay);
    tape_free(&answers);
    return total;
}

static void take_fact(void *arg, const hws_fact *fact)
{
    if (fact->type == HWS_FACT_INTEGER || fact->type == HWS_FACT_FLAG)
        APPEND(rig.facts, "%s=%" PRId64 "\n", fact->path, fact->integer);
    else
        APPEND(rig.facts, "%s=%s\n", fact->path, fact->type == HWS_FACT_TEXT ? fact->text : "null");
}

const char *rig_describe(void)
{
    extern const hws_source hws_gpu_source;
    rig.facts[0] = '\0';
    hws_gpu_source.describe(rig.context, HWS_TOPIC_DEVICE, &(hws_target){0},
                            &(hws_facts){.visit = take_fact});
    return rig.facts;
}

bool rig_has(const char *series)
{
    return hws_series_set_find(rig.series, series) != HWS_NONE;
}

static int32_t index_of(const char *series)
{
    int32_t index = hws_series_set_find(rig.series, series);
    if (index == HWS_NONE)
        ck_abort_msg("there is no series %s", series);
    return index;
}

size_t rig_rows(const char *series)
{
    return rig.streams[hws_series_set_get(rig.series, index_of(series))->stream].count;
}

const int64_t *rig_row(const char *series, size_t row)
{
    int32_t stream = hws_series_set_get(rig.series, index_of(series))->stream;
    if (row >= rig.streams[stream].count)
        ck_abort_msg("%s has no row %zu", series, row);
    return rig.streams[stream].rows + row * rig.streams[stream].width;
}

int64_t rig_stored(const char *series, size_t row)
{
    return rig_row(series, row)[HWS_ROW_HEAD + hws_series_set_get(rig.series, index_of(series))->column];
}

double rig_value(const char *series, size_t row)
{
    return hws_series_row_value(rig.series, index_of(series), rig_row(series, row));
}

hws_reading rig_window(const char *series, int64_t from_ns, int64_t to_ns)
{
    hws_sum sums[2048] = {{0}};
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(rig.series, index_of(series), &count);
    for (const int32_t *index = leaves; index < leaves + count; index++) {
        const hws_series *leaf = hws_series_set_get(rig.series, *index);
        for (size_t at = 0; at < rig.streams[leaf->stream].count; at++) {
            const int64_t *row = rig.streams[leaf->stream].rows + at * rig.streams[leaf->stream].width;
            int64_t end_ns = row[HWS_ROW_END] - rig.sampler->start_ns;
            int64_t row_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
            if (end_ns > from_ns && end_ns <= to_ns)
                hws_sum_add(&sums[*index], leaf->kind, row[HWS_ROW_HEAD + leaf->column], row_ns, row_ns);
        }
    }
    return hws_series_read(rig.series, index_of(series), sums);
}

hws_reading rig_whole(const char *series)
{
    return rig_window(series, 0, INT64_MAX);
}

bool rig_is_estimate(const char *series)
{
    return (hws_series_set_get(rig.series, index_of(series))->traits & HWS_ESTIMATED) != 0;
}

int64_t rig_lost(void)
{
    return hws_sampler_progress(rig.sampler).lost_samples;
}
