/* How much of the time some task waited for a CPU, for memory or for a disk, from /proc/pressure. */
#include "core/lines.h"
#include "system/sensor.h"

static const char *const files[] = {"cpu", "memory", "io"};

static const hws_counter counters[] = {
    {"sys.pressure_cpu", HWS_GAUGE, "%", "Pressure", "The share of time that some task waited for a CPU.",
     NULL, "sys.load"},
    {"sys.pressure_memory", HWS_GAUGE, "%", "Pressure", "The share of time that some task waited for memory.",
     NULL, "sys.load"},
    {"sys.pressure_io", HWS_GAUGE, "%", "Pressure", "The share of time that some task waited for a disk.",
     NULL, "sys.load"},
    {NULL},
};

/* The first line is "some avg10=... total=MICROSECONDS". */
static int64_t stalled_us(hws_panel *panel, int fd)
{
    char text[128];
    hws_panel_read_text(panel, fd, text, sizeof text);
    const char *total = hws_after_word(text, "total=");
    int64_t microseconds;
    return hws_take_number(&total, &microseconds) ? microseconds : HWS_NOT_MEASURED;
}

static void open_pressure(hws_panel *panel)
{
    for (size_t at = 0; at < HWS_LENGTH(files); at++) {
        int fd = hws_panel_open_file(panel, "/proc/pressure", files[at]);
        if (fd >= 0 && stalled_us(panel, fd) >= 0)
            hws_panel_add(panel, counters[at].name, NULL, HWS_PERCENT_SCALE, fd);
    }
}

static void read_pressure(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    for (uint32_t at = 0; at < panel->width; at++) {
        hws_channel *channel = &panel->channels[at];
        values[at] = hws_share(hws_growth(&channel->kept, stalled_us(panel, channel->fd)),
                               (interval->end_ns - interval->start_ns) / 1000);
    }
}

const hws_sensor hws_pressure_sensor = {
    .name = "pressure",
    .counters = counters,
    .missing = "the kernel does not track pressure",
    .remedy = "boot a kernel that has CONFIG_PSI with psi=1",
    .period_ns = 500 * HWS_MS,
    .shortest_ns = 30 * HWS_MS,
    .open = open_pressure,
    .read = read_pressure,
};
