/* An app's frames, from the present times that SurfaceFlinger keeps for each layer. The app's layers are
 * reviewed now and then, since it can recreate its surface or begin to draw on another. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "android/frames/history.h"
#include "android/frames/timestats.h"
#include "android/tools.h"
#include "core/plausible.h"
#include "os/clock.h"

#define MS INT64_C(1000000)
#define FIRST_POLL_NS (50 * MS)
#define TIMESTATS_POLL_NS (500 * MS)
#define SHORTEST_FRAME_NS (2 * MS)
/* Reviews run on SurfaceFlinger's main thread, so they come ever more rarely while nothing changes. */
#define REVIEW_NS (2000 * MS)
#define RAREST_REVIEW_NS (4000 * MS)
#define RAREST_SEARCH_NS (1000 * MS)
/* How long an app has to show a layer with frames, before timestats are tried and before the user is told. */
#define FALLBACK_AFTER_NS (1500 * MS)
#define NOTE_AFTER_NS (3000 * MS)

/* Times are on CLOCK_MONOTONIC. */
typedef struct {
    const hws_os *os;
    hws_output *output;
    hws_pace *pace;
    char package[HWS_PACKAGE_SIZE];
    hws_frames frames;
    hws_history history;
    hws_timestats timestats;
    hws_layer layer; /* Its name is empty while there is none. */
    hws_standing standing;
    int64_t limit_ns; /* Presents after this are left out: the sampler had stopped. */
    int64_t reviewed_ns;
    int64_t changed_ns; /* When the app or its layer last came or went. 0 while the app is not running. */
    int64_t display_hz;
    bool has_had_presents;
    bool lists_nothing; /* Not even the system's layers, as on Android 14 QPR2 and QPR3. */
    size_t listed;
    bool is_stuck;
} watcher;

typedef struct {
    hws_latency latency;
    int64_t asked_ns;
    int64_t answered_ns;
} answer;

static hws_status check(const hws_context *context, const hws_target *target, char *package, hws_error *why)
{
    const hws_os *os = context->os;
    if (!hws_has_android_tools(context)) {
        hws_set_error(why, HWS_ERR_UNSUPPORTED, 0,
                      "without Android's dumpsys, frames come only from a program that hwscope starts");
        hws_set_remedy(why, "record it as a command, or start it with `hwscope run` and make it the target");
    } else if (!hws_target_package(os, target, package)) {
        hws_set_error(why, HWS_ERR_UNSUPPORTED, 0, "the target is not an Android package");
        hws_set_remedy(why, "choose one as the app, such as com.example.game");
    } else {
        return HWS_OK;
    }
    return HWS_ERR_UNSUPPORTED;
}

static void list(const hws_query *query)
{
    if (!hws_frames_concern(query))
        return;
    char package[HWS_PACKAGE_SIZE];
    hws_error why;
    bool available = check(query->context, query->target, package, &why) == HWS_OK;
    hws_frames_offer(query, available ? NULL : &why, available);
}

static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE)
        return;
    char package[HWS_PACKAGE_SIZE];
    hws_error why = {0};
    check(context, target, package, &why);
    bool has_dumpsys = hws_has_android_tools(context);
    bool needs_app = has_dumpsys && target->kind == HWS_TARGET_DEFAULT;
    hws_fact_source(facts, "frames", why.status == HWS_OK || needs_app,
                    needs_app ? "frames are those of one app" : why.cause, why.remedy);
}

static hws_status open_frames(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                              hws_error *error)
{
    watcher *w = *self = calloc(1, sizeof *w);
    if (w == NULL)
        return hws_fail_memory(error);
    *w = (watcher){request->os, output, pace, .history = {&w->frames},
                   .timestats = {{output, request->os}, w->package}};
    pace->poll_ns = FIRST_POLL_NS;
    hws_status status = check(request->context, &request->target, w->package, error);
    return status == HWS_OK ? hws_frames_open(&w->frames, output, SHORTEST_FRAME_NS, error) : status;
}

static hws_status start(void *self, int64_t start_ns, hws_error *error)
{
    watcher *w = self;
    w->history.offset_ns = hws_clock_offset(w->os, CLOCK_MONOTONIC);
    hws_frames_start(&w->frames, start_ns);
    return HWS_OK;
}

static int64_t now(const watcher *w)
{
    return w->os->now(w->os, CLOCK_MONOTONIC);
}

