/* Parsers of what `dumpsys SurfaceFlinger` prints on Android 5 to 16. Vendors change it, so text that is not
 * understood gives nothing rather than a guess. */
#ifndef HWS_ANDROID_FRAMES_SURFACE_FLINGER_H
#define HWS_ANDROID_FRAMES_SURFACE_FLINGER_H

#include "frames/frames.h"

enum { HWS_LAYER_SIZE = 512, HWS_MAX_LAYERS = 8, HWS_MAX_PRESENTS = 256, HWS_MAX_COUNTED_LAYERS = 64 };

/* The likeliest to get a game's frames comes first. */
typedef enum hws_layer_kind {
    HWS_BLAST_LAYER,
    HWS_SURFACE_VIEW_LAYER,
    HWS_WINDOW_LAYER,
    HWS_OTHER_LAYER
} hws_layer_kind;

static inline bool hws_is_window(hws_layer_kind kind)
{
    return kind >= HWS_WINDOW_LAYER;
}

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
    size_t rows;
    bool has_unused_rows;
    bool names_a_layer; /* Its table is there, if only as the empty line that ends it. */
} hws_latency;

bool hws_parse_latency(const char *text, hws_latency *out);

static inline int64_t hws_newest_present(const hws_latency *latency)
{
    return latency->count > 0 ? latency->presents[latency->count - 1] : 0;
}

/* --timestats -dump: the running totals of each of the package's layers. */
typedef struct hws_layer_total {
    uint32_t id; /* A hash of its name. */
    hws_layer_kind kind;
    hws_frame_counts counts;
} hws_layer_total;

typedef struct hws_layer_totals {
    int64_t since; /* Changes when they are cleared. */
    hws_layer_total layers[HWS_MAX_COUNTED_LAYERS];
    size_t count;
} hws_layer_totals;

/* False if it is no such dump. */
bool hws_parse_timestats(const char *text, const char *package, hws_layer_totals *out);
/* The layer's place, or `count` if it has none. */
size_t hws_find_layer_total(const hws_layer_totals *totals, uint32_t id);

#endif
