#include "core/sampling/throttling.h"

#include <stdio.h>

#include "core/sampling/sampler.h"

void hws_report_throttling(hws_output *output, hws_throttling_sign sign, bool shows, int64_t time_ns)
{
    unsigned *signs = &output->sampler->throttled_by;
    unsigned before = shows ? __atomic_fetch_or(signs, sign, __ATOMIC_RELAXED)
                            : __atomic_fetch_and(signs, ~(unsigned)sign, __ATOMIC_RELAXED);
    if (before == (shows ? 0 : (unsigned)sign))
        hws_add_own_marker(output, shows ? HWS_MARKER_THROTTLING_BEGAN : HWS_MARKER_THROTTLING_ENDED, time_ns,
                           shows ? "throttling began" : "throttling ended");
}

void hws_state_start_temperature(hws_output *output, int64_t millidegrees)
{
    char text[32];
    snprintf(text, sizeof text, "%.1f", (double)millidegrees / 1000);
    hws_add_condition(output, "start_temperature_c", text);
}
