#include "android/timestats.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "android/tools.h"

#define TIMESTATS "dumpsys", "SurfaceFlinger", "--timestats"

/* The frames of the likeliest kind of layer that had any. Totals that went back were cleared meanwhile. */
static bool frames_since(const hws_frame_counts *before, const hws_frame_counts *now, hws_frame_counts *out)
{
    *out = (hws_frame_counts){0};
    for (int kind = 0; kind < HWS_LAYER_KINDS && out->count == 0; kind++)
        *out = (hws_frame_counts){now[kind].count - before[kind].count,
                                  now[kind].over_34ms - before[kind].over_34ms,
                                  now[kind].over_50ms - before[kind].over_50ms};
    return out->count >= 0 && out->over_34ms >= 0 && out->over_50ms >= 0;
}

void hws_timestats_read(hws_timestats *stats, hws_frames *frames, bool *is_stuck)
{
    const hws_os *os = stats->os;
    if (!stats->is_on && !*is_stuck) {
        stats->is_on = true;
        stats->read_ns = 0;
        free(hws_ask_dumpsys(stats->output, os, HWS_ARGV(TIMESTATS, "-clear", "-enable"), is_stuck));
    }
    char *text = hws_ask_dumpsys(stats->output, os, HWS_ARGV(TIMESTATS, "-dump"), is_stuck);
    int64_t now_ns = os->now(os, CLOCK_BOOTTIME);
    hws_frame_counts tallies[HWS_LAYER_KINDS];
    bool understood = text != NULL && hws_parse_timestats(text, stats->package, tallies);
    free(text);
    hws_frame_counts since;
    if (understood && stats->read_ns != 0 && frames_since(stats->tallies, tallies, &since)) {
        /* Until a frame has been counted, none may mean that this build does not count them. */
        stats->has_had_frames |= since.count > 0;
        if (stats->has_had_frames) {
            hws_frames_count(frames, stats->read_ns, now_ns, since);
            hws_add_note(
                stats->output,
                "SurfaceFlinger gives only totals here: frame times are means over half a second, and "
                "jank cannot be counted",
                NULL);
        }
    }
    if (understood)
        memcpy(stats->tallies, tallies, sizeof tallies);
    stats->read_ns = understood ? now_ns : 0;
}

void hws_timestats_switch_off(hws_timestats *stats)
{
    if (stats->is_on && hws_run_tool(stats->os, HWS_ARGV(TIMESTATS, "-disable"), NULL) != 0)
        hws_add_note(stats->output, "SurfaceFlinger's timestats may still be on",
                     "`adb shell dumpsys SurfaceFlinger --timestats -disable`");
    stats->is_on = stats->has_had_frames = false;
}
