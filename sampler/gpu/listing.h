/* What the GPU source tells of itself: its counters, and the device's facts. */
#ifndef HWS_GPU_LISTING_H
#define HWS_GPU_LISTING_H

#include "core/source.h"

void hws_gpu_list(const hws_query *query);
void hws_gpu_describe(const hws_context *context, hws_topic topic, const hws_target *target,
                      hws_facts *facts);

#endif
