#include "android/power/rails.h"

#include <stdio.h>

#include "core/catalog/names.h"
#include "core/part.h"
#include "core/plausible.h"

static void add_stream(hws_rails *rails, const hws_power_packet *packet)
{
    char parts[HWS_MAX_RAILS][HWS_RAIL_NAME_SIZE];
    hws_column columns[2 * HWS_MAX_RAILS];
    for (const hws_rail *rail = packet->rails; rail < packet->rails + packet->rail_count; rail++) {
        size_t at = rails->count;
        bool is_new = hws_make_part(parts[at], sizeof parts[at], rail->name) > 0;
        for (size_t other = 0; other < at; other++)
            is_new &= !hws_names_equal(parts[other], parts[at]);
        if (!is_new)
            snprintf(parts[at], sizeof parts[at], "rail%zu", at);
        columns[2 * at] = (hws_column){"sys.power", parts[at], 1e-6};
        columns[2 * at + 1] = (hws_column){"sys.energy", parts[at], 1e-6};
        rails->last[rails->count++] = (hws_rail_energy){rail->index, HWS_NOT_MEASURED, HWS_NOT_MEASURED};
    }
    hws_stream_plan plan = {columns, 2 * (uint32_t)rails->count, rails->period_ns};
    hws_error why;
    if (hws_add_stream(rails->output, &plan, &rails->ring, &why) != HWS_OK)
        hws_add_note(rails->output, why.cause, why.remedy);
}

static hws_rail_energy energy_of(const hws_power_packet *packet, int64_t index)
{
    for (size_t at = 0; at < packet->energy_count; at++)
        if (packet->energies[at].index == index)
            return packet->energies[at];
    return (hws_rail_energy){index, HWS_NOT_MEASURED, HWS_NOT_MEASURED};
}

/* A meter can answer twice with one reading, and the next row then covers both intervals. */
static bool has_news(const hws_rails *rails, const hws_power_packet *packet)
{
    for (size_t at = 0; at < rails->count; at++)
        if (energy_of(packet, rails->last[at].index).time_ms > rails->last[at].time_ms)
            return true;
    return false;
}

void hws_rails_take(hws_rails *rails, const hws_power_packet *packet)
{
    if (rails->count == 0 && packet->rail_count > 0)
        add_stream(rails, packet);
    if (rails->ring == NULL || packet->time_ns <= rails->read_ns || !has_news(rails, packet))
        return;
    int64_t *row = rails->read_ns != 0 ? hws_row_begin(rails->ring) : NULL;
    for (size_t at = 0; at < rails->count; at++) {
        hws_rail_energy now = energy_of(packet, rails->last[at].index);
        int64_t ms = hws_growth(&rails->last[at].time_ms, now.time_ms);
        int64_t microjoules = hws_growth(&rails->last[at].microjoules, now.microjoules);
        int64_t microwatts = ms > 0 && microjoules >= 0 && microjoules < INT64_MAX / 1000
                                 ? microjoules * 1000 / ms
                                 : HWS_NOT_MEASURED;
        bool is_true = hws_is_plausible(HWS_RAIL_MICROWATTS, microwatts);
        if (row != NULL) {
            row[2 * at] = is_true ? microwatts : HWS_NOT_MEASURED;
            row[2 * at + 1] = is_true ? microjoules : HWS_NOT_MEASURED;
        }
    }
    if (row != NULL)
        hws_row_commit(rails->ring, rails->read_ns, packet->time_ns);
    rails->read_ns = packet->time_ns;
}
