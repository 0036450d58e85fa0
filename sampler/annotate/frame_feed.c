/* Presents of several windows must not be mixed, or each would cut the others' frames short. So one window is
 * the main one. A new window that presents a few times while the main one does not has taken its place, as
 * when a game changes its mode; one that presents beside it has not. */
#include "annotate/frame_feed.h"

#include <string.h>

#include "proc/processes.h"

#define SHORTEST_FRAME_NS INT64_C(50000)
/* After this long without a present, the main window gives way even to one that was beside it. */
#define CLOSED_NS INT64_C(5000000000)

void hws_frame_feed_open(hws_frame_feed *self)
{
    hws_error why;
    if (self->frames.ring != NULL || !self->is_wanted)
        return;
    if (hws_frames_open(&self->frames, self->output, SHORTEST_FRAME_NS, &why) != HWS_OK) {
        hws_add_note(self->output, why.cause, why.remedy);
        self->is_wanted = false;
    }
}

void hws_frame_feed_begin(hws_frame_feed *self, int64_t since_ns, bool began_since)
{
    self->since_ns = since_ns;
    self->began_since = began_since;
    self->has_begun = self->is_annotated = false;
    memset(self->windows, 0, sizeof self->windows);
    self->main = NULL;
    self->shown_pid = 0;
}

static void add_frame(hws_frame_feed *self, int64_t time_ns, int32_t thread)
{
    hws_frame_feed_open(self);
    if (!self->is_wanted)
        return;
    if (!self->has_begun) {
        hws_frames_start(&self->frames,
                         self->since_ns > self->frames.start_ns ? self->since_ns : self->frames.start_ns);
        if (self->began_since)
            hws_frames_await_first(&self->frames);
        else
            hws_frames_complete(&self->frames, self->since_ns);
    }
    self->has_begun = true;
    self->frames.thread = thread;
    hws_frames_present(&self->frames, time_ns);
}

void hws_frame_feed_gap(hws_frame_feed *self)
{
    if (self->has_begun)
        hws_frames_gap(&self->frames);
}

/* The next frame counts, but the time before it is no frame's. */
static void begin_anew(hws_frame_feed *self)
{
    hws_frame_feed_gap(self);
    if (self->has_begun)
        hws_frames_await_first(&self->frames);
}

static void show(hws_frame_feed *self, const hws_window *window, int64_t time_ns)
{
    if (window->surface.pid != self->shown_pid)
        begin_anew(self);
    self->shown_pid = window->surface.pid;
    add_frame(self, time_ns, window->thread);
}

static void set_beside(hws_frame_feed *self, hws_window *window)
{
    window->is_beside = true;
    window->waiting = 0;
    hws_add_note(self->output, "The program presents to several windows, and its frames are those of one",
                 "have it call hws_frame_end() to say where its frames end");
}

/* The window with the earliest waiting present, or NULL. */
static hws_window *first_waiting(hws_frame_feed *self)
{
    hws_window *first = NULL;
    for (hws_window *one = self->windows; one < self->windows + HWS_MOST_WINDOWS; one++)
        if (one->waiting > 0 && (first == NULL || one->times_ns[0] < first->times_ns[0]))
            first = one;
    return first;
}

/* Shows the waiting presents of windows that followed one another. The last of those windows is the main one.
 */
static void adopt_waiting(hws_frame_feed *self)
{
    for (hws_window *window; (window = first_waiting(self)) != NULL;) {
        if (self->main != NULL && window->times_ns[0] < self->main->last_ns) {
            set_beside(self, window);
            continue;
        }
        for (int at = 0; at < window->waiting; at++)
            show(self, window, window->times_ns[at]);
        window->waiting = 0;
        if (self->main != NULL)
            self->main->is_beside = true;
        self->main = window;
    }
}

static hws_window *window_of(hws_frame_feed *self, hws_surface surface)
{
    hws_window *oldest = NULL;
    for (hws_window *one = self->windows; one < self->windows + HWS_MOST_WINDOWS; one++) {
        if (one->surface.handle == surface.handle && one->surface.pid == surface.pid)
            return one;
        if (one != self->main && (oldest == NULL || one->last_ns < oldest->last_ns))
            oldest = one;
    }
    if (oldest->waiting > 0)
        adopt_waiting(self);
    *oldest = (hws_window){surface};
    return oldest;
}

static void take_present(hws_frame_feed *self, hws_window *window, int64_t time_ns)
{
    window->last_ns = time_ns;
    if (window->is_beside && window != self->main && time_ns - self->main->last_ns > CLOSED_NS) {
        hws_frame_feed_gap(self);
        self->main->is_beside = true;
        self->main = window;
    }
    if (window == self->main) {
        for (hws_window *other; (other = first_waiting(self)) != NULL;)
            set_beside(self, other);
        show(self, window, time_ns);
    } else if (window->is_beside) {
        set_beside(self, window);
    } else {
        window->times_ns[window->waiting++] = time_ns;
        if (window->waiting == HWS_PRESENTS_TO_ADOPT)
            adopt_waiting(self);
    }
}

void hws_frame_feed_take(hws_frame_feed *self, const hws_message *message)
{
    if (!self->is_wanted)
        return;
    if (message->kind == HWS_MESSAGE_FRAME) {
        if (!self->is_annotated)
            begin_anew(self);
        self->is_annotated = true;
        add_frame(self, message->end_ns, message->thread);
    } else if (!self->is_annotated) {
        hws_surface surface;
        memcpy(&surface, message->name, sizeof surface);
        hws_window *window = window_of(self, surface);
        window->thread = message->thread;
        take_present(self, window, message->end_ns);
    }
}

/* When a process that presented has gone, nothing tells how much of the time since it spent on a frame. */
void hws_frame_feed_end(hws_frame_feed *self, int64_t until_ns, bool has_ended)
{
    hws_process_stat stat;
    if (!self->is_annotated)
        adopt_waiting(self);
    if (!self->is_annotated && self->main != NULL &&
        (has_ended || !hws_read_process(self->os, (int)self->shown_pid, &stat)))
        hws_frame_feed_gap(self);
    else if (self->has_begun)
        hws_frames_finish(&self->frames, until_ns, has_ended);
}
