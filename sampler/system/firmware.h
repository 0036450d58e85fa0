/* A Raspberry Pi's firmware slows its CPUs for heat or a weak supply, and cpufreq never learns of it. */
#ifndef HWS_SYSTEM_FIRMWARE_H
#define HWS_SYSTEM_FIRMWARE_H

#include "system/sensor.h"

/* Negative on any other machine. The descriptor is the panel's. */
int hws_firmware_open(hws_panel *panel);
/* 1 while it throttles, else 0 or HWS_NOT_MEASURED. */
int64_t hws_firmware_throttles(hws_panel *panel, int fd);

#endif
