/* The catalog's entries for frames. */
#include <stdlib.h>

#include "core/catalog/catalog.h"
#include "core/lines.h"
#include "frames/frames.h"

#define PACING "overview frame.pacing"
#define COSTS "frame.costs"

const hws_preset hws_frame_presets[] = {
    {"frame.pacing", "Frame rate, frame times, jank and stutter."},
    {COSTS, "GPU cycles, memory traffic, CPU time and energy per frame."},
    {NULL},
};

static const struct {
    hws_counter counter;
    const char *needs; /* Another source's counter that the formula uses. */
} entries[] = {
    {{"frame.fps", HWS_DERIVED, "fps", "Frames",
      "Frames presented per second, from the first one on. A still screen is 0.", "frame.paced / seconds",
      PACING " " COSTS}},
    {{"frame.time", HWS_DERIVED, "ms", "Frames", "The time from one presented frame to the next.",
      "1000 * seconds / frame.timed", PACING}},
    {{"frame.count", HWS_COUNT, "", "Frames", "Frames presented.", NULL, PACING}},
    {{"frame.jank", HWS_COUNT, "", "Frames",
      "Frames that took over 83.3 ms and over twice the mean of the three before.", NULL, PACING}},
    {{"frame.big_jank", HWS_COUNT, "", "Frames", "Jank frames that took over 125 ms.", NULL, PACING}},
    {{"frame.stutter", HWS_DERIVED, "%", "Frames", "The share of time spent in jank frames.",
      "frame.jank_time / seconds / 10000000", PACING}},
    {{"frame.slow", HWS_DERIVED, "%", "Frames",
      "The share of frames over 50 ms. Google Play calls a session slow above 25%.",
      "100 * frame.over_50ms / frame.count", "frame.pacing"}},
    {{"frame.over_50ms", HWS_COUNT, "", "Frames", "Frames that took over 50 ms, in whole ms."}},
    {{"frame.over_34ms", HWS_COUNT, "", "Frames", "Frames that took over 34 ms, in whole ms."}},
    {{"frame.jank_time", HWS_COUNT, "ns", "Frames", "Time spent in jank frames."}},
    {{"frame.timed", HWS_COUNT, "", "Frames",
      "Frames that have a frame time. Not measured on a still screen."}},
    {{"frame.paced", HWS_COUNT, "", "Frames",
      "Frames after a program's first. Not measured while it starts."}},
    {{"frame.pauses", HWS_COUNT, "", "Frames",
      "Still screens: the times that an ordinary window went a second or more without a frame."}},
    {{"frame.still_time", HWS_GAUGE, "ms", "Frames", "How long an ordinary window's screen has been still."}},
    {{"frame.gpu_cycles", HWS_DERIVED, "cycles", "Per frame",
      "Active GPU cycles per frame. The budget is the GPU's top clock over the target frame rate.",
      "gpu.cycles / frame.count", COSTS},
     "gpu.cycles"},
    {{"frame.gpu_bytes", HWS_DERIVED, "bytes", "Per frame", "Bytes that the GPU read and wrote per frame.",
      "gpu.bandwidth * seconds / frame.count", COSTS},
     "gpu.bandwidth"},
    {{"frame.cpu_time", HWS_DERIVED, "ms", "Per frame",
      "The target's CPU time per frame, over all its threads.", "app.cpu_time / frame.count / 1000000",
      COSTS},
     "app.cpu_time"},
    {{"frame.gpu_time", HWS_DERIVED, "ms", "Per frame",
      "The time that the GPU worked for the app, per frame.", "app.gpu_time / frame.count / 1000000", COSTS},
     "app.gpu_time"},
    {{"frame.energy", HWS_DERIVED, "J", "Per frame", "The device's energy per frame.",
      "sys.energy / frame.count", COSTS},
     "sys.energy"},
};

bool hws_frames_concern(const hws_query *query)
{
    for (size_t at = 0; at < HWS_LENGTH(entries); at++)
        if (hws_query_wants(query, entries[at].counter.name, entries[at].counter.presets))
            return true;
    return false;
}

void hws_frames_offer(const hws_query *query, const hws_error *why_not, bool in_overview)
{
    for (size_t at = 0; at < HWS_LENGTH(entries); at++) {
        hws_counter counter = entries[at].counter;
        if (!in_overview && counter.presets != NULL && hws_after(counter.presets, "overview ") != NULL)
            counter.presets = hws_after(counter.presets, "overview ");
        if (!hws_query_wants(query, counter.name, counter.presets))
            continue;
        hws_kept_counter input = {0};
        /* A command can always report its own frames, so there a missing input is the better reason. */
        if (entries[at].needs != NULL && (why_not == NULL || query->target->kind == HWS_TARGET_COMMAND) &&
            hws_look_up(query->context, query->target, entries[at].needs, &input, NULL) != HWS_OK)
            input.counter =
                (hws_counter){.status = HWS_ERR_UNSUPPORTED, .reason = "this device lacks its input"};
        if (why_not != NULL && input.counter.status == HWS_OK)
            input.counter =
                (hws_counter){.status = why_not->status, .reason = why_not->cause, .remedy = why_not->remedy};
        counter.status = input.counter.status;
        counter.reason = input.counter.reason;
        counter.remedy = input.counter.remedy;
        query->visit(query->arg, &counter);
        free(input.strings);
    }
}
