#include "annotate/totals.h"

static void write_row(hws_total *total, int64_t value, int64_t start_ns, int64_t end_ns)
{
    int64_t *row = hws_row_begin(total->ring);
    if (row == NULL)
        return;
    row[0] = value;
    hws_row_commit(total->ring, start_ns, end_ns);
    total->counted = (int64_t)((uint64_t)total->counted + (uint64_t)value);
    total->until_ns = end_ns;
}

static void sample(hws_total *total, const hws_interval *interval)
{
    if (interval->end_ns <= total->until_ns)
        return;
    int64_t value = HWS_LOAD(*total->value);
    if (total->reading == HWS_TOTAL_GROWTH) {
        value = (int64_t)((uint64_t)value - (uint64_t)total->counted);
    } else if (total->reading == HWS_TOTAL_AT_END) {
        value = interval->last ? value : 0;
    } else if (total->reading == HWS_TOTAL_HIGHEST) {
        int64_t peak = __atomic_exchange_n(total->recent_peak, 0, __ATOMIC_RELAXED);
        value = peak > value ? peak : value;
    }
    write_row(total, value, interval->start_ns, interval->end_ns);
}

hws_status hws_totals_add(hws_totals *totals, hws_output *output, const hws_column *column, hws_total total,
                          const hws_interval *interval, hws_error *error)
{
    hws_status status = hws_add_stream(output, &(hws_stream_plan){column, 1}, &total.ring, error);
    if (status != HWS_OK)
        return status;
    /* Zero until now, which a formula over the whole run must know. A level is unknown until it is set. */
    if (total.reading != HWS_TOTAL_LEVEL && interval->start_ns > totals->start_ns)
        write_row(&total, 0, totals->start_ns, interval->start_ns);
    sample(&total, interval);
    totals->totals[totals->count] = total;
    HWS_STORE(totals->count, totals->count + 1);
    return HWS_OK;
}

void hws_totals_sample(hws_totals *totals, const hws_interval *interval)
{
    for (uint32_t at = 0, count = HWS_LOAD(totals->count); at < count; at++)
        sample(&totals->totals[at], interval);
}
