/* Joins successive answers of `--latency` for one layer into its frames, and says how soon the next is due.
 *
 * Up to Android 15 a layer keeps its own last 127 present times. Android 16 keeps the display's last 64
 * frames, whichever layers they were for. Times are on CLOCK_MONOTONIC. */
#ifndef HWS_ANDROID_FRAMES_HISTORY_H
#define HWS_ANDROID_FRAMES_HISTORY_H

#include "android/frames/surface_flinger.h"

/* Start from {frames}. */
typedef struct hws_history {
    hws_frames *frames;
    int64_t offset_ns;   /* To CLOCK_BOOTTIME. */
    int64_t earliest_ns; /* Older presents are on the other side of a suspend. */
    int64_t newest_ns;   /* The last present taken. */
    int64_t asked_ns;    /* When the last answer was asked for. 0 if there is none to join on to. */
    int64_t refresh_ns;
    int64_t depth; /* How many of the display's frames an answer is known to reach back. */
    int64_t taken; /* Frames of this layer. */
} hws_history;

/* The next answer is another layer's. */
void hws_history_begin(hws_history *history, hws_layer_kind kind);
/* Hands over the new frames, and gives about how many were lost before them. */
int64_t hws_history_take(hws_history *history, const hws_latency *latency, int64_t asked_ns,
                         int64_t answered_ns);
/* No more answers will come for this layer. Frames are known up to the last, or to `limit_ns` if earlier. */
void hws_history_finish(hws_history *history, int64_t limit_ns, bool has_ended);

/* How long to wait so that no frame is lost, even if the display goes to 240 Hz meanwhile. */
int64_t hws_history_period(const hws_history *history, bool is_drawn);

#endif
