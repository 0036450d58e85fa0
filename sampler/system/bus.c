/* The clocks of the memory controller and other devices, from devfreq. */
#include <string.h>

#include "core/lines.h"
#include "system/sensor.h"

/* The GPU's source reads its own. The others are votes for a clock or a bandwidth, as all Qualcomm's are. */
static const char *const not_clocks[] = {"gpu",   "mali", "g3d",  "kgsl",   "bw",
                                         "qcom,", "-lat", "_lat", "memlat", NULL};
static const char *const memory_buses[] = {"dmc", "ddr",    "dram", "mif", "dvfsrc",
                                           "emc", "memory", "mbus", NULL};

static const hws_counter counters[] = {
    {"sys.bus_freq", HWS_GAUGE, "Hz", "Clocks",
     "The memory bus's clock. Its parts are each devfreq device's.", NULL, "sys.clocks"},
    {NULL},
};

static void add_device(hws_panel *panel, const char *path, void *arg)
{
    static const char *const files[] = {"cur_freq", "target_freq", NULL};
    const char *name = strrchr(path, '/') + 1;
    /* Some kernels only number the folders. */
    char given[96];
    if (hws_after(name, "devfreq") != NULL &&
        hws_read_text(panel->request->os, given, sizeof given, "%s/name", path) > 0)
        name = given;
    int fd = hws_mentions(name, not_clocks) ? -1 : hws_panel_open_best(panel, path, files);
    if (fd < 0)
        return;
    if (panel->width == 0)
        hws_panel_add(panel, "sys.bus_freq", NULL, 1, -1);
    uint32_t column = hws_panel_add(panel, "sys.bus_freq", name, 1, fd);
    uint32_t *memory = panel->self;
    if (*memory == 0 && hws_mentions(name, memory_buses))
        *memory = column;
}

static void open_bus(hws_panel *panel)
{
    hws_panel_visit(panel, "/sys/class/devfreq", "", add_device, NULL);
}

static void read_bus(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    for (uint32_t at = 1; at < panel->width; at++) {
        hws_channel *channel = &panel->channels[at];
        values[at] =
            hws_panel_believe(panel, HWS_DEVICE_HERTZ, hws_panel_read(panel, channel->fd), &channel->factor);
    }
    uint32_t memory = *(uint32_t *)panel->self;
    if (memory != 0)
        values[0] = values[memory];
    else
        hws_panel_note(
            panel, "The memory's clock is not measured: no device in devfreq is a memory controller", NULL);
}

const hws_sensor hws_bus_sensor = {
    .name = "bus",
    .counters = counters,
    .missing = "there is no bus in /sys/class/devfreq",
    .size = sizeof(uint32_t),
    .period_ns = 500 * HWS_MS,
    .tries_a_reading = true,
    .open = open_bus,
    .read = read_bus,
};
