#include "frames/frames.h"

#include <string.h>

#define JANK_NS INT64_C(83300000)
#define BIG_JANK_NS INT64_C(125000000)
#define SHUTDOWN_NS INT64_C(500000000)
#define BUFFERED_NS INT64_C(4000000000)
#define RECORD_BYTES 40

enum { COUNT, TIMED, JANK, BIG_JANK, JANK_TIME, OVER_34MS, OVER_50MS, PAUSES, STILL_TIME, PACED, WIDTH };

static const hws_column columns[WIDTH] = {
    [COUNT] = {"frame.count"},
    [TIMED] = {"frame.timed"},
    [JANK] = {"frame.jank"},
    [BIG_JANK] = {"frame.big_jank"},
    [JANK_TIME] = {"frame.jank_time"},
    [OVER_34MS] = {"frame.over_34ms"},
    [OVER_50MS] = {"frame.over_50ms"},
    [PAUSES] = {"frame.pauses"},
    [STILL_TIME] = {"frame.still_time", NULL, 1e-6},
    [PACED] = {"frame.paced"},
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
    hws_stream_plan plan = {
        .columns = columns, .width = WIDTH, .shortest_ns = shortest_ns, .loses = HWS_LOST_FRAMES};
    hws_status status = hws_add_stream(output, &plan, &frames->ring, error);
    if (status != HWS_OK)
        return status;
    /* It outlasts the rows' ring, so a frame that is lost is counted once. */
    size_t bytes = (size_t)(BUFFERED_NS / shortest_ns) * RECORD_BYTES;
    return hws_add_record_ring(output, &(hws_record_plan){&hws_frame_records, HWS_LOST_FRAMES, bytes},
                               &frames->records, error);
}

void hws_frames_start(hws_frames *frames, int64_t start_ns)
{
    frames->start_ns = start_ns;
}

void hws_frames_await_first(hws_frames *frames)
{
    frames->covered_ns = frames->start_ns;
    frames->still = frames->is_starting = true;
}

static bool write_row(hws_frames *frames, int64_t start_ns, int64_t end_ns, const int64_t values[WIDTH])
{
    int64_t *row = end_ns > start_ns && start_ns >= frames->start_ns ? hws_row_begin(frames->ring) : NULL;
    if (row != NULL) {
        memcpy(row, values, WIDTH * sizeof *row);
        row[PACED] = frames->is_starting ? HWS_NOT_MEASURED : values[COUNT];
        hws_row_commit(frames->ring, start_ns, end_ns);
        frames->start_ns = end_ns;
    }
    return row != NULL;
}

static int64_t next_row_start(const hws_frames *frames)
{
    return frames->covered_ns > frames->start_ns ? frames->covered_ns : frames->start_ns;
}

static void forget_history(hws_frames *frames)
{
    frames->present_ns = 0;
    memset(frames->recent_ns, 0, sizeof frames->recent_ns);
}

static void write_still(hws_frames *frames, int64_t until_ns, int64_t count)
{
    if (!frames->still) {
        frames->still = true;
        frames->pause_ns = next_row_start(frames);
        frames->has_counted_pause = false;
    }
    bool counts = frames->is_window && until_ns - frames->pause_ns >= HWS_STILL_NS;
    write_row(frames, next_row_start(frames), until_ns,
              (int64_t[WIDTH]){[COUNT] = count,
                               [TIMED] = HWS_NOT_MEASURED,
                               [PAUSES] = counts && !frames->has_counted_pause,
                               [STILL_TIME] = counts ? until_ns - frames->pause_ns : 0});
    frames->has_counted_pause |= counts;
    frames->covered_ns = until_ns;
    forget_history(frames);
}

/* PerfDog's rule: above twice the mean of the three frames before, and longer than two frames of a film. A
 * freeze of a second is judged by however many frames came before it. */
static bool is_jank(const hws_frames *frames, int64_t time_ns)
{
    const int64_t *recent = frames->recent_ns;
    int known = (recent[0] != 0) + (recent[1] != 0) + (recent[2] != 0);
    return (known == 3 || time_ns >= HWS_STILL_NS) && time_ns > JANK_NS &&
           known * time_ns > 2 * (recent[0] + recent[1] + recent[2]);
}

