#include "query/tap.h"

#include <stdlib.h>

static int compare_keys(const void *left, const void *right)
{
    int32_t a = *(const int32_t *)left;
    int32_t b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

series_list reader_leaves(reader *self, series_list series)
{
    series_list leaves = {0};
    for (size_t at = 0; at < series.count; at++) {
        size_t count;
        const int32_t *own = hws_series_set_leaves(self->set, series.indexes[at], &count);
        for (; count > 0 && reader_grow(self, &leaves.indexes, leaves.count, sizeof *own); count--, own++)
            leaves.indexes[leaves.count++] =
                hws_series_set_get(self->set, *own)->stream * HWS_MAX_SERIES + *own;
    }
    if (leaves.count == 0)
        return leaves;
    qsort(leaves.indexes, leaves.count, sizeof *leaves.indexes, compare_keys);
    size_t kept = 0;
    for (size_t at = 0; at < leaves.count; at++)
        if (kept == 0 || leaves.indexes[at] % HWS_MAX_SERIES != leaves.indexes[kept - 1])
            leaves.indexes[kept++] = leaves.indexes[at] % HWS_MAX_SERIES;
    leaves.count = kept;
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

void tap_open(tap *self, reader *source, int32_t stream, series_list leaves, series_list with_peaks)
{
    *self = (tap){.leaves = reader_allocate(source, leaves.count, sizeof(tap_leaf))};
    for (; self->leaves != NULL && self->count < leaves.count; self->count++) {
        int32_t index = leaves.indexes[self->count];
        const hws_series *leaf = hws_series_set_get(source->set, index);
        self->leaves[self->count] =
            (tap_leaf){.series = index,
                       .kind = leaf->kind,
                       .sample_at = HWS_ROW_HEAD + (uint32_t)leaf->column,
                       .summary_at = HWS_ROW_HEAD + (uint32_t)reader_summary_column(source, index)};
    }
    store_columns samples = sample_columns(source, stream, leaves);
    store_columns summaries = summary_columns(source, stream, leaves, with_peaks);
    self->walker = store_walker_open(source->view, stream, &samples, &summaries);
    free((uint32_t *)samples.wanted);
    free((uint32_t *)summaries.wanted);
}

void tap_close(tap *self)
{
    store_walker_close(self->walker);
    free(self->leaves);
}

void tap_add(const tap *self, int level, const int64_t *row, int64_t inside_ns, hws_sum *sums)
{
    int64_t row_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
    for (const tap_leaf *leaf = self->leaves; leaf < self->leaves + self->count; leaf++)
        if (level == 0)
            hws_sum_add(&sums[leaf->series], leaf->kind, row[leaf->sample_at], row_ns, inside_ns);
        else
            sum_merge(&sums[leaf->series], summary_sum(row + leaf->summary_at, leaf->kind, row_ns));
}
