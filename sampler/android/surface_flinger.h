/* Parsers of what `dumpsys SurfaceFlinger` prints on Android 7 to 15. Vendors change it, so text that is not
 * understood gives nothing rather than a guess. */
#ifndef HWS_ANDROID_SURFACE_FLINGER_H
#define HWS_ANDROID_SURFACE_FLINGER_H

#include "frames/frames.h"

enum { HWS_LAYER_SIZE = 512, HWS_MAX_LAYERS = 6, HWS_MAX_PRESENTS = 256 };

/* The likeliest to get a game's frames comes first. */
typedef enum hws_layer_kind {
    HWS_BLAST_LAYER,
    HWS_SURFACE_VIEW_LAYER,
    HWS_WINDOW_LAYER,
    HWS_OTHER_LAYER,
    HWS_LAYER_KINDS
} hws_layer_kind;

typedef struct hws_layer {
    char name[HWS_LAYER_SIZE];
    hws_layer_kind kind;
} hws_layer;

/* --list: the package's layers that could get frames, likeliest first. Gives how many. */
size_t hws_parse_layers(const char *text, const char *package, hws_layer layers[HWS_MAX_LAYERS]);

/* --latency LAYER. Times are on CLOCK_MONOTONIC and ascend. */
typedef struct hws_latency {
    int64_t refresh_ns;
    int64_t presents[HWS_MAX_PRESENTS];
    size_t count;
} hws_latency;

bool hws_parse_latency(const char *text, hws_latency *out);

/* Hands over the frames after *newest_ns, which it advances, with a gap first if some may have been missed.
 * `offset_ns` takes them to CLOCK_BOOTTIME. Gives how many there were. */
size_t hws_feed_frames(const hws_latency *latency, int64_t *newest_ns, int64_t offset_ns, hws_frames *frames);

/* --timestats -dump: running totals over the package's layers of each kind. False if it is no such dump. */
bool hws_parse_timestats(const char *text, const char *package, hws_frame_counts tallies[HWS_LAYER_KINDS]);

#endif
