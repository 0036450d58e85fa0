#include "live/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHORTEST_CELL_NS INT64_C(500000000)
/* A cell stops waiting for a stream that is this many cells behind. */
enum { PATIENCE = LIVE_GRID_CELLS / 2 };

static bool fit_to(live_grid *grid, const tally *counted)
{
    for (int slot = 0; grid->series_count < counted->series_count && slot < LIVE_GRID_CELLS; slot++) {
        hws_sum *sums = realloc(grid->sums[slot], counted->series_count * sizeof *sums);
        if (sums == NULL)
            return false;
        memset(sums + grid->series_count, 0, (counted->series_count - grid->series_count) * sizeof *sums);
        grid->sums[slot] = sums;
    }
    grid->series_count = counted->series_count;
    if (grid->cell_ns == 0) {
        grid->cell_ns = SHORTEST_CELL_NS;
        for (int32_t stream = 0; stream < counted->stream_count; stream++)
            if (counted->streams[stream].period_ns > grid->cell_ns)
                grid->cell_ns = counted->streams[stream].period_ns;
    }
    return true;
}

void live_grid_add_row(live_grid *grid, const tally *counted, int32_t stream, const int64_t *row,
                       int64_t start_ns)
{
    if (!fit_to(grid, counted))
        return;
    int64_t from = row[HWS_ROW_START] - start_ns;
    int64_t to = row[HWS_ROW_END] - start_ns;
    int64_t last = (to - 1) / grid->cell_ns;
    for (int64_t cell = last; cell >= 0 && cell > last - LIVE_GRID_CELLS && (cell + 1) * grid->cell_ns > from;
         cell--) {
        int slot = (int)(cell % LIVE_GRID_CELLS);
        if (grid->cell_in_slot[slot] > cell)
            continue;
        if (grid->cell_in_slot[slot] < cell)
            memset(grid->sums[slot], 0, grid->series_count * sizeof(hws_sum));
        grid->cell_in_slot[slot] = cell;
        int64_t begin = cell * grid->cell_ns;
        int64_t end = begin + grid->cell_ns;
        tally_add_row(counted, stream, row, (to < end ? to : end) - (from > begin ? from : begin),
                      grid->sums[slot]);
    }
}

void live_grid_read(const live_grid *grid, const tally *counted, int32_t series, int64_t start_ns,
                    int64_t now_ns, int64_t *next_cell, live_points *points)
{
    if (series >= grid->series_count)
        return;
    size_t count;
    const int32_t *leaves = hws_series_set_leaves(counted->set, series, &count);
    int64_t until_ns = now_ns;
    for (size_t at = 0; at < count; at++) {
        const tally_stream *stream = &counted->streams[hws_series_set_get(counted->set, leaves[at])->stream];
        until_ns = stream->until_ns < until_ns ? stream->until_ns : until_ns;
    }
    int64_t current = (now_ns - start_ns) / grid->cell_ns;
    int64_t complete = (until_ns - start_ns) / grid->cell_ns;
    if (*next_cell < current - LIVE_GRID_CELLS)
        *next_cell = current - LIVE_GRID_CELLS;
    for (; *next_cell < complete || *next_cell < current - PATIENCE; ++*next_cell) {
        int slot = (int)(*next_cell % LIVE_GRID_CELLS);
        double value = grid->cell_in_slot[slot] == *next_cell
                           ? hws_series_read(counted->set, series, grid->sums[slot]).value
                           : NAN;
        live_points_add(points, (*next_cell + 1) * grid->cell_ns, value, value, value);
    }
}

void live_grid_free(live_grid *grid)
{
    for (int slot = 0; slot < LIVE_GRID_CELLS; slot++)
        free(grid->sums[slot]);
}
