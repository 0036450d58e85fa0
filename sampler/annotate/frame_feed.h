/* Turns a program's own frames, or else the presents of its main window, into frames. */
#ifndef HWS_ANNOTATE_FRAME_FEED_H
#define HWS_ANNOTATE_FRAME_FEED_H

#include "annotate/channel.h"
#include "frames/frames.h"

enum { HWS_MOST_WINDOWS = 32, HWS_PRESENTS_TO_ADOPT = 3 };

typedef struct hws_window {
    hws_surface surface;
    int64_t last_ns;
    bool is_beside; /* It has presented while the main one did. */
    int waiting;    /* Its presents that have yet to show whether it takes the main one's place. */
    int64_t times_ns[HWS_PRESENTS_TO_ADOPT];
    int32_t thread;
} hws_window;

/* Start from {os, output, is_wanted}. */
typedef struct hws_frame_feed {
    const hws_os *os;
    hws_output *output;
    bool is_wanted;
    hws_frames frames; /* Its ring is NULL until there is a frame. */
    int64_t since_ns;
    bool began_since; /* The program did, so its first frame will be seen. */
    bool has_begun;
    bool is_annotated;
    hws_window windows[HWS_MOST_WINDOWS];
    hws_window *main;
    int64_t shown_pid; /* Of the last present that became a frame. */
} hws_frame_feed;

/* For each program that is followed. */
void hws_frame_feed_begin(hws_frame_feed *self, int64_t since_ns, bool began_since);
/* A message of a frame or a present. */
void hws_frame_feed_take(hws_frame_feed *self, const hws_message *message);
/* Some may have been lost. */
void hws_frame_feed_gap(hws_frame_feed *self);
void hws_frame_feed_end(hws_frame_feed *self, int64_t until_ns, bool has_ended);
/* Adds the series without any frame. */
void hws_frame_feed_open(hws_frame_feed *self);

#endif
