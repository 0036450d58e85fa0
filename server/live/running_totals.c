#include "live/running_totals.h"

#include <math.h>

#include "support/clock.h"

#define WATCHED_FOR_NS (300 * NS_PER_S)
#define INTERVAL_NS NS_PER_S

bool running_totals_want(running_totals *totals, const machine *host, problem *why)
{
    totals->wanted_until_ns = clock_ns(CLOCK_BOOTTIME) + WATCHED_FOR_NS;
    if (totals->measuring.sampler != NULL)
        return true;
    if (totals->series == NULL && (totals->series = cJSON_CreateObject()) == NULL)
        return refuse_memory(why);
    tally_free(&totals->counted);
    totals->earlier_lost_samples += totals->measuring.progress.lost_samples;
    totals->wanted = (settings){.interval_ns = INTERVAL_NS};
    totals->measuring = (measurement){host, &totals->wanted, .sinks = {tally_sink(&totals->counted)}};
    totals->is_ready = false;
    totals->taken_ns = clock_ns(CLOCK_BOOTTIME);
    return measurement_start(&totals->measuring, why);
}

/* Each window is scaled for multiplexing by itself: scaling the sum since the start could make a total fall.
 */
static void take_window(running_totals *totals)
{
    cJSON *fresh = cJSON_CreateArray();
    for (int32_t index = 0; index < totals->counted.series_count; index++) {
        if (hws_series_set_get(totals->counted.set, index)->role == HWS_ROLE_INTERNAL)
            continue;
        cJSON *entry = cJSON_DetachItemViaPointer(fresh, tally_report(&totals->counted, index, fresh));
        const char *name = json_text(entry, "name", "");
        double before = json_number(json_get(totals->series, name), "total");
        double more = json_number(entry, "total");
        double total = isnan(before) ? more : before + fmax(more, 0);
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "total");
        if (total >= 1e15 && total < 0x1p63)
            json_add_integer(entry, "total", (int64_t)total);
        else
            json_add_number(entry, "total", total);
        cJSON_DeleteItemFromObjectCaseSensitive(totals->series, name);
        json_add(totals->series, name, entry);
    }
    cJSON_Delete(fresh);
    tally_clear(&totals->counted);
}

bool running_totals_pump(running_totals *totals)
{
    if (totals->measuring.sampler == NULL)
        return false;
    measurement_pump(&totals->measuring, &(problem){0});
    int64_t now = clock_ns(CLOCK_BOOTTIME);
    bool is_over = now > totals->wanted_until_ns;
    if (is_over)
        measurement_finish(&totals->measuring, NULL, &(problem){0});
    /* Longer than the interval, so that every stream has a row in every window. */
    if (is_over || now - totals->taken_ns > INTERVAL_NS + PUMP_PERIOD_NS / 2) {
        take_window(totals);
        totals->taken_ns = now;
        totals->is_ready = true;
    }
    return !is_over;
}

cJSON *running_totals_report(const running_totals *totals)
{
    cJSON *document = cJSON_CreateObject();
    json_add_flag(document, "simulated", machine_is_simulated(totals->measuring.host));
    json_add_integer(document, "lost_samples",
                     totals->earlier_lost_samples + totals->measuring.progress.lost_samples);
    cJSON *series = json_add_array(document, "series");
    for (const cJSON *entry = totals->series->child; entry != NULL; entry = entry->next)
        json_add(series, NULL, cJSON_Duplicate(entry, true));
    json_add(document, "messages", cJSON_Duplicate(totals->counted.messages, true));
    return document;
}

void running_totals_free(running_totals *totals)
{
    measurement_finish(&totals->measuring, NULL, &(problem){0});
    tally_free(&totals->counted);
    cJSON_Delete(totals->series);
}
