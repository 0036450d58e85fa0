/* The frames source on a SurfaceFlinger whose every present time the test chooses. */
#ifndef TESTS_SAMPLER_ANDROID_FAKE_FLINGER_H
#define TESTS_SAMPLER_ANDROID_FAKE_FLINGER_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "android/frames/surface_flinger.h"
#include "core/sampling/sampler.h"
#include "support/fake_device.h"
#include "support/suite.h"

#define GAME "com.example.game"
#define WINDOW GAME "/" GAME ".Main#7"
#define SURFACE(id) "SurfaceView[" GAME "/" GAME ".Main](BLAST)#" #id
#define MS INT64_C(1000000)

enum { LAYERS = 4, MOST_PRESENTS = 4096, OVERLAY = LAYERS - 1 };

typedef struct {
    const char *name; /* NULL if it does not exist. */
    double fps;
    int64_t presents[MOST_PRESENTS];
    int count;
    int cleared; /* Its count when timestats were last cleared. */
} layer;

static fake_device *device;
static struct {
    layer layers[LAYERS];
    int hz;
    int shared_depth; /* As on Android 16. 0 where each layer has its own 127 rows. */
    bool lists_nothing;
    bool has_no_latency;
    bool has_timestats;
    int clears;
    const char *everything; /* If set, the answer to anything. */
    int calls;
} flinger;
static layer *const game = flinger.layers;

static inline int latest_first(const void *left, const void *right)
{
    return (*(const int64_t *)left < *(const int64_t *)right) -
           (*(const int64_t *)left > *(const int64_t *)right);
}

/* The oldest of the display's last frames, each of which can hold several layers'. */
static inline int64_t shared_history_start(void)
{
    int64_t times[LAYERS * 64];
    size_t count = 0;
    for (const layer *l = game; l < game + LAYERS; l++)
        for (int at = l->count > 64 ? l->count - 64 : 0; at < l->count; at++)
            times[count++] = l->presents[at];
    qsort(times, count, sizeof *times, latest_first);
    int frames = 0;
    for (size_t at = 0; at < count; at++)
        if ((at == 0 || times[at] != times[at - 1]) && ++frames == flinger.shared_depth)
            return times[at];
    return 0;
}

static inline void print_latency(FILE *out, const layer *l)
{
    int64_t start_ns = flinger.shared_depth > 0 ? shared_history_start() : 0;
    for (int at = l->count - 127; at < l->count; at++)
        if (at >= 0 && !flinger.has_no_latency && l->presents[at] >= start_ns)
            fprintf(out, "1\t%" PRId64 "\t1\n", l->presents[at]);
        else if (flinger.shared_depth == 0)
            fputs("0\t0\t0\n", out);
    fputc('\n', out);
}

static inline void print_timestats(FILE *out, const char *command)
{
    flinger.has_timestats &= strstr(command, "-disable") == NULL;
    if (strstr(command, "-dump") != NULL && flinger.has_timestats)
        fprintf(out, "statsStart = %d\ntotalFrames = 9999\n", flinger.clears);
    for (layer *l = game; l < game + LAYERS; l++) {
        int frames = l->count - l->cleared;
        if (strstr(command, "-dump") != NULL && flinger.has_timestats && frames > 0)
            fprintf(out,
                    "layerName = %s\ntotalFrames = %d\npresent2present histogram is as below:\n"
                    "50ms=5 54ms=%d\npost2present histogram is as below:\n90ms=%d\n",
                    l->name, frames, frames / 10, frames);
        if (strstr(command, "-clear") != NULL)
            l->cleared = l->count;
    }
    flinger.clears += strstr(command, "-clear") != NULL;
    flinger.has_timestats |= strstr(command, "-enable") != NULL;
}

