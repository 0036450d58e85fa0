/* An Adreno's countables, under Mesa's names, and the few figures that are made from them. */
#ifndef HWS_GPU_ADRENO_CATALOG_H
#define HWS_GPU_ADRENO_CATALOG_H

#include "core/source.h"
#include "gpu/adreno/chips.h"

/* A countable's id is its kgsl group times this, plus its number. */
enum { HWS_ADRENO_GROUP_STEP = 256 };

/* `max_hz` is 0 where the top clock is not known. */
void hws_adreno_offer(const hws_query *query, const hws_adreno_chip *chip, int64_t max_hz,
                      const hws_error *why_not);
bool hws_adreno_find_countable(const hws_adreno_chip *chip, const char *name, uint32_t *id);
/* The full name of the countable for the cycles in which it had work. */
const char *hws_adreno_busy_counter(const hws_adreno_chip *chip);

#endif
