/* The hub's life, and the thread that pumps every feed at once so that they share a wake-up. */
#include <math.h>
#include <stdlib.h>

#include "live/hub_state.h"
#include "support/clock.h"

/* hwscope's own share of one core, over the last few seconds. */
typedef struct {
    int64_t wall_ns;
    int64_t cpu_ns;
    double percent;
} own_cost;

static void update_cost(own_cost *cost)
{
    int64_t wall_ns = clock_ns(CLOCK_MONOTONIC);
    if (wall_ns - cost->wall_ns < (isnan(cost->percent) ? NS_PER_S / 2 : 2 * NS_PER_S))
        return;
    int64_t cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    double percent = 100.0 * (double)(cpu_ns - cost->cpu_ns) / (double)(wall_ns - cost->wall_ns);
    *cost = (own_cost){wall_ns, cpu_ns, cost->wall_ns != 0 ? percent : NAN};
}

static bool is_watched(const hub *h, const feed *f)
{
    const watcher *who = h->watchers;
    while (who != NULL && who->source != f)
        who = who->next;
    return who != NULL;
}

static void pump_feed(hub *h, feed *f, const own_cost *cost)
{
    bool watched = is_watched(h, f);
    live_view_set_watched(f->view, watched);
    problem why = {0};
    measurement_drain(&f->measuring);
    if (measurement_commit_is_due(&f->measuring)) {
        h->commit_is_due = true;
        pthread_cond_signal(&h->to_store);
    }
    if (f->measuring.progress.finished && f == h->recording)
        ask_to_end_recording(h);
    else if (f->measuring.progress.finished)
        measurement_stop(&f->measuring);
    if (watched) {
        cJSON *batch = feed_batch(f);
        json_add_number(batch, "own_cpu_percent", cost->percent);
        tell_watchers(h, f, batch);
    }
    if (!feed_is_running(f)) {
        problem_set(&why, PROBLEM_CANNOT_MEASURE,
                    "choose another target, or an app, which is followed through restarts",
                    "the process that was being watched has exited");
        tell_problem(h, f, &why);
    }
}

static bool has_work(const hub *h)
{
    const feed *f = h->feeds;
    while (f != NULL && !feed_is_running(f))
        f = f->next;
    return f != NULL || h->ending != NULL || h->totals.measuring.sampler != NULL;
}

static void *run_pump(void *arg)
{
    hub *h = arg;
    own_cost cost = {.percent = NAN};
    int64_t due_ns = 0;
    pthread_mutex_lock(&h->lock);
    while (!h->is_closing) {
        if (!has_work(h)) {
            pthread_cond_wait(&h->changed, &h->lock);
            cost = (own_cost){.percent = NAN};
            /* Just after the first sample of the default interval, so that charts begin at once. */
            due_ns = clock_ns(CLOCK_MONOTONIC) + DEFAULT_INTERVAL_NS * 5 / 4;
        } else if (clock_ns(CLOCK_MONOTONIC) < due_ns) {
            struct timespec due = timespec_of(due_ns);
            pthread_cond_timedwait(&h->changed, &h->lock, &due);
        } else {
            int64_t began_ns = clock_ns(CLOCK_MONOTONIC);
            update_cost(&cost);
            /* The store is slow to take the recording's end, and the watchers need not wait for that. */
            if (h->ending != NULL)
                feed_watchers(h);
            for (feed *f = h->feeds; f != NULL; f = f->next)
                if (feed_is_running(f))
                    pump_feed(h, f, &cost);
            if (running_totals_pump(&h->totals))
                pthread_cond_broadcast(&h->changed);
            /* However long that took, requests get their turn at the lock. */
            int64_t earliest_ns = clock_ns(CLOCK_MONOTONIC) + PUMP_PERIOD_NS / 10;
            due_ns = began_ns + PUMP_PERIOD_NS > earliest_ns ? began_ns + PUMP_PERIOD_NS : earliest_ns;
        }
    }
    pthread_mutex_unlock(&h->lock);
    return NULL;
}

static void ask_threads_to_end(hub *h)
{
    pthread_mutex_lock(&h->lock);
    h->is_closing = true;
    pthread_cond_broadcast(&h->changed);
    pthread_cond_signal(&h->to_store);
    pthread_mutex_unlock(&h->lock);
}

hub *hub_open(const machine *host, store *sessions)
{
    hub *h = malloc(sizeof *h);
    if (h == NULL)
        return NULL;
    *h = (hub){.host = host,
               .sessions = sessions,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .to_store = PTHREAD_COND_INITIALIZER};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&h->changed, &monotonic);
    if (pthread_create(&h->pump, NULL, run_pump, h) != 0) {
        free(h);
        return NULL;
    }
    if (pthread_create(&h->keeper, NULL, run_keeper, h) != 0) {
        ask_threads_to_end(h);
        pthread_join(h->pump, NULL);
        free(h);
        return NULL;
    }
    pthread_setname_np(h->pump, "hws-pump");
    pthread_setname_np(h->keeper, "hws-store");
    return h;
}

void hub_close(hub *h)
{
    if (h == NULL)
        return;
    hub_finish_recording(h);
    ask_threads_to_end(h);
    pthread_join(h->pump, NULL);
    pthread_join(h->keeper, NULL);
    close_all_feeds(h);
    running_totals_free(&h->totals);
    free(h);
}

cJSON *hub_totals(hub *h, problem *why)
{
    pthread_mutex_lock(&h->lock);
    bool samples = running_totals_want(&h->totals, h->host, why);
    pthread_cond_broadcast(&h->changed);
    while (samples && !h->totals.is_ready)
        pthread_cond_wait(&h->changed, &h->lock);
    cJSON *document = samples ? running_totals_report(&h->totals) : NULL;
    pthread_mutex_unlock(&h->lock);
    return document;
}