static inline const char *answer(const char *command)
{
    static char text[16384];
    if (flinger.everything != NULL)
        return flinger.everything;
    *text = '\0';
    FILE *out = fmemopen(text, sizeof text, "w");
    const char *latency = strstr(command, "--latency");
    flinger.calls += strstr(command, "SurfaceFlinger") != NULL;
    if (latency != NULL)
        fprintf(out, "%d\n", 1000000000 / flinger.hz);
    for (const layer *l = game; l < game + LAYERS && !flinger.lists_nothing; l++) {
        if (l->name != NULL && strstr(command, "--list") != NULL)
            fprintf(out, "%s\n", l->name);
        if (l->name != NULL && latency != NULL && strstr(latency, l->name) != NULL)
            print_latency(out, l);
    }
    if (strstr(command, "--timestats") != NULL)
        print_timestats(out, command);
    fclose(out);
    return text;
}

static inline void add_layer(int at, const char *name, double fps)
{
    game[at] = (layer){name, fps, {device->monotonic_ns}, fps > 0};
}

static inline void begin(const char *name, double fps)
{
    device = fake_device_new(answer);
    setenv("TMPDIR", device->os.sysroot, 1);
    flinger.hz = flinger.hz != 0 ? flinger.hz : 120;
    add_layer(0, name, fps);
    add_layer(OVERLAY, "StatusBar#1", 0);
    fake_process(device, 10, "game", GAME, 0);
    fake_start(device,
               (hws_sampler_options){.counters = "frame.pacing", .target = {HWS_TARGET_APP, 0, GAME}});
}

static inline void present(layer *l)
{
    ck_assert_int_lt(l->count, MOST_PRESENTS);
    l->presents[l->count++] = device->monotonic_ns;
}

/* Lets time pass, with no poll. */
static inline void pass(int64_t ns)
{
    int64_t from_ns = device->monotonic_ns;
    for (layer *l = game; l < game + LAYERS; l++) {
        int64_t frame_ns = l->fps > 0 ? (int64_t)(1e9 / l->fps) : 0;
        device->monotonic_ns = l->count > 0 ? l->presents[l->count - 1] + frame_ns : 0;
        if (device->monotonic_ns <= from_ns)
            device->monotonic_ns = from_ns + frame_ns;
        for (; frame_ns > 0 && device->monotonic_ns <= from_ns + ns; device->monotonic_ns += frame_ns)
            present(l);
    }
    device->monotonic_ns = from_ns + ns;
}

static struct {
    double count, jank, pauses, longest_ms;
    int records;
} seen;

static inline void add_record(void *self, const hws_record *record)
{
    double ms = (double)(record->end_ns - record->start_ns) / 1e6;
    seen.longest_ms = ms > seen.longest_ms ? ms : seen.longest_ms;
    seen.jank += record->values[HWS_FRAME_JANK].number > 0;
    seen.records++;
}

static inline void add_up(double *total, const char *name)
{
    double value = fake_value(device, name);
    *total += value > 0 ? value : 0;
}

static inline void poll_now(void)
{
    ck_assert_int_eq(hws_sampler_sample(device->sampler, NULL), HWS_OK);
    add_up(&seen.count, "frame.count");
    add_up(&seen.pauses, "frame.pauses");
    hws_sampler_drain(device->sampler, &(hws_sink){.record = add_record});
}

static inline int64_t period_ns(void)
{
    const hws_output *output = device->sampler->outputs;
    while (strcmp(output->source->name, "frames") != 0)
        output++;
    return output->pace.poll_ns;
}

/* Lets time pass, and polls whenever the source asks to be polled and at the end. */
static inline void play(int64_t ms)
{
    for (int64_t left_ns = ms * MS, step_ns; left_ns > 0; left_ns -= step_ns) {
        pass(step_ns = period_ns() < left_ns ? period_ns() : left_ns);
        poll_now();
    }
}

static inline int64_t lost_frames(void)
{
    return hws_sampler_progress(device->sampler).lost.of[HWS_LOST_FRAMES];
}

static inline void stop(void)
{
    hws_sampler_stop(device->sampler);
    hws_sampler_drain(device->sampler, &(hws_sink){.record = add_record});
    fake_stop(device);
}

#endif
