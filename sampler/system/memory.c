/* The machine's memory, from /proc/meminfo. */
#include "proc/text.h"
#include "system/sensor.h"

enum { USED, AVAILABLE };

static const hws_counter counters[] = {
    [USED] = {"sys.mem_used", HWS_GAUGE, "bytes", "Memory", "Memory that cannot be freed for other use.",
              NULL, "overview sys.load", .traits = HWS_PEAK_MATTERS},
    [AVAILABLE] = {"sys.mem_available", HWS_GAUGE, "bytes", "Memory",
                   "Memory that programs could still take without swapping.", NULL, "sys.load"},
    {NULL},
};

static void open_memory(hws_panel *panel)
{
    int fd = hws_panel_open_file(panel, "/proc", "meminfo");
    for (int at = USED; fd >= 0 && at <= AVAILABLE; at++)
        hws_panel_add(panel, counters[at].name, NULL, 1, fd);
}

static void read_memory(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    char text[256];
    hws_panel_read_text(panel, panel->channels[USED].fd, text, sizeof text);
    int64_t total = hws_parse_kilobytes(text, "MemTotal");
    int64_t available = hws_parse_kilobytes(text, "MemAvailable");
    if (available < 0) {
        /* Kernels before 3.14. */
        int64_t unused = hws_parse_kilobytes(text, "MemFree");
        int64_t cached = hws_parse_kilobytes(text, "Cached");
        available = unused >= 0 && cached >= 0 ? unused + cached : HWS_NOT_MEASURED;
    }
    if (available >= 0 && total > 0 && total >= available) {
        values[AVAILABLE] = available;
        values[USED] = total - available;
    }
}

const hws_sensor hws_memory_sensor = {
    .counters = counters,
    .missing = "there is no /proc/meminfo",
    .tries_a_reading = true,
    .open = open_memory,
    .read = read_memory,
};
