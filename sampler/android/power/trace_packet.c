#include "android/power/trace_packet.h"

/* The fields' numbers, by message. */
enum { PACKET_TIMESTAMP = 8, PACKET_BATTERY = 38, PACKET_RAILS = 40 };
enum { BATTERY_CURRENT = 3, BATTERY_VOLTAGE = 7 };
enum { RAILS_DESCRIPTOR = 1, RAILS_ENERGY = 2 };
enum { RAIL_INDEX = 1, RAIL_NAME = 2, ENERGY_TIME = 2, ENERGY_TOTAL = 3 };

static void read_rails(hws_proto rails, hws_power_packet *out)
{
    for (hws_proto_field field; hws_proto_take(&rails, &field);) {
        int64_t index = hws_proto_number(field.content, RAIL_INDEX);
        if (field.id == RAILS_DESCRIPTOR && out->rail_count < HWS_MAX_RAILS) {
            hws_rail *rail = &out->rails[out->rail_count++];
            rail->index = index;
            hws_proto_copy_text(hws_proto_part(field.content, RAIL_NAME), rail->name, sizeof rail->name);
        } else if (field.id == RAILS_ENERGY && out->energy_count < HWS_MAX_RAILS) {
            out->energies[out->energy_count++] =
                (hws_rail_energy){index, hws_proto_number(field.content, ENERGY_TIME),
                                  hws_proto_number(field.content, ENERGY_TOTAL)};
        }
    }
}

void hws_read_power_packet(hws_proto packet, hws_power_packet *out)
{
    hws_proto battery = hws_proto_part(packet, PACKET_BATTERY);
    *out = (hws_power_packet){hws_proto_number(packet, PACKET_TIMESTAMP),
                              hws_proto_number(battery, BATTERY_CURRENT),
                              hws_proto_number(battery, BATTERY_VOLTAGE)};
    read_rails(hws_proto_part(packet, PACKET_RAILS), out);
}
