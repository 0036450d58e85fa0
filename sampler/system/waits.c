/* The CPUs' time that went to waiting for a disk, or to a hypervisor's other guests, from /proc/stat. */
#include "core/lines.h"
#include "proc/text.h"
#include "system/sensor.h"

/* In the first line. Guests' time follows, but is part of user time already. */
enum { IO_WAIT_FIELD = 4, STEAL_FIELD = 7, FIELDS };
enum { IO_WAIT, STEAL };

static const hws_counter counters[] = {
    [IO_WAIT] = {"sys.iowait", HWS_GAUGE, "%", "CPU load",
                 "The share of the CPUs' time that they were idle while a task waited for a disk.", NULL,
                 "sys.io"},
    [STEAL] = {"sys.steal", HWS_GAUGE, "%", "CPU load",
               "The share of the CPUs' time that a hypervisor gave to others while they had work.", NULL,
               "sys.load"},
    {NULL},
};

static void open_waits(hws_panel *panel)
{
    int fd = hws_panel_open_file(panel, "/proc", "stat");
    for (int at = IO_WAIT; fd >= 0 && at <= STEAL; at++)
        hws_panel_add(panel, counters[at].name, NULL, HWS_PERCENT_SCALE, fd);
    *(int64_t *)panel->self = HWS_NOT_MEASURED;
}

static void read_waits(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    char text[256];
    hws_panel_read_text(panel, panel->channels[IO_WAIT].fd, text, sizeof text);
    const char *rest = hws_after(text, "cpu ");
    int64_t ticks[FIELDS];
    int64_t all = 0;
    for (int field = 0; field < FIELDS; field++) {
        if (!hws_take_number(&rest, &ticks[field]) || ticks[field] > INT64_MAX / FIELDS)
            ticks[field] = HWS_NOT_MEASURED;
        all += ticks[field] > 0 ? ticks[field] : 0;
    }
    int64_t passed = hws_growth(panel->self, all);
    for (int at = IO_WAIT; at <= STEAL; at++) {
        hws_channel *channel = &panel->channels[at];
        int64_t total = ticks[at == IO_WAIT ? IO_WAIT_FIELD : STEAL_FIELD];
        int64_t part = hws_growth(&channel->kept, total);
        channel->answers |= total >= 0;
        values[at] = part <= passed ? hws_share(part, passed) : HWS_NOT_MEASURED;
    }
}

const hws_sensor hws_waits_sensor = {
    .counters = counters,
    .missing = "there is no /proc/stat",
    .size = sizeof(int64_t),
    .shortest_ns = 3 * HWS_TICK_NS,
    .tries_a_reading = true,
    .open = open_waits,
    .read = read_waits,
};
