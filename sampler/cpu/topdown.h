/* Top-down level 1: what became of each slot in which a core could have issued an operation. */
#ifndef HWS_CPU_TOPDOWN_H
#define HWS_CPU_TOPDOWN_H

#include "cpu/cores.h"

typedef enum hws_topdown_part {
    HWS_FRONTEND_BOUND,
    HWS_BACKEND_BOUND,
    HWS_RETIRING,
    HWS_BAD_SPECULATION,
    HWS_TOPDOWN_PARTS
} hws_topdown_part;

/* Slots in a cycle, or 0 when unknown. */
unsigned hws_issue_width(const hws_cores *cores, unsigned pmu);

/* Writes the part's formula, in percent. False if it is the generic one, which is only approximate. */
bool hws_topdown_formula(const hws_cores *cores, hws_topdown_part part, char *formula, size_t size);

#endif
