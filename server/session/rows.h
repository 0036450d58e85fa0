/* Reading from a stream just the columns that some series need. */
#ifndef SESSION_ROWS_H
#define SESSION_ROWS_H

#include "session/reader.h"

/* The counts and gauges that the series are read from, each once, by stream. Free `out->indexes`. False when
 * memory runs out. */
bool series_leaves(const hws_series_set *set, series_list series, series_list *out);

/* `leaves` all lie in the stream. For the series in `with_peaks`, summary rows bring their peaks and picks.
 */
store_walker *reader_walker(reader *self, int32_t stream, series_list leaves, series_list with_peaks);

#endif
