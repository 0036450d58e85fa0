#include "android/frames/timestats.h"

#include <stdlib.h>
#include <time.h>

#include "android/tools.h"

static hws_frame_counts counts_of(const hws_layer_totals *totals, uint32_t id)
{
    size_t at = hws_find_layer_total(totals, id);
    return at < totals->count ? totals->layers[at].counts : (hws_frame_counts){0};
}

static hws_frame_counts growth_of(const hws_timestats *stats, const hws_layer_totals *totals, uint32_t id)
{
    hws_frame_counts before = counts_of(&stats->totals, id);
    hws_frame_counts now = counts_of(totals, id);
    return (hws_frame_counts){now.count - before.count, now.over_34ms - before.over_34ms,
                              now.over_50ms - before.over_50ms};
}

/* The system's statistics service clears the totals whenever it collects them. */
static void count_frames(hws_timestats *stats, const hws_layer_totals *totals, int64_t now_ns,
                         hws_frames *frames)
{
    hws_frame_counts since = growth_of(stats, totals, stats->layer);
    if (totals->since != stats->totals.since || since.count < 0 || since.over_34ms < 0 ||
        since.over_50ms < 0 || now_ns <= stats->read_ns)
        return;
    double seconds = (double)(now_ns - stats->read_ns) / 1e9;
    hws_standing_update(&stats->standing, (double)since.count / seconds);
    bool is_following = stats->standing.best_fps > 0;
    bool has_newcomer = false;
    bool others_draw = false;
    for (const hws_layer_total *other = totals->layers; other < totals->layers + totals->count; other++) {
        hws_frame_counts growth = growth_of(stats, totals, other->id);
        others_draw |= growth.count > 0;
        if (is_following && counts_of(&stats->totals, other->id).count == 0) {
            has_newcomer |= hws_may_displace(&stats->standing, other->kind);
        } else if (other->id != stats->layer &&
                   hws_displaces(&stats->standing, other->kind, (double)growth.count / seconds)) {
            stats->layer = other->id;
            since = growth;
        }
    }
    /* Totals do not show whether a layer still exists: a new one may have replaced it within the interval,
     * and one without frames may be frozen or gone. Before any frame, this build may not count them at all.
     */
    if (has_newcomer || (since.count == 0 && (others_draw || !is_following)))
        return;
    hws_frames_count(frames, stats->read_ns, now_ns, since);
    hws_add_note(stats->use.output,
                 "SurfaceFlinger gives only totals here: frame times are means over half a second, and jank "
                 "cannot be counted",
                 NULL);
}

void hws_timestats_read(hws_timestats *stats, hws_frames *frames, bool *is_stuck)
{
    const hws_os *os = stats->use.os;
    if (!hws_timestats_switch_on(&stats->use, is_stuck))
        stats->read_ns = 0;
    int64_t asked_ns = os->now(os, CLOCK_BOOTTIME);
    char *text = hws_ask_dumpsys(stats->use.output, os, HWS_ARGV(HWS_TIMESTATS, "-dump"), is_stuck);
    int64_t now_ns = asked_ns + (os->now(os, CLOCK_BOOTTIME) - asked_ns) / 2;
    hws_layer_totals totals;
    bool understood = text != NULL && hws_parse_timestats(text, stats->package, &totals);
    free(text);
    if (understood && stats->read_ns != 0)
        count_frames(stats, &totals, now_ns, frames);
    if (understood)
        stats->totals = totals;
    stats->read_ns = understood ? now_ns : 0;
}

void hws_timestats_end(hws_timestats *stats)
{
    hws_timestats_switch_off(&stats->use);
    *stats = (hws_timestats){stats->use, stats->package};
}
