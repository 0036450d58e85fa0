#include "gpu/gauges/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/plausible.h"
#include "os/files.h"

typedef enum {
    BYTES,
    PAGES,
    HERTZ, /* One path holds MHz, kHz or Hz, by phone. */
    PERCENT,
    POWERED_PERCENT, /* Of the time for which the GPU was on. */
    POWERED_WINDOW,  /* Busy and total microseconds of the last second for which it was on. */
    LEVEL_TIMES,     /* Busy microseconds so far, at each clock. */
    QUEUE_TIMES      /* A heading, then each queue's name, a timestamp, its jobs and its busy ns so far. */
} unit;

typedef enum { DEVICE, DEVFREQ, ROOT } folder;

struct hws_gpu_file {
    uint8_t gauge, folder;
    uint8_t word; /* Which of the file's words is the number. */
    uint8_t unit;
    const char *path;
};

/* For each gauge, the first that reads well is used. */
static const struct hws_gpu_file known_files[] = {
    /* Adreno, whose thermal cap does not go through devfreq */
    {HWS_GPU_FREQ_CAP, DEVICE, 0, HERTZ, "max_gpuclk"},
    {HWS_GPU_FREQ_CAP, DEVICE, 0, HERTZ, "max_clock_mhz"},
    {HWS_GPU_FREQ, DEVICE, 0, HERTZ, "gpuclk"},
    {HWS_GPU_FREQ, DEVICE, 0, HERTZ, "clock_mhz"},
    {HWS_GPU_UTIL, DEVICE, 0, LEVEL_TIMES, "gpu_clock_stats"},
    {HWS_GPU_UTIL, DEVICE, 0, POWERED_WINDOW, "gpubusy"},
    {HWS_GPU_UTIL, DEVICE, 0, POWERED_PERCENT, "gpu_busy_percentage"},
    /* Any GPU */
    {HWS_GPU_FREQ, DEVFREQ, 0, HERTZ, "cur_freq"},
    {HWS_GPU_FREQ_CAP, DEVFREQ, 0, HERTZ, "max_freq"},
    {HWS_GPU_UTIL, DEVFREQ, 0, PERCENT, "load"}, /* Rockchip */
    /* Pixel and Exynos */
    {HWS_GPU_FREQ, DEVICE, 0, HERTZ, "cur_freq"},
    {HWS_GPU_FREQ, DEVICE, 0, HERTZ, "clock"},
    {HWS_GPU_UTIL, DEVICE, 0, PERCENT, "utilization"},
    {HWS_GPU_MEMORY, DEVICE, 0, BYTES, "total_gpu_mem"},
    /* V3D */
    {HWS_GPU_UTIL, DEVICE, 7, QUEUE_TIMES, "gpu_stats"},
    /* amdgpu */
    {HWS_GPU_UTIL, DEVICE, 0, PERCENT, "gpu_busy_percent"},
    /* Exynos and Adreno */
    {HWS_GPU_FREQ, ROOT, 0, HERTZ, "sys/class/misc/mali0/clock"},
    {HWS_GPU_FREQ, ROOT, 0, HERTZ, "sys/kernel/gpu/gpu_clock"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/kernel/gpu/gpu_busy"},
    /* MediaTek, which does spell it so */
    {HWS_GPU_FREQ, ROOT, 1, HERTZ, "sys/kernel/ged/hal/current_freqency"},
    {HWS_GPU_FREQ, ROOT, 1, HERTZ, "sys/kernel/debug/ged/hal/current_freqency"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/kernel/ged/hal/gpu_utilization"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/kernel/debug/ged/hal/gpu_utilization"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/module/ged/parameters/gpu_loading"},
    {HWS_GPU_MEMORY, ROOT, 1, PAGES, "proc/mtk_mali/gpu_memory"},
};

#define MOST_BYTES (INT64_C(1) << 40)
#define MOST_NS (INT64_C(1) << 60)
enum { TEXT_SIZE = 1024, WORDS_A_QUEUE = 4 };

/* The number that begins a word, or -1 if there is none or it is not below `limit`. */
static int64_t number_in(const char *text, unsigned word, int64_t limit)
{
    static const char blanks[] = " \t\n";
    text += strspn(text, blanks);
    for (; word > 0; word--) {
        text += strcspn(text, blanks);
        text += strspn(text, blanks);
    }
    long long number = *text >= '0' && *text <= '9' ? strtoll(text, NULL, 10) : -1;
    return number < limit ? number : -1;
}

/* Some files read 0 while the GPU is off. */
static int64_t hertz_in(const char *text, unsigned word)
{
    int64_t number = number_in(text, word, MOST_BYTES);
    return number == 0 ? 0 : hws_plausible(HWS_DEVICE_HERTZ, number, NULL);
}

static int64_t load_of(int64_t busy, int64_t total)
{
    return busy < total ? (int64_t)((double)busy / (double)total * HWS_GPU_FULL_LOAD) : HWS_GPU_FULL_LOAD;
}

/* Queues work at the same time, so the busiest stands for the GPU. */
static int64_t load_since(hws_gpu_busy_times *before, const hws_gpu_busy_times *now)
{
    int64_t elapsed_ns = before->read_ns != 0 ? now->read_ns - before->read_ns : 0;
    int64_t busiest_ns = 0;
    bool stepped_back = false;
    for (unsigned at = 0; at < HWS_GPU_QUEUES; at++) {
        int64_t busy_ns = now->of[at] - before->of[at];
        stepped_back |= busy_ns < 0;
        busiest_ns = busy_ns > busiest_ns ? busy_ns : busiest_ns;
    }
    *before = *now;
    return elapsed_ns <= 0 || stepped_back ? HWS_NOT_MEASURED : load_of(busiest_ns, elapsed_ns);
}

static int64_t load_of_times(const char *text, const struct hws_gpu_file *format, int64_t now_ns,
                             hws_gpu_busy_times *before)
{
    hws_gpu_busy_times now = {.read_ns = now_ns};
    int64_t number;
    for (unsigned at = 0; format->unit == LEVEL_TIMES && (number = number_in(text, at, MOST_NS >> 20)) >= 0;
         at++)
        now.of[0] += number * 1000;
    for (unsigned at = 0; format->unit == QUEUE_TIMES && at < HWS_GPU_QUEUES; at++)
        now.of[at] = number_in(text, format->word + at * WORDS_A_QUEUE, MOST_NS);
    return load_since(before, &now);
}

/* The file changes when the GPU has been on for another second. The time between changes has its sleep too.
 */
static int64_t load_of_window(const char *text, int64_t now_ns, hws_gpu_busy_times *last)
{
    int64_t busy_ns = number_in(text, 0, MOST_BYTES) * 1000;
    int64_t total_ns = number_in(text, 1, MOST_BYTES) * 1000;
    if (busy_ns > total_ns)
        return HWS_NOT_MEASURED;
    if (total_ns == 0) /* A reading while the GPU is off clears it. */
        return 0;
    if (busy_ns != last->of[0] || total_ns != last->of[1])
        *last = (hws_gpu_busy_times){.read_ns = now_ns,
                                     .window_ns = last->has_changed ? now_ns - last->read_ns : 0,
                                     .has_changed = last->read_ns != 0,
                                     .of = {busy_ns, total_ns}};
    int64_t window_ns = last->window_ns > now_ns - last->read_ns ? last->window_ns : now_ns - last->read_ns;
    return load_of(busy_ns, window_ns > total_ns ? window_ns : total_ns);
}

static bool is_running_total(const struct hws_gpu_file *format)
{
    return format->unit == LEVEL_TIMES || format->unit == QUEUE_TIMES;
}

int64_t hws_gpu_files_read(const hws_os *os, hws_gpu_files *files, hws_gpu_gauge gauge)
{
    char text[TEXT_SIZE];
    if (files->fd[gauge] < 0 || hws_reread_text(os, files->fd[gauge], text, sizeof text) <= 0)
        return HWS_NOT_MEASURED;
    const struct hws_gpu_file *format = files->format[gauge];
    int64_t number = number_in(text, format->word, is_running_total(format) ? MOST_NS : MOST_BYTES);
    if (number < 0)
        return HWS_NOT_MEASURED;
    switch (format->unit) {
    case BYTES:
        return number;
    case PAGES:
        return number * getpagesize();
    case HERTZ:
        return hertz_in(text, format->word);
    case POWERED_WINDOW:
        return load_of_window(text, os->now(os, CLOCK_MONOTONIC), &files->busy);
    case LEVEL_TIMES:
    case QUEUE_TIMES:
        return load_of_times(text, format, os->now(os, CLOCK_MONOTONIC), &files->busy);
    default:
        return hws_is_plausible(HWS_PERCENT, number) ? number * HWS_GPU_FULL_LOAD / 100 : HWS_NOT_MEASURED;
    }
}

typedef struct {
    char path[HWS_PATH_SIZE];
    bool by_name; /* The folder holds other devices' entries too. */
    bool found;
} devfreq_search;

static bool match_devfreq(void *arg, const char *name)
{
    devfreq_search *search = arg;
    search->found = !search->by_name || strstr(name, ".gpu") != NULL || strstr(name, "mali") != NULL ||
                    strstr(name, "kgsl-3d0") != NULL;
    size_t length = strlen(search->path);
    if (search->found)
        snprintf(search->path + length, sizeof search->path - length, "/%s", name);
    return !search->found;
}

static bool find_own_file(void *arg, const char *name)
{
    return !(*(bool *)arg = strcmp(name, "cur_freq") == 0 || strcmp(name, "max_freq") == 0);
}

/* A device's devfreq is a folder that holds the devfreq device; Adreno's is a link to that device itself. */
static void find_devfreq(const hws_os *os, const hws_gpu *gpu, bool is_first, devfreq_search *search)
{
    *search = (devfreq_search){.by_name = false};
    char listed[HWS_PATH_SIZE];
    snprintf(listed, sizeof listed, "%s/devfreq", gpu->sysfs);
    memcpy(search->path, listed, sizeof listed);
    if (gpu->sysfs[0] != '\0' && os->list_directory(os, listed, find_own_file, &search->found) >= 0 &&
        !search->found)
        os->list_directory(os, listed, match_devfreq, search);
    if (search->found || !is_first)
        return;
    *search = (devfreq_search){.path = "/sys/class/devfreq", .by_name = true};
    os->list_directory(os, "/sys/class/devfreq", match_devfreq, search);
}

static void read_top_clock(const hws_os *os, hws_gpu *gpu, const char *const *folders)
{
    static const struct hws_gpu_file lists[] = {{.folder = DEVICE, .path = "gpu_available_frequencies"},
                                                {.folder = DEVFREQ, .path = "available_frequencies"},
                                                {.folder = DEVICE, .path = "max_freq"}};
    int64_t top = 0;
    for (const struct hws_gpu_file *list = lists; top == 0 && list < lists + HWS_LENGTH(lists); list++) {
        char text[TEXT_SIZE];
        if (folders[list->folder] == NULL ||
            hws_read_text(os, text, sizeof text, "%s/%s", folders[list->folder], list->path) <= 0)
            continue;
        int64_t hz;
        for (unsigned word = 0; (hz = hertz_in(text, word)) >= 0; word++)
            top = hz > top ? hz : top;
    }
    if (top > 0)
        gpu->max_hz = top;
}

static void try_file(const hws_os *os, const char *in, const struct hws_gpu_file *file, hws_gpu_files *files)
{
    files->fd[file->gauge] = hws_open_file(os, "%s/%s", in, file->path);
    files->format[file->gauge] = file;
    if (hws_gpu_files_read(os, files, file->gauge) == HWS_NOT_MEASURED &&
        !(is_running_total(file) && files->busy.read_ns != 0))
        hws_close_file(os, &files->fd[file->gauge]);
}

void hws_gpu_files_open(const hws_os *os, hws_gpu *gpu, bool is_first, hws_gpu_files *files)
{
    devfreq_search devfreq;
    find_devfreq(os, gpu, is_first, &devfreq);
    const char *const folders[] = {[DEVICE] = gpu->sysfs[0] != '\0' ? gpu->sysfs : NULL,
                                   [DEVFREQ] = devfreq.found ? devfreq.path : NULL,
                                   [ROOT] = is_first ? "" : NULL};
    read_top_clock(os, gpu, folders);
    *files = (hws_gpu_files){.load_is_estimated = false};
    for (unsigned gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        files->fd[gauge] = -1;
    for (const struct hws_gpu_file *file = known_files; file < known_files + HWS_LENGTH(known_files); file++)
        if (files->fd[file->gauge] < 0 && folders[file->folder] != NULL)
            try_file(os, folders[file->folder], file, files);
    /* On an Adreno, the file that Exynos has too is a link to gpu_busy_percentage. */
    const struct hws_gpu_file *load = files->format[HWS_GPU_UTIL];
    files->load_is_estimated =
        files->fd[HWS_GPU_UTIL] >= 0 && (load->unit == POWERED_WINDOW || load->unit == POWERED_PERCENT ||
                                         (load->folder == ROOT && strcmp(gpu->driver, "kgsl") == 0));
}

void hws_gpu_files_close(const hws_os *os, hws_gpu_files *files)
{
    for (unsigned gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        hws_close_file(os, &files->fd[gauge]);
}
