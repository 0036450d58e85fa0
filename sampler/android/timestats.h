/* The fallback for builds that leave --latency empty: frame counts from SurfaceFlinger's running totals. */
#ifndef HWS_ANDROID_TIMESTATS_H
#define HWS_ANDROID_TIMESTATS_H

#include "android/surface_flinger.h"

/* Start from {output, os, package}. */
typedef struct hws_timestats {
    hws_output *output;
    const hws_os *os;
    const char *package;
    bool is_on;
    bool has_had_frames;
    int64_t read_ns; /* 0 when the last reading is not one to count from. */
    hws_frame_counts tallies[HWS_LAYER_KINDS];
} hws_timestats;

/* Switches them on if need be, and writes a row of the frames since the last call. */
void hws_timestats_read(hws_timestats *stats, hws_frames *frames, bool *is_stuck);
/* The switch is system-wide and outlasts hwscope. */
void hws_timestats_switch_off(hws_timestats *stats);

#endif
