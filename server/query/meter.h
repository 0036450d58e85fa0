/* Sums up series over windows, exactly, at a cost that hardly grows with a window's length. Windows may come
 * in any order, and are quickest in time order. A sample that a window cuts counts by its share.
 *
 * A meter may be NULL after a failure of its reader, which is harmless. */
#ifndef QUERY_METER_H
#define QUERY_METER_H

#include "session/reader.h"

typedef struct meter meter;

meter *meter_open(reader *source, series_list series);
void meter_close(meter *self);
/* Forgets the windows that were added. */
void meter_reset(meter *self);
void meter_add(meter *self, time_range window);
/* One of the meter's series over the windows added since the last reset. */
hws_reading meter_read(const meter *self, int32_t series);
/* A count's or gauge's own sum: `total` is the integer to print when the reading is exact. */
hws_sum meter_sum(const meter *self, int32_t series);

/* Where a reading's `value` and `total` could lie, since nothing tells on which side of a window's edge a cut
 * sample's events fell. A gauge could be what its whole samples say, or without any, anything. */
typedef struct meter_bounds {
    hws_reading low;
    hws_reading high;
} meter_bounds;

meter_bounds meter_read_bounds(const meter *self, int32_t series);

#endif
