#include "frames/frames.h"

#include <string.h>

#define JANK_NS INT64_C(83300000)
#define BIG_JANK_NS INT64_C(125000000)

enum { COUNT, TIMED, JANK, BIG_JANK, JANK_TIME, OVER_34MS, OVER_50MS, WIDTH };

static const hws_column columns[WIDTH] = {
    [COUNT] = {"frame.count"},         [TIMED] = {"frame.timed"},         [JANK] = {"frame.jank"},
    [BIG_JANK] = {"frame.big_jank"},   [JANK_TIME] = {"frame.jank_time"}, [OVER_34MS] = {"frame.over_34ms"},
    [OVER_50MS] = {"frame.over_50ms"},
};

bool hws_frames_wanted(const hws_request *request)
{
    for (size_t at = 0; at < WIDTH; at++)
        if (hws_request_has(request, columns[at].counter))
            return true;
    return false;
}

hws_status hws_frames_open(hws_frames *frames, hws_output *output, int64_t shortest_ns, hws_error *error)
{
    *frames = (hws_frames){0};
    hws_stream_plan plan = {.columns = columns, .width = WIDTH, .period_ns = shortest_ns};
    return hws_add_stream(output, &plan, &frames->ring, error);
}

void hws_frames_start(hws_frames *frames, int64_t start_ns)
{
    frames->start_ns = start_ns;
}

static void write_row(hws_frames *frames, int64_t start_ns, int64_t end_ns, const int64_t values[WIDTH])
{
    int64_t *row = end_ns > start_ns && start_ns >= frames->start_ns ? hws_row_begin(frames->ring) : NULL;
    if (row != NULL) {
        memcpy(row, values, WIDTH * sizeof *row);
        hws_row_commit(frames->ring, start_ns, end_ns);
        frames->start_ns = end_ns;
    }
}

static void forget_history(hws_frames *frames)
{
    frames->present_ns = 0;
    memset(frames->recent_ns, 0, sizeof frames->recent_ns);
}

static void write_still(hws_frames *frames, int64_t until_ns, int64_t count)
{
    int64_t start_ns = frames->covered_ns > frames->start_ns ? frames->covered_ns : frames->start_ns;
    write_row(frames, start_ns, until_ns, (int64_t[WIDTH]){[COUNT] = count, [TIMED] = HWS_NOT_MEASURED});
    frames->covered_ns = until_ns;
    forget_history(frames);
}

/* PerfDog's rule: above twice the mean of the three frames before, and longer than two frames of a film. */
static void write_frame(hws_frames *frames, int64_t present_ns)
{
    int64_t *recent = frames->recent_ns;
    int64_t time_ns = present_ns - frames->present_ns;
    bool jank = recent[2] != 0 && 3 * time_ns > 2 * (recent[0] + recent[1] + recent[2]) && time_ns > JANK_NS;
    write_row(frames, frames->present_ns, present_ns,
              (int64_t[WIDTH]){[COUNT] = 1,
                               [TIMED] = 1,
                               [JANK] = jank,
                               [BIG_JANK] = jank && time_ns > BIG_JANK_NS,
                               [JANK_TIME] = jank ? time_ns : 0,
                               [OVER_34MS] = time_ns / 1000000 > 34,
                               [OVER_50MS] = time_ns / 1000000 > 50});
    memmove(recent + 1, recent, 2 * sizeof *recent);
    recent[0] = time_ns;
}

void hws_frames_present(hws_frames *frames, int64_t present_ns)
{
    if (present_ns <= frames->covered_ns)
        return;
    if (frames->covered_ns != 0 && (frames->still || present_ns - frames->covered_ns >= HWS_STILL_NS))
        write_still(frames, present_ns, 1);
    else if (frames->present_ns != 0)
        write_frame(frames, present_ns);
    frames->covered_ns = frames->present_ns = present_ns;
    frames->still = false;
}

void hws_frames_complete(hws_frames *frames, int64_t until_ns)
{
    if (frames->covered_ns == 0)
        frames->covered_ns = until_ns;
    frames->still |= until_ns - frames->covered_ns >= HWS_STILL_NS;
    if (frames->still && until_ns > frames->covered_ns)
        write_still(frames, until_ns, 0);
}

void hws_frames_gap(hws_frames *frames)
{
    frames->covered_ns = 0;
    frames->still = false;
    forget_history(frames);
}

void hws_frames_count(hws_frames *frames, int64_t start_ns, int64_t end_ns, hws_frame_tally tally)
{
    write_row(frames, start_ns, end_ns,
              (int64_t[WIDTH]){[COUNT] = tally.count,
                               [TIMED] = tally.count > 0 ? tally.count : HWS_NOT_MEASURED,
                               [JANK] = HWS_NOT_MEASURED,
                               [BIG_JANK] = HWS_NOT_MEASURED,
                               [JANK_TIME] = HWS_NOT_MEASURED,
                               [OVER_34MS] = tally.over_34ms,
                               [OVER_50MS] = tally.over_50ms});
    hws_frames_gap(frames);
}
