#include "diagnosis/waiting.h"

#include <math.h>
#include <stdlib.h>

#include "explain/explain.h"
#include "explain/wording.h"
#include "session/schedule.h"

struct slow_frame {
    time_range range;
    int64_t extra_ns;
    bool waited;
};

static void keep_words(text *words, char *out, size_t size)
{
    snprintf(out, size, "%s", text_string(words));
    text_finish(words);
}

static bool take(slow_frames *out, const explanation *found)
{
    out->are_known = found->count > 0;
    if (found->slow_count == 0)
        return true;
    text words = {0};
    word_explanation(&words, found);
    keep_words(&words, out->summary, sizeof out->summary);
    for (; out->cause_count < found->total_count && out->cause_count < MOST_CAUSES; out->cause_count++) {
        const cause_total *total = &found->totals[out->cause_count];
        slow_cause *kept = &out->causes[out->cause_count];
        *kept = (slow_cause){cause_name(total->cause), total->count, total->extra_ns};
        words = (text){0};
        word_cause_total(&words, total);
        keep_words(&words, kept->text, sizeof kept->text);
    }
    out->frames = calloc(found->slow_count, sizeof *out->frames);
    for (; out->frames != NULL && out->count < found->slow_count; out->count++) {
        const slow_episode *slow = &found->slow[out->count];
        out->frames[out->count] = (struct slow_frame){
            slow->range, extra_time(slow), slow->cause == CAUSE_BLOCKED || slow->cause == CAUSE_RUNNABLE};
    }
    return out->frames != NULL;
}

bool slow_frames_read(slow_frames *out, reader *session, time_range range, problem *why)
{
    *out = (slow_frames){0};
    schedule switches = schedule_open(session);
    bool has_switches = switches.has_switches;
    schedule_close(&switches);
    if (!has_switches)
        return true;
    explanation *found = explain(session, range, NULL, why);
    bool complete = found != NULL && (take(out, found) || refuse_memory(why));
    explanation_free(found);
    return complete;
}

void slow_frames_free(slow_frames *self)
{
    free(self->frames);
}

double waiting_share(const slow_frames *self, time_range window)
{
    double lost_ns[2] = {0};
    for (size_t at = 0; at < self->count && self->frames[at].range.from_ns < window.to_ns; at++) {
        const struct slow_frame *frame = &self->frames[at];
        int64_t from_ns = frame->range.from_ns > window.from_ns ? frame->range.from_ns : window.from_ns;
        int64_t to_ns = frame->range.to_ns < window.to_ns ? frame->range.to_ns : window.to_ns;
        if (to_ns > from_ns)
            lost_ns[frame->waited] +=
                (double)frame->extra_ns * (double)(to_ns - from_ns) / (double)range_length(frame->range);
    }
    return !self->are_known                 ? NAN
           : lost_ns[true] > lost_ns[false] ? lost_ns[true] / (double)range_length(window)
                                            : 0;
}
