/* Sampling with no interval: the library's user takes each sample and reads its values by id. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/sampling/ring.h"
#include "core/sampling/sampler.h"
#include "core/series/set.h"

static void add_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    hws_sampler *sampler = self;
    size_t stride = HWS_ROW_HEAD + (size_t)sampler->rings[stream]->stream.width;
    for (int32_t index = 0; index < sampler->sum_count; index++) {
        const hws_series *series = hws_series_set_get(sampler->series, index);
        if (series->stream != stream || series->kind == HWS_DERIVED)
            continue;
        for (const int64_t *row = rows; row < rows + count * stride; row += stride) {
            int64_t row_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
            hws_sum_add(&sampler->sums[index], series->kind, row[HWS_ROW_HEAD + series->column], row_ns,
                        row_ns);
        }
    }
}

hws_status hws_sampler_sample(hws_sampler *sampler, hws_error *error)
{
    if (!sampler->is_running || sampler->options.interval_ns != 0)
        return hws_fail(error, HWS_ERR_INVALID, "only a started sampler with no interval is sampled by hand");
    hws_pacing_step(sampler, false);
    int32_t count = hws_series_set_count(sampler->series);
    if (count > sampler->sum_count) {
        hws_sum *sums = realloc(sampler->sums, (size_t)count * sizeof *sums);
        if (sums == NULL)
            return hws_fail_memory(error);
        sampler->sums = sums;
        sampler->sum_count = count;
    }
    if (count > 0)
        memset(sampler->sums, 0, (size_t)count * sizeof *sampler->sums);
    hws_drain_rows(sampler, sampler->ring_count, &(hws_sink){.self = sampler, .rows = add_rows});
    return HWS_OK;
}

static hws_status find(const hws_sampler *sampler, uint32_t id, int32_t *index)
{
    if (sampler->options.interval_ns != 0)
        return HWS_ERR_INVALID;
    *index = hws_series_set_find_id(sampler->series, id);
    if (*index == HWS_NONE)
        return HWS_ERR_UNKNOWN_COUNTER;
    return *index < sampler->sum_count ? HWS_OK : HWS_ERR_NOT_MEASURED;
}

hws_status hws_sampler_raw(const hws_sampler *sampler, uint32_t id, int64_t *out)
{
    int32_t index;
    hws_status status = find(sampler, id, &index);
    if (status != HWS_OK)
        return status;
    if (hws_series_set_get(sampler->series, index)->kind != HWS_COUNT)
        return HWS_ERR_INVALID;
    if (isnan(hws_series_read(sampler->series, index, sampler->sums).total))
        return HWS_ERR_NOT_MEASURED;
    *out = sampler->sums[index].total;
    return HWS_OK;
}

hws_status hws_sampler_value(const hws_sampler *sampler, uint32_t id, double *out)
{
    int32_t index;
    hws_status status = find(sampler, id, &index);
    if (status != HWS_OK)
        return status;
    hws_reading reading = hws_series_read(sampler->series, index, sampler->sums);
    double value =
        hws_series_has_total(hws_series_set_get(sampler->series, index)) ? reading.total : reading.value;
    if (isnan(value))
        return HWS_ERR_NOT_MEASURED;
    *out = value;
    return HWS_OK;
}
