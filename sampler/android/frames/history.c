#include "android/frames/history.h"

/* A frame can be on the screen this long before SurfaceFlinger knows when it was shown. */
#define PENDING_NS INT64_C(100000000)
#define FASTEST_REFRESH_NS INT64_C(4166666)
#define SLOWEST_REFRESH_NS INT64_C(16666667)

enum { OWN_DEPTH = 127, SHARED_DEPTH = 64, LEAST_DEPTH = 16, PENDING_FRAMES = 2 };

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

void hws_history_begin(hws_history *history, hws_layer_kind kind)
{
    hws_frames_gap(history->frames);
    history->frames->is_window = hws_is_window(kind);
    history->newest_ns = history->earliest_ns;
    history->asked_ns = history->taken = 0;
}

static void learn_depth(hws_history *history, const hws_latency *latency)
{
    history->refresh_ns = clamp(latency->refresh_ns, FASTEST_REFRESH_NS / 2, SLOWEST_REFRESH_NS);
    int64_t span_ns = latency->count > 0 ? hws_newest_present(latency) - latency->presents[0] : 0;
    int64_t depth = latency->rows >= OWN_DEPTH
                        ? OWN_DEPTH
                        : clamp(span_ns / history->refresh_ns + 1, LEAST_DEPTH, SHARED_DEPTH);
    history->depth = depth > history->depth ? depth : history->depth;
}

/* An answer that shares no frame with the last still follows on, if too little time has passed for any frame
 * to have dropped out of the display's history. */
static bool follows_on(const hws_history *history, const hws_latency *latency, int64_t answered_ns)
{
    int64_t refresh_ns = clamp(latency->refresh_ns, 0, history->refresh_ns);
    return (latency->count > 0 && latency->presents[0] <= history->newest_ns) ||
           (latency->rows < OWN_DEPTH &&
            answered_ns - history->asked_ns <= (history->depth - PENDING_FRAMES) * refresh_ns);
}

/* At the pace of the frames that followed. The first of those is lost too, as its time is not known. */
static int64_t count_missed(const hws_history *history, const hws_latency *latency)
{
    if (latency->count < 2)
        return (int64_t)latency->count;
    int64_t frame_ns = (hws_newest_present(latency) - latency->presents[0]) / (int64_t)(latency->count - 1);
    bool was_drawn = history->newest_ns > history->asked_ns - PENDING_NS;
    int64_t missed_ns = latency->presents[0] - (was_drawn ? history->newest_ns : history->asked_ns);
    return clamp((missed_ns + frame_ns / 2) / frame_ns, 1, INT32_MAX);
}

int64_t hws_history_take(hws_history *history, const hws_latency *latency, int64_t asked_ns,
                         int64_t answered_ns)
{
    int64_t lost = 0;
    if (history->asked_ns != 0 && !follows_on(history, latency, answered_ns)) {
        /* A history with room to spare has lost nothing: it is a new layer's, under the old name. */
        lost = latency->has_unused_rows ? 0 : count_missed(history, latency);
        hws_history_finish(history, INT64_MAX, true);
    }
    learn_depth(history, latency);
    for (size_t at = 0; at < latency->count; at++)
        if (latency->presents[at] > history->newest_ns) {
            history->newest_ns = latency->presents[at];
            history->taken++;
            hws_frames_present(history->frames, history->newest_ns + history->offset_ns);
        }
    history->asked_ns = asked_ns;
    if (!latency->has_unused_rows || latency->count > 0)
        hws_frames_complete(history->frames, asked_ns - PENDING_NS + history->offset_ns);
    return lost;
}

void hws_history_finish(hws_history *history, int64_t limit_ns, bool has_ended)
{
    /* The display's history shows a new layer's frames late, which is no pause. */
    bool lags = history->depth < OWN_DEPTH && history->taken < SHARED_DEPTH &&
                history->asked_ns - history->newest_ns < HWS_STILL_NS;
    if (history->asked_ns != 0 && !lags)
        hws_frames_finish(history->frames, clamp(history->asked_ns, 0, limit_ns) + history->offset_ns,
                          has_ended);
    hws_frames_gap(history->frames);
    history->asked_ns = 0;
}

int64_t hws_history_period(const hws_history *history, bool is_drawn)
{
    int64_t depth = history->depth != 0 ? history->depth : SHARED_DEPTH;
    int64_t longest_ns = depth * FASTEST_REFRESH_NS / 10 * 9;
    return is_drawn ? clamp(depth * history->refresh_ns / 2, 0, longest_ns) : longest_ns;
}