static bool has_layer(const watcher *w)
{
    return *w->layer.name != '\0';
}

static void let_go(watcher *w)
{
    hws_history_finish(&w->history, w->limit_ns, true);
    *w->layer.name = '\0';
    w->standing = (hws_standing){0};
    w->changed_ns = now(w);
    w->reviewed_ns = w->timestats.read_ns = 0;
}

/* The offset changes only in a suspend. The frames since the last poll may lie on either side of it. */
static void follow_clocks(watcher *w)
{
    int64_t offset_ns = hws_clock_offset(w->os, CLOCK_MONOTONIC);
    if (llabs(offset_ns - w->history.offset_ns) < HWS_SUSPEND_NS)
        return;
    let_go(w);
    w->history.offset_ns = offset_ns;
    w->history.earliest_ns = now(w);
}

static void note_no_data(const watcher *w, const char *reason)
{
    char cause[HWS_TEXT_SIZE + HWS_PACKAGE_SIZE];
    snprintf(cause, sizeof cause, "No frame data for %s while %s", w->package, reason);
    hws_add_note(w->output, cause, NULL);
}

/* A display slows down while little is drawn, so the session's is its fastest rate. */
static void state_display(watcher *w, int64_t refresh_ns)
{
    int64_t hz = refresh_ns > 0 ? (1000 * MS + refresh_ns / 2) / refresh_ns : 0;
    if (hz <= w->display_hz || !hws_is_plausible(HWS_DISPLAY_HERTZ, hz))
        return;
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, w->display_hz = hz);
    hws_add_condition(w->output, "display_hz", text);
}

/* With no layer, the answer has only the display's rate. */
static bool ask_latency(watcher *w, const char *layer, answer *out)
{
    hws_latency *latency = &out->latency;
    out->asked_ns = now(w);
    char *text = hws_ask_dumpsys(w->output, w->os, HWS_ARGV("dumpsys", "SurfaceFlinger", "--latency", layer),
                                 &w->is_stuck);
    out->answered_ns = now(w);
    bool understood = text != NULL && hws_parse_latency(text, latency) &&
                      hws_newest_present(latency) < out->answered_ns + HWS_STILL_NS;
    if (text != NULL && !understood)
        note_no_data(w, "`dumpsys SurfaceFlinger --latency` prints text that hwscope does not know");
    free(text);
    if (!understood)
        return false;
    state_display(w, latency->refresh_ns);
    while (hws_newest_present(latency) > w->limit_ns)
        latency->count--;
    out->asked_ns = out->asked_ns < w->limit_ns ? out->asked_ns : w->limit_ns;
    return true;
}

/* Over the last second, or as much of it as the history holds. */
static double rate_of(const answer *a)
{
    const hws_latency *latency = &a->latency;
    size_t first = 0;
    while (first < latency->count && latency->presents[first] < a->asked_ns - HWS_STILL_NS)
        first++;
    int64_t span_ns = first == 0 && latency->count > 4 ? a->asked_ns - latency->presents[0] : HWS_STILL_NS;
    return (double)(latency->count - first) * 1e9 / (double)(span_ns > 100 * MS ? span_ns : 100 * MS);
}

static void take(watcher *w, const answer *a)
{
    int64_t lost = hws_history_take(&w->history, &a->latency, a->asked_ns, a->answered_ns);
    hws_count_loss(w->output, HWS_LOST_FRAMES, lost);
}

static bool list_layers(watcher *w, hws_layer layers[HWS_MAX_LAYERS])
{
    w->reviewed_ns = now(w);
    char *text =
        hws_ask_dumpsys(w->output, w->os, HWS_ARGV("dumpsys", "SurfaceFlinger", "--list"), &w->is_stuck);
    if (text == NULL)
        return false;
    w->listed = hws_parse_layers(text, w->package, layers);
    w->lists_nothing = text[strspn(text, " \r\n")] == '\0';
    free(text);
    return true;
}

