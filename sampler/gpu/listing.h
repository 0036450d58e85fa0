/* What the GPU source offers: its gauges, each vendor's counters, and the formulas that check them. */
#ifndef HWS_GPU_LISTING_H
#define HWS_GPU_LISTING_H

#include "core/source.h"

extern const hws_preset hws_gpu_presets[];

void hws_gpu_list(const hws_query *query);

#endif
