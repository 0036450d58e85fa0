#include "gpu/gauges.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/files.h"

typedef enum { AS_IS, KHZ, ANY_HZ, PERCENT, BUSY_OF_TOTAL, PAGES } unit;
typedef enum { DEVICE, DEVFREQ, ROOT } folder;

struct hws_gpu_file {
    uint8_t gauge, folder;
    uint8_t word; /* Which of the file's words is the number. */
    uint8_t unit;
    const char *path;
};

/* For each gauge, the first that reads well is used. */
static const struct hws_gpu_file known_files[] = {
    {HWS_GPU_FREQ, DEVFREQ, 0, AS_IS, "cur_freq"},
    {HWS_GPU_FREQ_CAP, DEVFREQ, 0, AS_IS, "max_freq"},
    {HWS_GPU_UTIL, DEVFREQ, 0, PERCENT, "load"}, /* Rockchip */
    /* Pixel and Exynos */
    {HWS_GPU_FREQ, DEVICE, 0, KHZ, "cur_freq"},
    {HWS_GPU_FREQ, DEVICE, 0, ANY_HZ, "clock"},
    {HWS_GPU_UTIL, DEVICE, 0, PERCENT, "utilization"},
    {HWS_GPU_MEMORY, DEVICE, 0, AS_IS, "total_gpu_mem"},
    /* Adreno */
    {HWS_GPU_FREQ, DEVICE, 0, AS_IS, "gpuclk"},
    {HWS_GPU_FREQ, DEVICE, 0, ANY_HZ, "clock_mhz"},
    {HWS_GPU_UTIL, DEVICE, 0, PERCENT, "gpu_busy_percentage"},
    {HWS_GPU_UTIL, DEVICE, 0, BUSY_OF_TOTAL, "gpubusy"},
    /* amdgpu */
    {HWS_GPU_UTIL, DEVICE, 0, PERCENT, "gpu_busy_percent"},
    /* Exynos and Adreno */
    {HWS_GPU_FREQ, ROOT, 0, ANY_HZ, "sys/class/misc/mali0/clock"},
    {HWS_GPU_FREQ, ROOT, 0, ANY_HZ, "sys/kernel/gpu/gpu_clock"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/kernel/gpu/gpu_busy"},
    /* MediaTek, which does spell it so */
    {HWS_GPU_FREQ, ROOT, 1, ANY_HZ, "sys/kernel/ged/hal/current_freqency"},
    {HWS_GPU_FREQ, ROOT, 1, ANY_HZ, "sys/kernel/debug/ged/hal/current_freqency"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/kernel/ged/hal/gpu_utilization"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/kernel/debug/ged/hal/gpu_utilization"},
    {HWS_GPU_UTIL, ROOT, 0, PERCENT, "sys/module/ged/parameters/gpu_loading"},
    {HWS_GPU_MEMORY, ROOT, 1, PAGES, "proc/mtk_mali/gpu_memory"},
};

/* The number that begins a word, or -1 if there is none or it is beyond any clock or memory. */
static int64_t number_in(const char *text, unsigned word)
{
    static const char blanks[] = " \t\n";
    text += strspn(text, blanks);
    for (; word > 0; word--) {
        text += strcspn(text, blanks);
        text += strspn(text, blanks);
    }
    long long number = *text >= '0' && *text <= '9' ? strtoll(text, NULL, 10) : -1;
    return number < INT64_C(1) << 40 ? number : -1;
}

static int64_t parse(const char *text, const struct hws_gpu_file *format)
{
    int64_t number = number_in(text, format->word);
    int64_t total = format->unit == BUSY_OF_TOTAL ? number_in(text, 1) : 100;
    if (number < 0)
        return HWS_NOT_MEASURED;
    switch (format->unit) {
    case KHZ:
        return number * 1000;
    case ANY_HZ: /* One path holds MHz, kHz or Hz, by phone. */
        return number * (number < 10000 ? 1000000 : number < 10000000 ? 1000 : 1);
    case PERCENT:
    case BUSY_OF_TOTAL:
        return number > total ? HWS_NOT_MEASURED : total == 0 ? 0 : number * HWS_GPU_FULL_LOAD / total;
    case PAGES:
        return number * getpagesize();
    default:
        return number;
    }
}

int64_t hws_gpu_files_read(const hws_os *os, const hws_gpu_files *files, hws_gpu_gauge gauge)
{
    char text[128];
    if (files->fd[gauge] < 0 || hws_reread_text(os, files->fd[gauge], text, sizeof text) <= 0)
        return HWS_NOT_MEASURED;
    return parse(text, files->format[gauge]);
}

typedef struct {
    char path[HWS_PATH_SIZE];
    bool by_name; /* The folder holds other devices' entries too. */
    bool found;
} devfreq_search;

static bool match_devfreq(void *arg, const char *name)
{
    devfreq_search *search = arg;
    search->found = !search->by_name || strstr(name, ".gpu") != NULL || strstr(name, "mali") != NULL;
    size_t length = strlen(search->path);
    if (search->found)
        snprintf(search->path + length, sizeof search->path - length, "/%s", name);
    return !search->found;
}

static void find_devfreq(const hws_os *os, const hws_gpu *gpu, bool is_first, devfreq_search *search)
{
    *search = (devfreq_search){.by_name = false};
    char listed[HWS_PATH_SIZE];
    snprintf(listed, sizeof listed, "%s/devfreq", gpu->sysfs);
    memcpy(search->path, listed, sizeof listed);
    if (gpu->sysfs[0] != '\0')
        os->list_directory(os, listed, match_devfreq, search);
    if (search->found || !is_first)
        return;
    *search = (devfreq_search){.path = "/sys/class/devfreq", .by_name = true};
    os->list_directory(os, "/sys/class/devfreq", match_devfreq, search);
}

static void read_top_clock(const hws_os *os, hws_gpu *gpu, const devfreq_search *devfreq)
{
    char text[1024];
    int64_t top = 0;
    if (devfreq->found &&
        hws_read_text(os, text, sizeof text, "%s/available_frequencies", devfreq->path) > 0) {
        int64_t hz;
        for (unsigned word = 0; (hz = number_in(text, word)) >= 0; word++)
            top = hz > top ? hz : top;
    } else if (gpu->sysfs[0] != '\0' && hws_read_text(os, text, sizeof text, "%s/max_freq", gpu->sysfs) > 0) {
        top = number_in(text, 0) * 1000;
    }
    if (top > 0)
        gpu->max_hz = top;
}

void hws_gpu_files_open(const hws_os *os, hws_gpu *gpu, bool is_first, hws_gpu_files *files)
{
    devfreq_search devfreq;
    find_devfreq(os, gpu, is_first, &devfreq);
    read_top_clock(os, gpu, &devfreq);
    const char *const folders[] = {[DEVICE] = gpu->sysfs[0] != '\0' ? gpu->sysfs : NULL,
                                   [DEVFREQ] = devfreq.found ? devfreq.path : NULL,
                                   [ROOT] = is_first ? "" : NULL};
    for (unsigned gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        files->fd[gauge] = -1;
    for (const struct hws_gpu_file *file = known_files; file < known_files + HWS_LENGTH(known_files);
         file++) {
        int *fd = &files->fd[file->gauge];
        if (*fd >= 0 || folders[file->folder] == NULL)
            continue;
        *fd = hws_open_file(os, "%s/%s", folders[file->folder], file->path);
        files->format[file->gauge] = file;
        if (hws_gpu_files_read(os, files, file->gauge) == HWS_NOT_MEASURED)
            hws_close_file(os, fd);
    }
}

void hws_gpu_files_close(const hws_os *os, hws_gpu_files *files)
{
    for (unsigned gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        hws_close_file(os, &files->fd[gauge]);
}
