/* How a value changes with the length of its window, in a steady scene. This is what makes "faults * 2" a
 * count, "faults / frames" a level, and "faults + faults / seconds" a mistake. */
#ifndef HWS_CORE_SERIES_GROWTH_H
#define HWS_CORE_SERIES_GROWTH_H

#include "core/series/formula.h"
#include "hwscope/catalog.h"

typedef struct hws_growth {
    int power;      /* It goes as the length to this power: 1 for a count, 0 for a level or a ratio. */
    bool is_number; /* Made of numbers alone, so that it may be added to anything. */
    bool is_zero;
    bool is_uneven; /* Only roughly so, as with "faults + 1". */
    bool is_mixed;  /* It adds or compares things of different powers, and so means nothing. */
} hws_growth;

hws_growth hws_growth_of_stored(hws_kind kind, uint32_t traits);
hws_growth hws_growth_of_formula(const hws_formula *formula, const hws_growth *inputs);

/* HWS_GROWS and HWS_NO_RATE, as far as they hold for a formula. */
uint32_t hws_growth_traits(hws_growth growth);

/* Refuses a formula that is mixed. */
hws_status hws_growth_check(hws_growth growth, const char *name, hws_error *error);

#endif
