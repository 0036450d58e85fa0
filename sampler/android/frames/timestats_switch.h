/* The switch of SurfaceFlinger's timestats, which is system-wide and outlasts hwscope.
 *
 * A file in the temporary folder is not empty while hwscope has them on, and the run that is to turn them off
 * holds its lock. So after a killed run the next one does it, and a run beside another takes over from it. */
#ifndef HWS_ANDROID_FRAMES_TIMESTATS_SWITCH_H
#define HWS_ANDROID_FRAMES_TIMESTATS_SWITCH_H

#include "core/source.h"

#define HWS_TIMESTATS "dumpsys", "SurfaceFlinger", "--timestats"

/* Start from {output, os}. */
typedef struct hws_timestats_switch {
    hws_output *output;
    const hws_os *os;
    bool is_on;
    bool is_owner;
    int fd;
} hws_timestats_switch;

/* Call it before each reading. Returns whether they have been on since the call before. */
bool hws_timestats_switch_on(hws_timestats_switch *use, bool *is_stuck);
void hws_timestats_switch_off(hws_timestats_switch *use);

/* Turns them off if a run left them on, and no other has taken over. */
void hws_timestats_tidy_up(hws_output *output, const hws_os *os);

#endif
