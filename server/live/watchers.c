/* Who watches which feed. */
#include <stdlib.h>

#include "live/hub_state.h"
#include "support/clock.h"

enum { MAX_FEEDS = 8 };

static void send_message(hub *h, const feed *of, const watcher *only, cJSON *message)
{
    text printed = {0};
    if (h->watchers != NULL)
        json_print(&printed, message);
    for (const watcher *who = h->watchers; !printed.failed && who != NULL; who = who->next)
        if (only != NULL ? who == only : of == NULL || who->source == of)
            who->send(who->arg, printed.bytes, printed.length);
    text_finish(&printed);
    cJSON_Delete(message);
}

static cJSON *error_message(const problem *why)
{
    cJSON *message = json_problem(why);
    json_add_text(message, "type", "error");
    json_add(message, "id", cJSON_CreateNull());
    return message;
}

void tell_watchers(hub *h, const feed *of, cJSON *message)
{
    send_message(h, of, NULL, message);
}

void tell_problem(hub *h, const feed *of, const problem *why)
{
    send_message(h, of, NULL, error_message(why));
}

void tell_sessions_changed(hub *h)
{
    cJSON *message = cJSON_CreateObject();
    json_add_text(message, "type", "sessions");
    tell_watchers(h, NULL, message);
}

void tell_marker(hub *h, int64_t session, const cJSON *marker)
{
    cJSON *message = cJSON_Duplicate(marker, true);
    json_add_text(message, "type", "marker");
    json_add_integer(message, "session", session);
    tell_watchers(h, NULL, message);
}

void hub_announce_sessions(hub *h)
{
    pthread_mutex_lock(&h->lock);
    tell_sessions_changed(h);
    pthread_mutex_unlock(&h->lock);
}

static void lock_to_open_feed(hub *h)
{
    pthread_mutex_lock(&h->lock);
    while (h->is_starting)
        pthread_cond_wait(&h->changed, &h->lock);
}

static void leave_feed(hub *h, watcher *who)
{
    feed *left = who->source;
    who->source = NULL;
    for (const watcher *other = h->watchers; other != NULL; other = other->next)
        if (other->source == left && left != NULL)
            return;
    for (feed **link = &h->feeds; left != h->recording && *link != NULL; link = &(*link)->next) {
        if (*link == left) {
            *link = left->next;
            feed_close(left);
            return;
        }
    }
}

void close_all_feeds(hub *h)
{
    for (watcher *who = h->watchers; who != NULL; who = who->next)
        who->source = NULL;
    while (h->feeds != NULL) {
        feed *first = h->feeds;
        h->feeds = first->next;
        if (first != h->recording)
            feed_close(first);
    }
    h->recording = NULL;
}

static feed *feed_for(hub *h, const settings *wanted, problem *why)
{
    int count = 0;
    for (feed *f = h->feeds; f != NULL; f = f->next, count++)
        if (f == h->recording || (feed_is_running(f) && settings_equal(&f->wanted, wanted)))
            return f;
    if (count >= MAX_FEEDS) {
        problem_set(why, PROBLEM_BUSY, "close a tab, or watch with the same settings as another",
                    "%d different sets of counters are being watched already", MAX_FEEDS);
        return NULL;
    }
    feed *opened = feed_open(h->host, wanted, NULL, NULL, why);
    if (opened != NULL) {
        opened->next = h->feeds;
        h->feeds = opened;
        pthread_cond_broadcast(&h->changed);
    }
    return opened;
}

static bool join_feed(hub *h, watcher *who, const settings *wanted, problem *why)
{
    if ((who->source = feed_for(h, wanted, why)) == NULL)
        return false;
    cJSON *message = feed_describe(who->source);
    json_add_milliseconds(message, "now", clock_ns(CLOCK_BOOTTIME) - who->source->measuring.start_ns);
    send_message(h, NULL, who, message);
    return true;
}

void feed_watchers(hub *h)
{
    settings overview = settings_default();
    for (watcher *who = h->watchers; who != NULL; who = who->next) {
        problem why = {0};
        if (who->source != NULL || join_feed(h, who, &who->wanted, &why))
            continue;
        join_feed(h, who, &overview, &(problem){0});
        send_message(h, NULL, who, error_message(&why));
    }
}

bool watch_settings(settings *out, const cJSON *request, problem *why)
{
    static const char *const keys[] = {"type",   "counters",   "interval_ms", "per_cpu", "per_thread",
                                       "target", "no_inherit", "id",          NULL};
    *out = settings_default();
    return request == NULL || (json_check_keys(request, keys, why) && settings_from_json(out, request, why));
}

bool hub_change_watch(hub *h, watcher *who, const cJSON *request, problem *why)
{
    settings wanted;
    if (!watch_settings(&wanted, request, why))
        return false;
    bool changed = measurement_check(h->host, &wanted, why);
    lock_to_open_feed(h);
    if (changed) {
        /* First, since some drivers serve one client at a time. */
        leave_feed(h, who);
        changed = join_feed(h, who, &wanted, why);
    }
    settings_free(changed ? &who->wanted : &wanted);
    if (changed)
        who->wanted = wanted;
    feed_watchers(h);
    pthread_mutex_unlock(&h->lock);
    return changed;
}

static void remove_watcher(hub *h, watcher *who)
{
    leave_feed(h, who);
    for (watcher **link = &h->watchers; *link != NULL; link = &(*link)->next) {
        if (*link == who) {
            *link = who->next;
            break;
        }
    }
    settings_free(&who->wanted);
    free(who);
}

watcher *hub_watch(hub *h, const cJSON *request, watcher_send send, void *arg, problem *why)
{
    settings wanted;
    if (!watch_settings(&wanted, request, why))
        return NULL;
    watcher *who = malloc(sizeof *who);
    if (who == NULL) {
        settings_free(&wanted);
        (void)refuse_memory(why);
        return NULL;
    }
    lock_to_open_feed(h);
    *who = (watcher){.next = h->watchers, .wanted = wanted, .send = send, .arg = arg};
    h->watchers = who;
    if (!join_feed(h, who, &wanted, why)) {
        remove_watcher(h, who);
        who = NULL;
    }
    pthread_mutex_unlock(&h->lock);
    return who;
}

void hub_unwatch(hub *h, watcher *who)
{
    pthread_mutex_lock(&h->lock);
    remove_watcher(h, who);
    pthread_mutex_unlock(&h->lock);
}
