/* Reads from one stream just the columns that some series need. */
#ifndef QUERY_TAP_H
#define QUERY_TAP_H

#include "session/parts.h"
#include "session/summary_rows.h"

/* A count or gauge, and where it stands in a row. */
typedef struct tap_leaf {
    int32_t series;
    hws_kind kind;
    uint32_t sample_at;
    uint32_t summary_at;
} tap_leaf;

typedef struct tap {
    store_walker *walker;
    tap_leaf *leaves;
    size_t count;
} tap;

/* `leaves` all lie in the stream. For the series in `with_peaks`, summary rows bring their peaks and picks.
 */
void tap_open(tap *self, reader *source, int32_t stream, series_list leaves, series_list with_peaks);
void tap_close(tap *self); /* Accepts {0}. */

/* Adds a row of any level to `sums`, which is indexed by series. Only a sample may lie partly outside. */
void tap_add(const tap *self, int level, const int64_t *row, int64_t inside_ns, hws_sum *sums);

#endif
