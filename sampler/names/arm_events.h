/* The names of Arm cores' PMU events. Each table is ended by a NULL name. */
#ifndef HWS_NAMES_ARM_EVENTS_H
#define HWS_NAMES_ARM_EVENTS_H

#include <stdint.h>

typedef struct hws_arm_event {
    const char *name;
    uint16_t code;
} hws_arm_event;

/* Defined by the architecture, though no core has them all. */
extern const hws_arm_event hws_arm_events[];
/* HiSilicon's own. On another core the same codes mean something else. */
extern const hws_arm_event hws_kunpeng_920_events[];

#endif
