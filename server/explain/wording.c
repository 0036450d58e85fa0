#include "explain/wording.h"

#include "support/clock.h"

enum { MOST_IN_A_HEADLINE = 5 };

const char *cause_name(cause which)
{
    static const char *const names[] = {"unknown", "running", "runnable", "blocked", "gpu", "throttled"};
    return names[which];
}

void word_milliseconds(text *out, int64_t ns)
{
    text_printf(out, "%.*f", ns < 10 * NS_PER_MS, (double)ns / NS_PER_MS);
}

static void word_time(text *out, const char *before, int64_t ns)
{
    text_add(out, before);
    word_milliseconds(out, ns);
    text_add(out, " ms");
}

static void word_place(text *out, const char *before, const call_path *path)
{
    if (path->named != NULL)
        text_printf(out, "%s%s", before, path->named);
}

static void word_party(text *out, const party *who)
{
    if (who->tid != 0 && who->name[0] != '\0')
        text_printf(out, "thread \"%s\"", who->name);
    else if (who->tid != 0)
        text_printf(out, "thread %d", who->tid);
    else if (who->name[0] != '\0')
        text_printf(out, "\"%s\" (pid %d)", who->name, who->pid);
    else
        text_printf(out, "process %d", who->pid);
}

static void word_worker(text *out, const slow_episode *slow)
{
    text_add(out, ", while ");
    word_party(out, &slow->by);
    text_add(out, slow->by_cause == CAUSE_RUNNING    ? " ran"
                  : slow->by_cause == CAUSE_RUNNABLE ? " waited for a CPU"
                                                     : " was itself blocked");
    word_place(out, slow->by_cause == CAUSE_RUNNING ? " " : " in ", &slow->by_stack);
}

static void word_doubt(text *out, const slow_episode *slow)
{
    static const char *const doubts[] = {
        [DOUBT_NONE] = "unknown",
        [DOUBT_NO_SCHEDULE] = "unknown: threads' states were not recorded then; record with --explain",
        [DOUBT_NO_THREAD] =
            "unknown: no thread runs in each frame; call hws_frame_end() or use `hwscope run` to name it",
        [DOUBT_LOSS] = "unknown: some of its thread's states were lost; record on a less busy machine",
        [DOUBT_MIXED] = "no one cause: ",
    };
    text_add(out, doubts[slow->doubt]);
    if (slow->doubt != DOUBT_MIXED)
        return;
    word_time(out, "ran ", slow->times.running_ns);
    word_time(out, ", waited for a CPU ", slow->times.runnable_ns);
    word_time(out, ", blocked ", slow->times.blocked_ns);
}

void word_slow_episode(text *out, const slow_episode *slow)
{
    bool has_culprit = slow->by.pid != 0 || slow->by.tid != 0;
    switch (slow->cause) {
    case CAUSE_RUNNING:
        word_time(out, "ran ", slow->cause_ns);
        text_add(out, " longer");
        word_place(out, " in ", &slow->stack);
        break;
    case CAUSE_THROTTLED:
        word_time(out, "its usual work took ", slow->cause_ns);
        text_printf(out, " longer, %sat %.0f%% of the usual clock", slow->has_moved ? "on slower cores " : "",
                    100 * slow->level);
        break;
    case CAUSE_RUNNABLE:
        word_time(out, "waited ", slow->times.runnable_ns);
        text_add(out, has_culprit ? " for a CPU, which " : " for a CPU");
        if (has_culprit) {
            word_party(out, &slow->by);
            text_add(out, " had");
        }
        break;
    case CAUSE_BLOCKED:
    case CAUSE_GPU:
        word_time(out, slow->cause == CAUSE_GPU ? "waited " : "blocked ", slow->cause_ns);
        word_place(out, " in ", &slow->stack);
        if (slow->cause == CAUSE_GPU)
            text_printf(out, " for the GPU, which was %.0f%% busy", 100 * slow->level);
        else if (has_culprit)
            word_worker(out, slow);
        break;
    default:
        word_doubt(out, slow);
    }
}

void word_cause_total(text *out, const cause_total *total)
{
    text_printf(out, "%zu ", total->count);
    if (total->by != NULL)
        text_printf(out, "%s %s", total->cause == CAUSE_RUNNABLE ? "displaced by" : "waiting for", total->by);
    else if (total->cause == CAUSE_RUNNING && total->function != NULL)
        text_printf(out, "in %s", total->function);
    else if (total->cause == CAUSE_BLOCKED && total->function != NULL)
        text_printf(out, "blocked in %s", total->function);
    else
        text_add(out,
                 (const char *const[]){"unexplained", "in their own work", "waiting for a CPU", "blocked",
                                       "waiting for the GPU", "at a lower clock"}[total->cause]);
}

void word_explanation(text *out, const explanation *found)
{
    const char *noun = found->span != NULL ? "span" : "frame";
    if (found->reason != NULL) {
        text_add(out, found->reason);
        return;
    }
    if (found->slow_count == 0) {
        text_printf(out, "No %s of %zu is much slower than those around it", noun, found->count);
        return;
    }
    text_printf(out, "%zu slow %s%s: ", found->slow_count, noun, found->slow_count != 1 ? "s" : "");
    size_t left = found->slow_count;
    for (size_t at = 0; at < found->total_count && at < MOST_IN_A_HEADLINE; at++) {
        text_add(out, at > 0 ? ", " : "");
        word_cause_total(out, &found->totals[at]);
        left -= found->totals[at].count;
    }
    if (left > 0)
        text_printf(out, ", %zu otherwise", left);
}
