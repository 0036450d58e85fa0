/* What sources report about heat. Several can see one spell of throttling, which gets one pair of markers. */
#ifndef HWS_CORE_SAMPLING_THROTTLING_H
#define HWS_CORE_SAMPLING_THROTTLING_H

#include "core/output.h"

typedef enum hws_throttling_sign {
    HWS_CAP_LOWERED = 1,
    HWS_COOLING_ENGAGED = 2,
    HWS_THERMAL_STATUS_RAISED = 4,
    HWS_CLOCK_OVERRIDDEN = 8
} hws_throttling_sign;

/* Marks "throttling began" when the first sign shows, and "throttling ended" when the last has gone. */
void hws_report_throttling(hws_output *output, hws_throttling_sign sign, bool shows, int64_t time_ns);

void hws_state_start_temperature(hws_output *output, int64_t millidegrees);

#endif
