/* Power and energy, from the batteries and from hwmon's meters. Meters' rails may overlap, so they are never
 * added up: the whole is the batteries', or without any that of the one meter that measures the machine. */
#include <string.h>

#include "system/battery.h"
#include "system/hwmon.h"

enum { MAX_RAILS = 256 };

#define GROUP "Power"

static const char *const whole_machine[] = {"total",  "vdd_in", "5v_in",    "vin",         "input", "board",
                                            "module", "system", "platform", "power_meter", NULL};
/* In a chip's name or a rail's label. */
static const char *const one_component[] = {
    "cpu", "gpu", "npu",    "core",    "cluster", "big",  "little", "soc", "ddr",  "dram", "mem", "io ",
    "usb", "fan", "radeon", "nouveau", "i915",    "nvme", "sfp",    "mlx", "ucsi", "ppt",  NULL};

static const hws_counter counters[] = {
    {"sys.power", HWS_GAUGE, "W", GROUP,
     "What the machine draws from its batteries; not measured on a charger. With no battery, its hwmon "
     "meter. "
     "Its parts are each meter.",
     NULL, "overview sys.battery"},
    {"sys.energy", HWS_COUNT, "J", GROUP, "The energy used, from the same meters as sys.power.", NULL,
     "sys.battery"},
    {"sys.battery_voltage", HWS_GAUGE, "V", GROUP, "The battery's voltage.", NULL, "sys.battery"},
    {"sys.battery_current", HWS_GAUGE, "A", GROUP, "The battery's current. Its sign is the vendor's choice.",
     NULL, "sys.battery"},
    {"sys.battery_temp", HWS_GAUGE, "°C", "Heat", "The battery's temperature.", NULL, "sys.battery"},
    {"sys.battery_level", HWS_GAUGE, "%", GROUP, "The battery's charge.", NULL, "sys.battery"},
    {NULL},
};

typedef enum { COMPONENT, UNNAMED, MACHINE } rail_extent;

/* A rail has two columns: its power in µW, which holds its file, then its energy in µJ. */
typedef struct {
    uint32_t column;
    enum { MICROWATTS, MICROJOULES, MILLIAMPS } file_holds;
    int millivolts; /* The other file, with MILLIAMPS. */
    rail_extent extent;
} rail;

typedef struct {
    hws_supplies supplies;
    rail rails[MAX_RAILS];
    unsigned rail_count;
    const rail *main_rail; /* NULL if none may stand for the machine. */
    uint32_t whole;
} power;

static uint32_t add_columns(hws_panel *panel, const char *part, int fd)
{
    uint32_t column = hws_panel_add(panel, "sys.power", part, 1e-6, fd);
    hws_panel_add(panel, "sys.energy", part, 1e-6, -1);
    return column;
}

static void add_rail(hws_panel *panel, const hws_hwmon_channel *found)
{
    power *p = panel->self;
    hws_hwmon_channel channel = *found;
    rail r = {.file_holds = *channel.type == 'e'   ? MICROJOULES
                            : *channel.type == 'p' ? MICROWATTS
                                                   : MILLIAMPS};
    /* The ABI does not pair a current with a voltage. This chip, which Jetsons have, gives no power. */
    if (p->rail_count == MAX_RAILS || (r.file_holds == MILLIAMPS && strcmp(channel.chip, "ina3221") != 0))
        return;
    int fd = hws_hwmon_open(panel, &channel);
    if (r.file_holds == MILLIAMPS) {
        char label[HWS_PART_SIZE];
        if (hws_read_text(panel->request->os, label, sizeof label, "%s/in%u_label", channel.folder,
                          channel.number) > 0)
            memcpy(channel.label, label, sizeof label);
        channel.type = "in";
        /* Its fourth current is the sum of the others. */
        r.millivolts = channel.number <= 3 ? hws_hwmon_open(panel, &channel) : -1;
    }
    if (fd < 0 || r.millivolts < 0)
        return;
    bool is_component =
        hws_mentions(channel.chip, one_component) || hws_mentions(channel.label, one_component);
    r.extent = is_component ? COMPONENT : hws_mentions(channel.label, whole_machine) ? MACHINE : UNNAMED;
    r.column = add_columns(panel, channel.label, fd);
    /* A meter that is not wired reads nothing. */
    bool is_wired = hws_panel_read(panel, fd) > 0 || r.file_holds == MICROJOULES;
    rail *added = &p->rails[p->rail_count++];
    *added = r;
    if (is_wired && r.extent > (p->main_rail != NULL ? p->main_rail->extent : COMPONENT))
        p->main_rail = added;
}

