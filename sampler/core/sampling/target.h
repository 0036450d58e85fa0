/* Where a sampler keeps its target's processes, which proc/target/set.h looks after. */
#ifndef HWS_CORE_SAMPLING_TARGET_H
#define HWS_CORE_SAMPLING_TARGET_H

#include "core/output.h"

/* It holds NULL while no source has joined. */
struct hws_target_set **hws_target_set_of(const hws_output *output);
void hws_set_target_found(hws_output *output);

#endif
