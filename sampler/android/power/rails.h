/* A phone's power rails, as parts of sys.power and sys.energy. Unlike the battery's, they are valid while it
 * charges. */
#ifndef HWS_ANDROID_POWER_RAILS_H
#define HWS_ANDROID_POWER_RAILS_H

#include "android/power/trace_packet.h"
#include "core/source.h"

/* Start from {output, period_ns}. */
typedef struct hws_rails {
    hws_output *output;
    int64_t period_ns;
    hws_ring *ring;
    hws_rail_energy last[HWS_MAX_RAILS]; /* By column. */
    size_t count;
    int64_t read_ns;
} hws_rails;

void hws_rails_take(hws_rails *rails, const hws_power_packet *packet);

#endif
