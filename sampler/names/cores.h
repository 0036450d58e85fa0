/* The names of Arm-architecture cores. */
#ifndef HWS_NAMES_CORES_H
#define HWS_NAMES_CORES_H

#include <stdint.h>

/* "" when the core is unknown. */
const char *hws_core_name(uint32_t midr);

#endif
