#include "android/power/trace_packet.h"

#include <stdbool.h>
#include <stdio.h>

#include "hwscope/series.h"

/* The fields' numbers, by message. */
enum { TRACE_PACKET = 1 };
enum { PACKET_TIMESTAMP = 8, PACKET_BATTERY = 38, PACKET_RAILS = 40 };
enum { BATTERY_CURRENT = 3, BATTERY_VOLTAGE = 7 };
enum { RAILS_DESCRIPTOR = 1, RAILS_ENERGY = 2 };
enum { RAIL_INDEX = 1, RAIL_NAME = 2, ENERGY_TIME = 2, ENERGY_TOTAL = 3 };

enum { VARINT = 0, FIXED_64 = 1, BYTES = 2, FIXED_32 = 5 };

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
} message;

typedef struct {
    uint64_t id;
    int64_t number;  /* HWS_NOT_MEASURED unless it is a varint. */
    message content; /* Empty if it is one. */
} field;

static bool take_varint(message *m, uint64_t *out)
{
    *out = 0;
    for (int shift = 0; m->at < m->end && shift < 64; shift += 7) {
        *out |= (uint64_t)(*m->at & 0x7f) << shift;
        if (*m->at++ < 0x80)
            return true;
    }
    return false;
}

static bool take_field(message *m, field *out)
{
    uint64_t tag;
    if (!take_varint(m, &tag))
        return false;
    uint64_t type = tag & 7;
    uint64_t value = type == FIXED_64 ? 8 : 4;
    if (type != FIXED_64 && type != FIXED_32 &&
        ((type != VARINT && type != BYTES) || !take_varint(m, &value)))
        return false;
    uint64_t length = type == VARINT ? 0 : value;
    if (length > (uint64_t)(m->end - m->at))
        return false;
    *out = (field){tag >> 3, type == VARINT ? (int64_t)value : HWS_NOT_MEASURED, {m->at, m->at + length}};
    m->at += length;
    return true;
}

static field find(message m, uint64_t id)
{
    for (field f; take_field(&m, &f);)
        if (f.id == id)
            return f;
    return (field){id, HWS_NOT_MEASURED, {m.end, m.end}};
}

static void read_rails(message m, hws_power_packet *out)
{
    for (field f; take_field(&m, &f);) {
        int64_t index = find(f.content, RAIL_INDEX).number;
        if (f.id == RAILS_DESCRIPTOR && out->rail_count < HWS_MAX_RAILS) {
            hws_rail *rail = &out->rails[out->rail_count++];
            message name = find(f.content, RAIL_NAME).content;
            rail->index = index;
            snprintf(rail->name, sizeof rail->name, "%.*s", (int)(name.end - name.at), (const char *)name.at);
        } else if (f.id == RAILS_ENERGY && out->energy_count < HWS_MAX_RAILS) {
            out->energies[out->energy_count++] = (hws_rail_energy){index, find(f.content, ENERGY_TIME).number,
                                                                   find(f.content, ENERGY_TOTAL).number};
        }
    }
}

size_t hws_read_power_packet(const void *bytes, size_t size, hws_power_packet *out)
{
    message trace = {bytes, (const uint8_t *)bytes + size};
    field packet;
    if (!take_field(&trace, &packet))
        return 0;
    if (packet.id != TRACE_PACKET)
        packet.content.at = packet.content.end;
    message battery = find(packet.content, PACKET_BATTERY).content;
    *out = (hws_power_packet){find(packet.content, PACKET_TIMESTAMP).number,
                              find(battery, BATTERY_CURRENT).number, find(battery, BATTERY_VOLTAGE).number};
    read_rails(find(packet.content, PACKET_RAILS).content, out);
    return (size_t)(trace.at - (const uint8_t *)bytes);
}
