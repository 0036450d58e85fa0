/* The events that perf names on every machine. */
#ifndef HWS_CPU_GENERIC_EVENTS_H
#define HWS_CPU_GENERIC_EVENTS_H

#include <stdint.h>

typedef struct hws_generic_event {
    const char *name;
    uint32_t type;
    uint32_t config;
    uint16_t arm_code; /* What Linux's PMUv3 driver counts for it, or 0. */
    const char *description;
    const char *unit;
    const char *presets;
} hws_generic_event;

/* Ended by a NULL name. */
extern const hws_generic_event hws_generic_events[];

#endif
