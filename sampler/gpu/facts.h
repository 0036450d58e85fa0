/* What the GPU source tells of the device. */
#ifndef HWS_GPU_FACTS_H
#define HWS_GPU_FACTS_H

#include "core/source.h"

void hws_gpu_describe(const hws_context *context, hws_topic topic, const hws_target *target,
                      hws_facts *facts);

#endif
