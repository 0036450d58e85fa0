/* Reads the packets of perfetto's source android.power. */
#ifndef HWS_ANDROID_POWER_TRACE_PACKET_H
#define HWS_ANDROID_POWER_TRACE_PACKET_H

#include "android/protobuf.h"

enum { HWS_MAX_RAILS = 32, HWS_RAIL_NAME_SIZE = 64 };

typedef struct hws_rail {
    int64_t index;
    char name[HWS_RAIL_NAME_SIZE];
} hws_rail;

typedef struct hws_rail_energy {
    int64_t index;
    int64_t time_ms;
    int64_t microjoules; /* Since boot. */
} hws_rail_energy;

/* A number that the packet lacks is HWS_NOT_MEASURED. */
typedef struct hws_power_packet {
    int64_t time_ns; /* On CLOCK_BOOTTIME. */
    int64_t current;
    int64_t voltage;
    hws_rail rails[HWS_MAX_RAILS];
    size_t rail_count;
    hws_rail_energy energies[HWS_MAX_RAILS];
    size_t energy_count;
} hws_power_packet;

void hws_read_power_packet(hws_proto packet, hws_power_packet *out);

#endif
