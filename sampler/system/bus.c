/* The clocks of the memory controller and other buses, from devfreq. */
#include <string.h>

#include "system/sensor.h"

/* The GPU's source reads its own. Qualcomm's "bw" devices hold a bandwidth and not a clock. */
static const char *const not_buses[] = {"gpu", "mali", "g3d", "kgsl", "bw", NULL};
static const char *const memory_buses[] = {"dmc", "ddr", "dram", "mif", "dvfsrc", "emc", "memory", NULL};

static const hws_counter counters[] = {
    {"sys.bus_freq", HWS_GAUGE, "Hz", "Clocks",
     "The memory bus's clock. Its parts are each devfreq device's.", NULL, "sys.clocks"},
    {NULL},
};

static void add_device(hws_panel *panel, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    int fd = hws_mentions(name, not_buses) ? -1 : hws_panel_open_file(panel, path, "cur_freq");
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
    hws_panel_visit(panel, "/sys/class/devfreq", "", add_device);
}

static void read_bus(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    /* Exynos and Tensor kernels print kHz. No bus runs below 10 MHz, nor above 10 GHz. */
    for (uint32_t at = 1; at < panel->width; at++) {
        int64_t clock = hws_panel_read(panel, panel->channels[at].fd);
        values[at] = clock > 0 && clock < 10000000 ? clock * 1000 : clock;
    }
    uint32_t memory = *(uint32_t *)panel->self;
    values[0] = values[memory != 0 ? memory : 1];
}

const hws_sensor hws_bus_sensor = {
    .name = "bus",
    .counters = counters,
    .missing = "there is no bus in /sys/class/devfreq",
    .size = sizeof(uint32_t),
    .period_ns = 500 * HWS_MS,
    .open = open_bus,
    .read = read_bus,
};
