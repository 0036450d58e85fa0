/* The frame.* counters, for any source that learns when frames were presented.
 *
 * Their stream has one row a frame, from the present before to this one, however long that took. Only an
 * ordinary window, which is drawn when something changes, has a still screen: a second or more without a
 * frame, which becomes rows with a count of 0. Each frame whose time is known is a record too. All times are
 * on CLOCK_BOOTTIME. */
#ifndef HWS_FRAMES_FRAMES_H
#define HWS_FRAMES_FRAMES_H

#include "core/source.h"

#define HWS_STILL_NS INT64_C(1000000000)

/* The `presets` of each source that offers frames. */
extern const hws_preset hws_frame_presets[];

/* Whether the query asks for any of them. Ask before probing. */
bool hws_frames_concern(const hws_query *query);
/* `why_not` is NULL when frames can be had. */
void hws_frames_offer(const hws_query *query, const hws_error *why_not, bool in_overview);
bool hws_frames_wanted(const hws_request *request);

/* One thread at a time may use it. It holds nothing to release. */
typedef struct hws_frames {
    hws_ring *ring;
    hws_record_ring *records;
    int32_t thread;   /* The source's to set before a present: who presented it, or 0. */
    bool is_window;   /* The source's to set, in a gap. Otherwise the program draws continuously. */
    int64_t start_ns; /* The earliest that the next row may start. Frames before it only serve as history. */
    int64_t covered_ns;   /* The end of the last row, or where watching began. 0 in a gap. */
    int64_t present_ns;   /* The last frame. 0 when the next one has no frame time. */
    int64_t recent_ns[3]; /* The last frame times, newest first. 0 where there is none. */
    bool still;           /* A still screen, or the wait for a program's first frame. */
    bool is_starting;     /* The second of those, which no frame rate should include. */
    int64_t pause_ns;     /* When the still screen began. */
    bool has_counted_pause;
} hws_frames;

/* Adds the stream, whose ring is sized for frames `shortest_ns` apart. */
hws_status hws_frames_open(hws_frames *frames, hws_output *output, int64_t shortest_ns, hws_error *error);
void hws_frames_start(hws_frames *frames, int64_t start_ns);
/* The program starts with the session, so its first frame counts, but the wait for it is no frame time. */
void hws_frames_await_first(hws_frames *frames);

/* A time that is not after the last one is ignored. */
void hws_frames_present(hws_frames *frames, int64_t present_ns);
/* Every frame up to this time has been told. Call it at each poll, so that a still screen shows. */
void hws_frames_complete(hws_frames *frames, int64_t until_ns);
/* The same, and nothing later will be told: a pause that is still open counts with its length so far.
 * `has_ended` says that the program or its surface is gone, which takes a moment that is no pause. */
void hws_frames_finish(hws_frames *frames, int64_t until_ns, bool has_ended);
/* Frames may have been missed since the last call. */
void hws_frames_gap(hws_frames *frames);

typedef struct hws_frame_counts {
    int64_t count;
    int64_t over_34ms;
    int64_t over_50ms;
} hws_frame_counts;

/* For a source that knows only how many frames an interval had. */
void hws_frames_count(hws_frames *frames, int64_t start_ns, int64_t end_ns, hws_frame_counts counts);

#endif
