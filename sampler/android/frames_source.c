/* An app's frames, from the last 127 present times that SurfaceFlinger keeps for each layer. The layer is
 * looked for again whenever its frames stop, since an app that recreates its surface gets a new one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "android/timestats.h"
#include "android/tools.h"

#define POLL_NS INT64_C(500000000)
/* A frame can be on the screen this long before SurfaceFlinger knows when it was shown. */
#define PENDING_NS INT64_C(100000000)
#define SUSPEND_NS INT64_C(20000000)
#define SHORTEST_FRAME_NS INT64_C(4000000)

enum { POLLS_PER_REVIEW = 4, EMPTY_SEARCHES_BEFORE_FALLBACK = 3 };

typedef struct {
    const hws_os *os;
    hws_output *output;
    char package[HWS_PACKAGE_SIZE];
    hws_frames frames;
    hws_timestats timestats;
    hws_layer layer;   /* Its name is empty while there is none. */
    int64_t newest_ns; /* The last present taken, on CLOCK_MONOTONIC. */
    int64_t offset_ns; /* From that clock to CLOCK_BOOTTIME. */
    int64_t limit_ns;  /* Presents after this are left out: the sampler had stopped. */
    int pid;
    unsigned polls;
    unsigned empty_searches;
    bool is_stuck;
    bool has_stated_display;
} watcher;

static hws_status check(const hws_os *os, const hws_target *target, char *package, hws_error *why)
{
    if (!hws_is_android(os)) {
        hws_set_error(why, HWS_ERR_UNSUPPORTED, 0,
                      "frames come from Android's dumpsys, which is not on PATH");
        hws_set_remedy(why, "a program that hwscope launches can report its own frames");
    } else if (!hws_target_package(os, target, package)) {
        hws_set_error(why, HWS_ERR_UNSUPPORTED, 0, "the target is not an Android package");
        hws_set_remedy(why, "name one, as in `--app com.example.game`");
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
    bool available = check(query->context->os, query->target, package, &why) == HWS_OK;
    hws_frames_offer(query, available ? NULL : &why, available);
}

static void describe(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts)
{
    if (topic != HWS_TOPIC_DEVICE)
        return;
    char package[HWS_PACKAGE_SIZE];
    hws_error why = {0};
    check(context->os, target, package, &why);
    bool has_dumpsys = hws_is_android(context->os);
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
    *w = (watcher){.os = request->os, .output = output, .timestats = {output, request->os, w->package}};
    pace->poll_ns = POLL_NS;
    hws_status status = check(request->os, &request->target, w->package, error);
    return status == HWS_OK ? hws_frames_open(&w->frames, output, SHORTEST_FRAME_NS, error) : status;
}

/* Being preempted between the two clocks can only make the difference too large. */
static int64_t clock_offset(const hws_os *os)
{
    int64_t least_ns = INT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        int64_t monotonic_ns = os->now(os, CLOCK_MONOTONIC);
        int64_t offset_ns = os->now(os, CLOCK_BOOTTIME) - monotonic_ns;
        least_ns = offset_ns < least_ns ? offset_ns : least_ns;
    }
    return least_ns;
}

static hws_status start(void *self, int64_t start_ns, hws_error *error)
{
    watcher *w = self;
    w->offset_ns = clock_offset(w->os);
    hws_frames_start(&w->frames, start_ns);
    return HWS_OK;
}

static void lose_track(watcher *w)
{
    *w->layer.name = '\0';
    w->timestats.read_ns = 0;
    hws_frames_gap(&w->frames);
}

/* The offset changes only in a suspend. The frames since the last poll may lie on either side of it. */
static void follow_clocks(watcher *w)
{
    int64_t offset_ns = clock_offset(w->os);
    if (llabs(offset_ns - w->offset_ns) < SUSPEND_NS)
        return;
    w->offset_ns = offset_ns;
    w->newest_ns = w->os->now(w->os, CLOCK_MONOTONIC);
    lose_track(w);
}

static void note_no_data(const watcher *w, const char *reason)
{
    char cause[HWS_TEXT_SIZE + HWS_PACKAGE_SIZE];
    snprintf(cause, sizeof cause, "No frame data for %s while %s", w->package, reason);
    hws_add_note(w->output, cause, NULL);
}

static int64_t newest_of(const hws_latency *latency)
{
    return latency->count > 0 ? latency->presents[latency->count - 1] : 0;
}

