/* Which of an app's layers has its frames: a SurfaceView before a window, and the faster of two alike. A
 * SurfaceView that freezes keeps its place, or a spinner or a video beside it would hide the freeze. */
#ifndef HWS_ANDROID_FRAMES_STANDING_H
#define HWS_ANDROID_FRAMES_STANDING_H

#include "android/frames/surface_flinger.h"

/* Of the layer that is followed. Zero if there is none. */
typedef struct hws_standing {
    hws_layer_kind kind;
    double fps;
    double best_fps; /* 0 until it is seen being drawn. */
    bool has_rival;  /* One alike was being drawn beside it, the last time that it was drawn itself. */
} hws_standing;

/* Begins a round of challenges, with the layer's present rate. */
void hws_standing_update(hws_standing *standing, double fps);
/* False for a kind that would lose at any rate, which is then not worth asking about. */
bool hws_may_displace(const hws_standing *standing, hws_layer_kind kind);
/* If the other layer wins, the standing becomes its own. */
bool hws_displaces(hws_standing *standing, hws_layer_kind kind, double fps);

#endif