static void open_power(hws_panel *panel)
{
    power *p = panel->self;
    hws_supplies_open(&p->supplies, panel);
    hws_hwmon_visit(panel, (const char *const[]){"energy", "power", "curr", NULL}, add_rail);
    p->supplies.has_draw &= !p->supplies.seems_empty || p->main_rail == NULL;
    if (p->supplies.has_draw || p->rail_count > 0)
        p->whole = add_columns(panel, NULL, -1);
}

static int64_t scaled(int64_t value, double factor)
{
    double product = (double)value * factor + 0.5;
    return value >= 0 && product >= 0 && product < 1e18 ? (int64_t)product : HWS_NOT_MEASURED;
}

/* For a reading that is sound, but gives no power just now. */
static void set_answering(hws_panel *panel, uint32_t column)
{
    panel->channels[column].answers = panel->channels[column + 1].answers = true;
}

static void read_rail(hws_panel *panel, const rail *r, double seconds, int64_t pair[2])
{
    hws_channel *channel = &panel->channels[r->column];
    int64_t reading = hws_panel_read(panel, channel->fd);
    if (r->file_holds == MICROJOULES) {
        if (reading >= 0)
            set_answering(panel, r->column);
        int64_t microjoules = hws_growth(&channel->kept, reading);
        pair[0] = seconds > 0 ? hws_plausible(HWS_RAIL_MICROWATTS, scaled(microjoules, 1 / seconds), NULL)
                              : HWS_NOT_MEASURED;
        pair[1] = pair[0] != HWS_NOT_MEASURED ? microjoules : HWS_NOT_MEASURED;
        return;
    }
    if (r->file_holds == MILLIAMPS) {
        int64_t millivolts = hws_panel_read(panel, r->millivolts);
        reading = millivolts >= 0 ? scaled(reading, (double)millivolts) : HWS_NOT_MEASURED;
    }
    /* Only a rail that feeds the machine is sure to be large, and so shows its unit. */
    hws_quantity quantity = r == ((power *)panel->self)->main_rail && r->extent == MACHINE
                                ? HWS_DRAWN_MICROWATTS
                                : HWS_RAIL_MICROWATTS;
    pair[0] = hws_panel_believe(panel, quantity, reading, &channel->factor);
    pair[1] = scaled(pair[0], seconds);
}

static void read_power(hws_panel *panel, const hws_interval *interval, int64_t *values)
{
    power *p = panel->self;
    double seconds = (double)(interval->end_ns - interval->start_ns) / 1e9;
    for (const rail *r = p->rails; r < p->rails + p->rail_count; r++)
        read_rail(panel, r, seconds, &values[r->column]);
    int64_t microwatts = hws_supplies_read(&p->supplies, panel, values);
    if (p->supplies.has_draw) {
        values[p->whole] = microwatts;
        values[p->whole + 1] = scaled(microwatts, seconds);
        if (p->supplies.feed == HWS_PLUGGED_IN) {
            set_answering(panel, p->whole);
            hws_panel_note(panel, "Power is not measured while a charger is connected",
                           "unplug it; adb also works over Wi-Fi");
        }
    } else if (p->main_rail != NULL) {
        /* A count of energy may stand still between the meter's updates. */
        if (p->main_rail->file_holds == MICROJOULES ||
            hws_is_plausible(HWS_DRAWN_MICROWATTS, values[p->main_rail->column]))
            memcpy(&values[p->whole], &values[p->main_rail->column], 2 * sizeof *values);
    } else if (p->rail_count > 0) {
        hws_panel_note(panel, "The machine's power is not measured: each meter measures one component", NULL);
    }
}

static void state_supply(hws_panel *panel)
{
    const power *p = panel->self;
    if (p->supplies.battery_count > 0 && p->supplies.feed != HWS_FEED_UNKNOWN)
        hws_add_condition(panel->output, "charging", p->supplies.feed == HWS_PLUGGED_IN ? "yes" : "no");
    if (p->supplies.has_draw)
        hws_add_condition(panel->output, "power_meter", "battery");
    else if (p->main_rail != NULL)
        hws_add_condition(panel->output, "power_meter", panel->channels[p->main_rail->column].part);
}

const hws_sensor hws_power_sensor = {
    .name = "power",
    .counters = counters,
    .missing = "no battery or hwmon meter gives it",
    .size = sizeof(power),
    .period_ns = 500 * HWS_MS,
    .tries_a_reading = true,
    .open = open_power,
    .read = read_power,
    .state_conditions = state_supply,
};
