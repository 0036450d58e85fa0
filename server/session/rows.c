#include "session/rows.h"

#include <stdlib.h>

#include "session/parts.h"
#include "session/summary_rows.h"
#include "support/array.h"

static int compare_keys(const void *left, const void *right)
{
    int32_t a = *(const int32_t *)left;
    int32_t b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

bool series_leaves(const hws_series_set *set, series_list series, series_list *out)
{
    *out = (series_list){0};
    for (size_t at = 0; at < series.count; at++) {
        size_t count;
        for (const int32_t *own = hws_series_set_leaves(set, series.indexes[at], &count); count > 0;
             count--, own++) {
            if (!ARRAY_GROW(out->indexes, out->count)) {
                out->count = 0;
                return false;
            }
            out->indexes[out->count++] = hws_series_set_get(set, *own)->stream * HWS_MAX_SERIES + *own;
        }
    }
    if (out->count > 0)
        qsort(out->indexes, out->count, sizeof *out->indexes, compare_keys);
    size_t kept = 0;
    for (size_t at = 0; at < out->count; at++)
        if (kept == 0 || out->indexes[at] % HWS_MAX_SERIES != out->indexes[kept - 1])
            out->indexes[kept++] = out->indexes[at] % HWS_MAX_SERIES;
    out->count = kept;
    return true;
}

series_list reader_leaves(reader *self, series_list series)
{
    series_list leaves;
    if (!series_leaves(self->set, series, &leaves))
        (void)refuse_memory(&self->failure);
    return leaves;
}

/* Free `wanted`. */
static store_columns sample_columns(reader *source, int32_t stream, series_list leaves)
{
    uint32_t *wanted = reader_allocate(source, leaves.count, sizeof *wanted);
    store_columns columns = {.width = reader_stream(source, stream)->width, .wanted = wanted};
    for (size_t at = 0; wanted != NULL && at < leaves.count; at++) {
        const hws_series *leaf = hws_series_set_get(source->set, leaves.indexes[at]);
        if (leaf->stream == stream)
            wanted[columns.count++] = (uint32_t)leaf->column;
    }
    return columns;
}

static store_columns summary_columns(reader *source, int32_t stream, series_list leaves,
                                     series_list with_peaks)
{
    uint32_t *wanted = reader_allocate(source, 1 + 3 * leaves.count + 2 * with_peaks.count, sizeof *wanted);
    store_columns columns = {.width = source->streams[stream].summary_width, .wanted = wanted};
    if (wanted == NULL)
        return columns;
    if (with_peaks.count > 0)
        wanted[columns.count++] = SUMMARY_PICK_LENGTH;
    for (size_t at = 0; at < leaves.count; at++)
        for (int column = SUMMARY_SUM; column < (with_peaks.count > 0 ? SUMMARY_COLUMNS : SUMMARY_PICK);
             column++)
            wanted[columns.count++] = (uint32_t)(reader_summary_column(source, leaves.indexes[at]) + column);
    for (size_t at = 0; at < with_peaks.count; at++)
        for (int column = SUMMARY_LOW; column <= SUMMARY_HIGH; column++)
            wanted[columns.count++] =
                (uint32_t)(reader_summary_column(source, with_peaks.indexes[at]) + column);
    qsort(wanted, columns.count, sizeof *wanted, compare_keys); /* So that each page is read once. */
    return columns;
}

store_cursor *reader_rows(reader *self, int32_t stream, series_list series, int64_t from_ns)
{
    series_list leaves = reader_leaves(self, series);
    store_columns columns = sample_columns(self, stream, leaves);
    store_cursor *cursor = store_cursor_open(self->view, stream, 0, &columns);
    store_cursor_seek(cursor, from_ns);
    free((uint32_t *)columns.wanted);
    free(leaves.indexes);
    return cursor;
}

store_walker *reader_walker(reader *self, int32_t stream, series_list leaves, series_list with_peaks)
{
    store_columns samples = sample_columns(self, stream, leaves);
    store_columns summaries = summary_columns(self, stream, leaves, with_peaks);
    store_walker *walker = store_walker_open(self->view, stream, &samples, &summaries);
    free((uint32_t *)samples.wanted);
    free((uint32_t *)summaries.wanted);
    return walker;
}