/* Of a frame whose start was not seen, only a part is known. That part counts if it is a pause in itself. */
static bool is_pause(const hws_frames *frames, int64_t known_ns)
{
    return frames->recent_ns[0] != 0 ? is_jank(frames, known_ns) : known_ns >= HWS_STILL_NS;
}

static void write_frame(hws_frames *frames, int64_t start_ns, int64_t end_ns)
{
    int64_t time_ns = end_ns - start_ns;
    bool jank = is_jank(frames, time_ns);
    int64_t values[WIDTH] = {[COUNT] = 1,
                             [TIMED] = 1,
                             [JANK] = jank,
                             [BIG_JANK] = jank && time_ns > BIG_JANK_NS,
                             [JANK_TIME] = jank ? time_ns : 0,
                             [OVER_34MS] = time_ns / 1000000 > 34,
                             [OVER_50MS] = time_ns / 1000000 > 50};
    if (write_row(frames, start_ns, end_ns, values))
        hws_add_record(frames->records, start_ns, end_ns,
                       (hws_value[]){{values[JANK] + values[BIG_JANK]},
                                     {frames->thread != 0 ? frames->thread : HWS_NOT_MEASURED}});
    memmove(frames->recent_ns + 1, frames->recent_ns, 2 * sizeof *frames->recent_ns);
    frames->recent_ns[0] = time_ns;
}

static bool is_still(const hws_frames *frames, int64_t until_ns)
{
    return frames->still || (frames->is_window && until_ns - frames->covered_ns >= HWS_STILL_NS);
}

void hws_frames_present(hws_frames *frames, int64_t present_ns)
{
    if (present_ns <= frames->covered_ns)
        return;
    int64_t known_from_ns = next_row_start(frames);
    if (frames->covered_ns != 0 && is_still(frames, present_ns))
        write_still(frames, present_ns, 1);
    else if (frames->covered_ns != 0 && is_pause(frames, present_ns - known_from_ns))
        write_frame(frames, known_from_ns, present_ns);
    else if (frames->present_ns != 0)
        write_frame(frames, frames->present_ns, present_ns);
    frames->covered_ns = frames->present_ns = present_ns;
    frames->still = frames->is_starting = false;
}

void hws_frames_complete(hws_frames *frames, int64_t until_ns)
{
    if (frames->covered_ns == 0)
        frames->covered_ns = until_ns;
    if (until_ns > frames->covered_ns && is_still(frames, until_ns))
        write_still(frames, until_ns, 0);
}

void hws_frames_finish(hws_frames *frames, int64_t until_ns, bool has_ended)
{
    hws_frames_complete(frames, until_ns);
    int64_t open_ns = until_ns - next_row_start(frames);
    if (!frames->is_window && is_pause(frames, open_ns) && (!has_ended || open_ns >= SHUTDOWN_NS))
        write_frame(frames, until_ns - open_ns, until_ns);
    hws_frames_gap(frames);
}

void hws_frames_gap(hws_frames *frames)
{
    frames->covered_ns = 0;
    frames->still = frames->is_starting = false;
    forget_history(frames);
}

void hws_frames_count(hws_frames *frames, int64_t start_ns, int64_t end_ns, hws_frame_counts counts)
{
    write_row(frames, start_ns, end_ns,
              (int64_t[WIDTH]){[COUNT] = counts.count,
                               [TIMED] = counts.count > 0 ? counts.count : HWS_NOT_MEASURED,
                               [JANK] = HWS_NOT_MEASURED,
                               [BIG_JANK] = HWS_NOT_MEASURED,
                               [JANK_TIME] = HWS_NOT_MEASURED,
                               [OVER_34MS] = counts.over_34ms,
                               [OVER_50MS] = counts.over_50ms,
                               [PAUSES] = HWS_NOT_MEASURED,
                               [STILL_TIME] = HWS_NOT_MEASURED});
    hws_frames_gap(frames);
}
