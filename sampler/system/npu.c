/* The load of Rockchip's NPU, from the file that the vendor's kernel has. */
#include <stdio.h>
#include <string.h>

#include "core/lines.h"
#include "system/sensor.h"

enum { MOST_CORES = 8 };

static const hws_counter counters[] = {
    {"sys.npu_util", HWS_GAUGE, "%", "Load",
     "The NPU's load in the last second: the mean of its cores, which are its parts. This has not yet run on "
     "real "
     "hardware; `hwscope check --bundle FILE` saves what a report needs.",
     NULL, "overview sys.load"},
    {NULL},
};

/* The text is "NPU load:  Core0: 12%, Core1:  0%," or, with one core, "NPU load: 12%". Gives how many there
 * are. */
static unsigned read_loads(hws_panel *panel, int fd, int64_t loads[MOST_CORES])
{
    char text[256];
    hws_panel_read_text(panel, fd, text, sizeof text);
    const char *at = hws_after(text, "NPU load:");
    unsigned count = 0;
    for (const char *sign; at != NULL && count < MOST_CORES && (sign = strchr(at, '%')) != NULL;
         at = sign + 1) {
        const char *colon = memchr(at, ':', (size_t)(sign - at));
        const char *number = colon != NULL ? colon + 1 : at;
        int64_t percent = HWS_NOT_MEASURED;
        bool is_whole = hws_take_number(&number, &percent) && number == sign;
        loads[count++] = hws_panel_believe(panel, HWS_PERCENT, is_whole ? percent : HWS_NOT_MEASURED, NULL);
    }
    return count;
}

/* Never `freq` beside it, which powers the NPU up. */
static void open_npu(hws_panel *panel)
{
    int fd = hws_panel_open_file(panel, "/proc/rknpu", "load");
    /* Only root may look into debugfs, which says nothing of whether there is an NPU. */
    char version[16];
    if (fd < 0 &&
        (panel->request->os->user_id(panel->request->os) == 0 ||
         hws_read_text(panel->request->os, version, sizeof version, "/sys/module/rknpu/version") > 0))
        fd = hws_panel_open_file(panel, "/sys/kernel/debug/rknpu", "load");
    if (fd < 0)
        return;
    hws_panel_add(panel, counters[0].name, NULL, HWS_PERCENT_SCALE, fd);
    for (unsigned core = 0, count = read_loads(panel, fd, (int64_t[MOST_CORES]){0}); core < count; core++) {
        char part[16];
        snprintf(part, sizeof part, "npu%u", core);
        hws_panel_add(panel, counters[0].name, part, HWS_PERCENT_SCALE, -1);
    }
}

static void read_npu(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    int64_t loads[MOST_CORES];
    unsigned count = read_loads(panel, panel->channels[0].fd, loads);
    if (count == 0 || count != panel->width - 1)
        return;
    int64_t sum = 0;
    for (unsigned core = 0; core < count; core++) {
        values[1 + core] = hws_share(loads[core], 100);
        sum =
            sum == HWS_NOT_MEASURED || loads[core] == HWS_NOT_MEASURED ? HWS_NOT_MEASURED : sum + loads[core];
    }
    values[0] = hws_share(sum, 100 * (int64_t)count);
}

const hws_sensor hws_npu_sensor = {
    .name = "npu",
    .counters = counters,
    .missing = "there is no Rockchip NPU with its vendor's driver",
    .period_ns = 500 * HWS_MS,
    .tries_a_reading = true,
    .open = open_npu,
    .read = read_npu,
};