/* Leaves it empty on failure. */
static void read_latency(watcher *w, const hws_layer *layer, hws_latency *latency)
{
    char *text = hws_ask_dumpsys(
        w->output, w->os, HWS_ARGV("dumpsys", "SurfaceFlinger", "--latency", layer->name), &w->is_stuck);
    int64_t latest_ns = w->os->now(w->os, CLOCK_MONOTONIC) + HWS_STILL_NS;
    bool understood = text != NULL && hws_parse_latency(text, latency) && newest_of(latency) < latest_ns;
    if (text != NULL && !understood)
        note_no_data(w, "`dumpsys SurfaceFlinger --latency` prints text that hwscope does not know");
    free(text);
    latency->count = understood ? latency->count : 0;
    while (newest_of(latency) > w->limit_ns)
        latency->count--;
    if (understood && latency->refresh_ns > 0 && !w->has_stated_display) {
        char hz[32];
        snprintf(hz, sizeof hz, "%.0f", 1e9 / (double)latency->refresh_ns);
        hws_add_condition(w->output, "display_hz", hz);
        w->has_stated_display = true;
    }
}

/* Takes the likeliest layer that is being drawn, or else the one that was drawn last. The present layer
 * competes with `latency`, its answer of this poll. Gives how many layers the app has. */
static size_t find_layer(watcher *w, hws_latency *latency)
{
    char *text =
        hws_ask_dumpsys(w->output, w->os, HWS_ARGV("dumpsys", "SurfaceFlinger", "--list"), &w->is_stuck);
    hws_layer layers[HWS_MAX_LAYERS];
    size_t count = text != NULL ? hws_parse_layers(text, w->package, layers) : 0;
    if (text != NULL && count == 0)
        note_no_data(w, "`dumpsys SurfaceFlinger --list` shows no layer of it");
    free(text);
    int64_t recent_ns = w->os->now(w->os, CLOCK_MONOTONIC) - HWS_STILL_NS;
    for (const hws_layer *layer = layers; layer < layers + count; layer++) {
        bool is_drawn = newest_of(latency) > w->newest_ns && newest_of(latency) > recent_ns;
        if (is_drawn && layer->kind >= w->layer.kind)
            break;
        if (strcmp(layer->name, w->layer.name) == 0)
            continue;
        hws_latency other = {0};
        read_latency(w, layer, &other);
        if (newest_of(&other) > (is_drawn ? recent_ns : newest_of(latency))) {
            *latency = other;
            w->layer = *layer;
            hws_frames_gap(&w->frames);
            w->frames.is_window = layer->kind >= HWS_WINDOW_LAYER;
        }
    }
    return count;
}

static void fall_back(watcher *w)
{
    hws_timestats_read(&w->timestats, &w->frames, &w->is_stuck);
    if (w->timestats.has_had_frames)
        w->newest_ns = w->os->now(w->os, CLOCK_MONOTONIC);
}

static void watch(watcher *w, const hws_interval *interval)
{
    bool reviews = w->polls++ % POLLS_PER_REVIEW == 0 && !interval->last;
    if (w->timestats.has_had_frames && !reviews) {
        fall_back(w);
        return;
    }
    hws_latency latency = {0};
    if (*w->layer.name != '\0')
        read_latency(w, &w->layer, &latency);
    /* A game's window can be drawn before its surface is. */
    bool may_have_better = reviews && w->layer.kind > HWS_SURFACE_VIEW_LAYER;
    size_t layer_count = newest_of(&latency) <= w->newest_ns || may_have_better ? find_layer(w, &latency) : 1;
    if (w->is_stuck)
        return;
    if (latency.count > 0) {
        hws_timestats_switch_off(&w->timestats);
        w->empty_searches = 0;
        hws_feed_frames(&latency, &w->newest_ns, w->offset_ns, &w->frames);
        hws_frames_complete(&w->frames, interval->end_ns - (interval->last ? 0 : PENDING_NS));
        return;
    }
    *w->layer.name = '\0';
    hws_frames_gap(&w->frames);
    if (layer_count == 0) {
        w->timestats.read_ns = 0;
    } else if (++w->empty_searches >= EMPTY_SEARCHES_BEFORE_FALLBACK &&
               (w->timestats.is_on || !interval->last)) {
        fall_back(w);
        if (!w->timestats.has_had_frames && w->empty_searches > EMPTY_SEARCHES_BEFORE_FALLBACK)
            note_no_data(w, "its layers have had no frame");
    }
}

static void poll_frames(void *self, const hws_interval *interval)
{
    watcher *w = self;
    /* A hang that is still going on must not hold up the stop as well. */
    w->is_stuck &= interval->last;
    w->limit_ns = interval->last ? interval->end_ns - w->offset_ns : INT64_MAX;
    follow_clocks(w);
    int pid = hws_target_pid(w->output);
    if (pid != w->pid)
        lose_track(w);
    if ((w->pid = pid) != 0)
        watch(w, interval);
    if (interval->last)
        hws_timestats_switch_off(&w->timestats);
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
