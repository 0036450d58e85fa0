#include "live/feed.h"

#include <stdlib.h>

#include "session/loss.h"
#include "support/clock.h"

static void catch_up(feed *f)
{
    f->told_series = f->counted.series_count;
    f->told_messages = cJSON_GetArraySize(f->counted.messages);
}

feed *feed_open(const machine *host, const settings *wanted, store *sessions, const char *name, problem *why)
{
    feed *f = calloc(1, sizeof *f);
    if (f == NULL || (f->view = live_view_new(&f->counted, &f->measuring.start_ns)) == NULL ||
        (f->events = live_events_new(&f->measuring.start_ns)) == NULL) {
        feed_close(f);
        (void)refuse_memory(why);
        return NULL;
    }
    f->measuring =
        (measurement){host,
                      &f->wanted,
                      sessions,
                      name,
                      {tally_sink(&f->counted), live_view_sink(f->view), live_events_sink(f->events)}};
    if (!settings_copy(&f->wanted, wanted, why) || !measurement_start(&f->measuring, why)) {
        feed_close(f);
        return NULL;
    }
    f->started_unix_ns = clock_ns(CLOCK_REALTIME) - (clock_ns(CLOCK_BOOTTIME) - f->measuring.start_ns);
    /* At once, so that the first watcher can lay out its charts. */
    if (!measurement_pump(&f->measuring, why)) {
        measurement_finish(&f->measuring, why, &(problem){0});
        feed_close(f);
        return NULL;
    }
    catch_up(f);
    return f;
}

void feed_close(feed *f)
{
    if (f == NULL)
        return;
    measurement_finish(&f->measuring, NULL, &(problem){0});
    live_view_free(f->view);
    live_events_free(f->events);
    tally_free(&f->counted);
    settings_free(&f->wanted);
    free(f);
}

static void add_series(const feed *f, int32_t from, int32_t to, cJSON *list)
{
    for (int32_t index = from; index < to; index++)
        if (hws_series_set_get(f->counted.set, index)->role != HWS_ROLE_INTERNAL)
            tally_describe(&f->counted, index, list);
}

static void add_messages(const feed *f, int from, int to, cJSON *list)
{
    for (int index = from; index < to; index++)
        json_add(list, NULL, cJSON_Duplicate(cJSON_GetArrayItem(f->counted.messages, index), true));
}

cJSON *feed_describe(const feed *f)
{
    cJSON *message = cJSON_CreateObject();
    json_add_text(message, "type", "feed");
    json_add_date(message, "started_at", f->started_unix_ns);
    json_add_flag(message, "simulated", machine_is_simulated(f->measuring.host));
    if (f->measuring.session_id != 0)
        json_add_integer(message, "session", f->measuring.session_id);
    else
        json_add(message, "session", cJSON_CreateNull());
    json_add(message, "settings", settings_to_json(&f->wanted));
    add_series(f, 0, f->told_series, json_add_array(message, "series"));
    add_messages(f, 0, f->told_messages, json_add_array(message, "messages"));
    return message;
}

cJSON *feed_batch(feed *f)
{
    int64_t now = clock_ns(CLOCK_BOOTTIME);
    cJSON *batch = cJSON_CreateObject();
    json_add_text(batch, "type", "batch");
    json_add_milliseconds(batch, "until", now - f->measuring.start_ns);
    live_view_take_series(f->view, batch);
    live_events_take(f->events, batch);
    add_series(f, f->told_series, f->counted.series_count, json_add_array(batch, "added"));
    add_messages(f, f->told_messages, cJSON_GetArraySize(f->counted.messages),
                 json_add_array(batch, "messages"));
    catch_up(f);
    json_add_integer(batch, "samples", f->measuring.progress.samples);
    json_add_loss(batch, &f->measuring.progress.lost);
    return batch;
}
