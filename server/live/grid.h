/* Live values of formulas whose inputs lie in several streams, such as GPU cycles per frame. Their rows
 * neither line up nor arrive together, so they are shared out over a coarse grid, and a cell waits for all
 * its inputs. */
#ifndef LIVE_GRID_H
#define LIVE_GRID_H

#include "live/points.h"
#include "measure/tally.h"

enum { LIVE_GRID_CELLS = 16 };

/* Start from {0}. Cell n covers its length times n onwards from the start, and lives in slot n % CELLS. */
typedef struct live_grid {
    hws_sum *sums[LIVE_GRID_CELLS];
    int64_t cell_in_slot[LIVE_GRID_CELLS];
    int32_t series_count;
    int64_t cell_ns;
} live_grid;

void live_grid_add_row(live_grid *grid, const tally *counted, int32_t stream, const int64_t *row,
                       int64_t start_ns);
/* Adds a point for each cell from *next_cell on that is complete for this series, and advances it. */
void live_grid_read(const live_grid *grid, const tally *counted, int32_t series, int64_t start_ns,
                    int64_t now_ns, int64_t *next_cell, live_points *points);
void live_grid_free(live_grid *grid);

#endif
