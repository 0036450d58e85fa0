/* One interval, measured on the spot. */
#include "live/hub_state.h"

#include "support/clock.h"

#define LONGEST_INTERVAL_NS (10 * NS_PER_S)

static cJSON *report(const measurement *m, const tally *counted)
{
    cJSON *document = cJSON_CreateObject();
    json_add_milliseconds(document, "duration_ms", m->progress.stop_ns - m->progress.start_ns);
    json_add_flag(document, "simulated", machine_is_simulated(m->host));
    cJSON *series = json_add_array(document, "series");
    for (int32_t index = 0; index < counted->series_count; index++)
        if (hws_series_set_get(counted->set, index)->role == HWS_ROLE_CHOSEN)
            tally_report(counted, index, series);
    json_add(document, "messages", cJSON_Duplicate(counted->messages, true));
    return document;
}

cJSON *hub_now(hub *h, const cJSON *request, problem *why)
{
    settings wanted;
    if (!watch_settings(&wanted, request, why))
        return NULL;
    wanted.duration_ns = wanted.interval_ns;
    tally counted = {0};
    measurement m = {h->host, &wanted, .sinks = {tally_sink(&counted)}};
    cJSON *document = NULL;
    if (wanted.interval_ns > LONGEST_INTERVAL_NS) {
        problem_set(why, PROBLEM_INVALID, "record a session for anything longer",
                    "interval_ms must be at most 10000 here");
    } else if (measurement_start(&m, why)) {
        struct timespec interval = timespec_of(wanted.interval_ns);
        nanosleep(&interval, NULL);
        measurement_finish(&m, NULL, why);
        document = report(&m, &counted);
    }
    tally_free(&counted);
    settings_free(&wanted);
    return document;
}
