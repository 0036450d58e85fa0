/* The fallback for builds that list no layers or leave --latency empty: frame counts from SurfaceFlinger's
 * running totals. */
#ifndef HWS_ANDROID_FRAMES_TIMESTATS_H
#define HWS_ANDROID_FRAMES_TIMESTATS_H

#include "android/frames/standing.h"
#include "android/frames/timestats_switch.h"

/* Start from {{output, os}, package}. */
typedef struct hws_timestats {
    hws_timestats_switch use;
    const char *package;
    hws_standing standing; /* Its best rate is 0 until a frame has been counted. */
    uint32_t layer;
    int64_t read_ns; /* 0 when the last reading is not one to count from. */
    hws_layer_totals totals;
} hws_timestats;

/* Switches them on if need be, and writes a row of the frames since the last call. */
void hws_timestats_read(hws_timestats *stats, hws_frames *frames, bool *is_stuck);
void hws_timestats_end(hws_timestats *stats);

#endif