/* Moves to a better layer if there is one. With none and none being drawn, takes the one drawn last. */
static void review(watcher *w, double fps)
{
    hws_layer layers[HWS_MAX_LAYERS];
    if (!list_layers(w, layers))
        return;
    bool is_listed = false;
    for (size_t at = 0; at < w->listed; at++)
        is_listed |= strcmp(layers[at].name, w->layer.name) == 0;
    if (has_layer(w) && !is_listed && fps == 0)
        let_go(w);
    hws_standing_update(&w->standing, fps);
    const hws_layer *winner = NULL;
    answer best = {0};
    for (const hws_layer *layer = layers; layer < layers + w->listed; layer++) {
        answer other;
        if (strcmp(layer->name, w->layer.name) == 0 || !hws_may_displace(&w->standing, layer->kind) ||
            !ask_latency(w, layer->name, &other))
            continue;
        bool is_latest = !has_layer(w) && w->standing.best_fps == 0 &&
                         hws_newest_present(&other.latency) > hws_newest_present(&best.latency);
        if (hws_displaces(&w->standing, layer->kind, rate_of(&other)) || is_latest) {
            winner = layer;
            best = other;
        }
    }
    if (winner == NULL)
        return;
    w->layer = *winner;
    w->standing.kind = winner->kind;
    w->reviewed_ns = w->changed_ns = now(w);
    w->has_had_presents = true;
    hws_history_begin(&w->history, winner->kind);
    take(w, &best);
    hws_timestats_end(&w->timestats);
}

static bool is_due(const watcher *w, int64_t period_ns, int64_t longest_ns)
{
    return now(w) - w->reviewed_ns >= (period_ns < longest_ns ? period_ns : longest_ns);
}

static void follow_layer(watcher *w, bool is_last)
{
    answer a;
    if (!ask_latency(w, w->layer.name, &a))
        return;
    if (!a.latency.names_a_layer) {
        review(w, 0);
        if (!has_layer(w) || w->history.asked_ns > a.asked_ns || w->is_stuck)
            return;
    }
    int64_t before = w->history.taken;
    take(w, &a);
    bool is_drawn = w->history.taken > before;
    w->pace->poll_ns = hws_history_period(&w->history, is_drawn);
    int64_t still_ns = a.asked_ns - w->history.newest_ns;
    if (!is_last && is_due(w, is_drawn ? REVIEW_NS : still_ns / 2 + HWS_STILL_NS / 4, RAREST_REVIEW_NS))
        review(w, is_drawn ? rate_of(&a) : 0);
}

static void search(watcher *w, bool is_last)
{
    bool has_totals = w->timestats.standing.best_fps > 0;
    int64_t began_ns = now(w);
    int64_t searched_ns = began_ns - w->changed_ns;
    if (has_totals ? !is_last && is_due(w, INT64_MAX, RAREST_REVIEW_NS)
                   : is_due(w, searched_ns / 4, RAREST_SEARCH_NS))
        review(w, 0);
    w->pace->poll_ns = hws_history_period(&w->history, has_layer(w));
    if (w->has_had_presents)
        return;
    if (w->timestats.use.is_on || (!is_last && (w->lists_nothing || searched_ns >= FALLBACK_AFTER_NS))) {
        hws_timestats_read(&w->timestats, &w->frames, &w->is_stuck);
        w->pace->poll_ns = TIMESTATS_POLL_NS;
        if (!is_last && w->reviewed_ns >= began_ns)
            ask_latency(w, NULL, &(answer){0});
    }
    if (w->timestats.standing.best_fps == 0 && !w->is_stuck && (is_last || searched_ns >= NOTE_AFTER_NS))
        note_no_data(w, w->listed == 0 ? "`dumpsys SurfaceFlinger --list` shows no layer of it"
                                       : "its layers have had no frame");
}

static void poll_frames(void *self, const hws_interval *interval)
{
    watcher *w = self;
    /* A hang that is still going on must not hold up the stop as well. */
    w->is_stuck &= interval->last;
    w->limit_ns = INT64_MAX;
    follow_clocks(w);
    if (interval->last)
        w->limit_ns = interval->end_ns - w->history.offset_ns;
    if (hws_target_pid(w->output) == 0) {
        let_go(w);
        w->timestats.standing = (hws_standing){0};
        w->changed_ns = 0;
        w->pace->poll_ns = 2 * FIRST_POLL_NS;
    } else if (has_layer(w)) {
        follow_layer(w, interval->last);
    } else {
        w->changed_ns = w->changed_ns != 0 ? w->changed_ns : now(w);
        search(w, interval->last);
    }
    if (interval->last) {
        hws_history_finish(&w->history, w->limit_ns, false);
        hws_timestats_end(&w->timestats);
    }
}

const hws_source hws_android_frames_source = {
    .name = "frames",
    .list = list,
    .describe = describe,
    .open = open_frames,
    .start = start,
    .poll = poll_frames,
    .close = free,
};
