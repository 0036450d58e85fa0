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
    if (total->value == NULL || interval->end_ns <= total->until_ns || interval->end_ns <= interval->start_ns)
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
    write_row(total, value, total->is_new ? total->until_ns : interval->start_ns, interval->end_ns);
    total->is_new = false;
}

hws_status hws_totals_add(hws_totals *totals, hws_output *output, const hws_column *column, hws_total total,
                          const hws_interval *interval, hws_error *error)
{
    total.id = hws_counter_id(column->counter);
    total.counted = totals->joins_late && !total.counts_past ? HWS_LOAD(*total.value) : 0;
    for (hws_total *known = totals->totals; known < totals->totals + totals->count; known++) {
        if (known->value == NULL && known->id == total.id && known->reading == total.reading) {
            total.ring = known->ring;
            total.until_ns = known->until_ns;
            *known = total;
            sample(known, interval);
            return HWS_OK;
        }
    }
    if (totals->count == HWS_LENGTH(totals->totals))
        return hws_fail(error, HWS_ERR_LIMIT, "the program has too many counters");
    hws_status status = hws_add_stream(output, &(hws_stream_plan){column, 1}, &total.ring, error);
    if (status != HWS_OK)
        return status;
    /* Zero until now, which a formula over the whole run must know. A level is unknown until it is set. */
    if (total.reading != HWS_TOTAL_LEVEL && !totals->joins_late && interval->start_ns > totals->start_ns)
        write_row(&total, 0, totals->start_ns, interval->start_ns);
    sample(&total, interval);
    total.is_new = total.until_ns != 0;
    totals->totals[totals->count] = total;
    HWS_STORE(totals->count, totals->count + 1);
    return HWS_OK;
}

void hws_totals_let_go(hws_totals *totals)
{
    for (uint32_t at = 0; at < totals->count; at++)
        totals->totals[at].value = NULL;
}

void hws_totals_sample(hws_totals *totals, const hws_interval *interval)
{
    for (uint32_t at = 0, count = HWS_LOAD(totals->count); at < count; at++)
        sample(&totals->totals[at], interval);
}
