/* The `totals` table, for people who use SQL. hwscope itself never reads it. */
#include "measure/settle.h"

#include <stdlib.h>

#include "query/meter.h"
#include "session/parts.h"

static store_total *measure_totals(reader *source, size_t *count)
{
    series_list series;
    if (!reader_select(source, NULL, &series, &source->failure))
        return NULL;
    store_total *totals = reader_allocate(source, series.count, sizeof *totals);
    meter *whole = meter_open(source, series);
    meter_add(whole, reader_whole(source));
    for (*count = 0; totals != NULL && *count < series.count; ++*count) {
        int32_t index = series.indexes[*count];
        hws_reading reading = meter_read(whole, index);
        totals[*count] = (store_total){.series = index,
                                       .exact = reading.exact,
                                       .exact_total = meter_sum(whole, index).total,
                                       .total = reading.total,
                                       .mean = reading.value,
                                       .coverage = reading.coverage};
    }
    meter_close(whole);
    free(series.indexes);
    return totals;
}

void sessions_settle(store *sessions)
{
    for (int64_t id = INT64_MAX; (id = store_find_unsettled(sessions, id)) != 0;) {
        problem why;
        size_t count = 0;
        reader *source = reader_open(sessions, id, &why);
        bool has_ended = source != NULL && reader_session(source)->state != STORE_RECORDING;
        store_total *totals = has_ended ? measure_totals(source, &count) : NULL;
        bool measured = totals != NULL && reader_succeeded(source, &why);
        reader_close(source);
        if (measured)
            store_settle(sessions, id, totals, count, &(store_error){0});
        free(totals);
    }
}
