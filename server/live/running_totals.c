#include "live/running_totals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "session/loss.h"
#include "support/array.h"
#include "support/clock.h"
#include "support/series_json.h"

#define WATCHED_FOR_NS (300 * NS_PER_S)
#define INTERVAL_NS NS_PER_S

void running_totals_begin(running_totals *totals, const machine *host)
{
    tally_free(&totals->since_start);
    tally_free(&totals->recent);
    for (size_t at = 0; at < totals->series_count; at++) {
        totals->series[at].earlier = totals->series[at].total;
        totals->series[at].recent = (hws_reading){.value = NAN, .coverage = NAN};
    }
    loss_add(&totals->earlier_loss, &totals->measuring.progress.lost);
    totals->wanted = (settings){.interval_ns = INTERVAL_NS};
    totals->measuring = (measurement){
        host, &totals->wanted, .sinks = {tally_sink(&totals->since_start), tally_sink(&totals->recent)}};
    totals->is_ready = false;
    totals->taken_ns = clock_ns(CLOCK_BOOTTIME);
}

bool running_totals_want(running_totals *totals, const machine *host, problem *why)
{
    totals->wanted_until_ns = clock_ns(CLOCK_BOOTTIME) + WATCHED_FOR_NS;
    if (totals->measuring.sampler != NULL)
        return true;
    running_totals_begin(totals, host);
    return measurement_start(&totals->measuring, why);
}

static running_series *find_series(running_totals *totals, int32_t index)
{
    const char *name = hws_series_set_get(totals->since_start.set, index)->name;
    for (running_series *known = totals->series; known < totals->series + totals->series_count; known++)
        if (strcmp(json_text(known->described->child, "name", ""), name) == 0)
            return known;
    cJSON *described = cJSON_CreateArray();
    running_series *added = tally_describe(&totals->since_start, index, described) != NULL
                                ? ARRAY_ADD(totals->series, totals->series_count)
                                : NULL;
    if (added != NULL)
        added->described = described;
    else
        cJSON_Delete(described);
    return added;
}

/* Scaling for multiplexing can lower a total, which Prometheus would take for a restart. It then waits. */
static void raise_total(running_series *series, hws_reading reading, hws_sum sum)
{
    running_total next = {true, series->earlier.exact + (reading.exact ? sum.total : 0),
                          series->earlier.rest + (reading.exact ? 0 : reading.total)};
    if (isfinite(next.rest) &&
        (double)(next.exact - series->total.exact) + (next.rest - series->total.rest) >= 0)
        series->total = next;
}

void running_totals_take(running_totals *totals)
{
    for (int32_t index = 0; index < totals->since_start.series_count && index < totals->recent.series_count;
         index++) {
        bool is_shown = hws_series_set_get(totals->since_start.set, index)->role != HWS_ROLE_INTERNAL;
        running_series *series = is_shown ? find_series(totals, index) : NULL;
        if (series == NULL)
            continue;
        series->recent = tally_read(&totals->recent, index);
        raise_total(series, tally_read(&totals->since_start, index), totals->since_start.sums[index]);
    }
    tally_clear(&totals->recent);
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
        running_totals_take(totals);
        totals->taken_ns = now;
        totals->is_ready = true;
    }
    return !is_over;
}

cJSON *running_totals_report(const running_totals *totals)
{
    cJSON *document = cJSON_CreateObject();
    json_add_flag(document, "simulated", machine_is_simulated(totals->measuring.host));
    hws_loss loss = totals->earlier_loss;
    loss_add(&loss, &totals->measuring.progress.lost);
    json_add_loss(document, &loss);
    cJSON *list = json_add_array(document, "series");
    for (const running_series *series = totals->series; series < totals->series + totals->series_count;
         series++) {
        cJSON *entry = json_add(list, NULL, cJSON_Duplicate(series->described->child, true));
        running_total total = series->total;
        json_add_number(entry, "value", series->recent.value);
        json_add_total(entry,
                       (hws_reading){.total = total.is_measured ? (double)total.exact + total.rest : NAN,
                                     .exact = total.is_measured && total.rest == 0},
                       (hws_sum){.total = total.exact});
        json_add_number(entry, "coverage", series->recent.coverage);
    }
    json_add(document, "messages", cJSON_Duplicate(totals->since_start.messages, true));
    return document;
}

void running_totals_free(running_totals *totals)
{
    measurement_finish(&totals->measuring, NULL, &(problem){0});
    tally_free(&totals->since_start);
    tally_free(&totals->recent);
    for (size_t at = 0; at < totals->series_count; at++)
        cJSON_Delete(totals->series[at].described);
    free(totals->series);
}
