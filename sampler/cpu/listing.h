/* The CPU source's part of the catalog: events, the formulas over them, and presets. */
#ifndef HWS_CPU_LISTING_H
#define HWS_CPU_LISTING_H

#include "core/source.h"

extern const hws_preset hws_cpu_presets[];

void hws_cpu_list(const hws_query *query);
void hws_cpu_describe(const hws_context *context, hws_topic topic, const hws_target *target,
                      hws_facts *facts);

#endif
