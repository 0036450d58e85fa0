#include "explain/windows.h"

#include "support/array.h"

bool windows_add(windows *self, time_range range)
{
    if (self->count > 0 && range.from_ns < self->items[self->count - 1].to_ns)
        range.from_ns = self->items[self->count - 1].to_ns;
    if (range.to_ns <= range.from_ns)
        return true;
    if (!ARRAY_GROW(self->items, self->count))
        return false;
    self->items[self->count++] = range;
    self->total_ns += range.to_ns - range.from_ns;
    return true;
}

static size_t first_ending_after(const windows *self, int64_t time_ns)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (self->items[middle].to_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool windows_add_within(windows *self, time_range range, const windows *within)
{
    if (within == NULL)
        return windows_add(self, range);
    for (size_t at = first_ending_after(within, range.from_ns);
         at < within->count && within->items[at].from_ns < range.to_ns; at++)
        if (!windows_add(self, range_within(range, within->items[at])))
            return false;
    return true;
}

int64_t windows_overlap(const windows *self, time_range range)
{
    if (self == NULL)
        return range.to_ns - range.from_ns;
    int64_t overlap_ns = 0;
    for (size_t at = first_ending_after(self, range.from_ns);
         at < self->count && self->items[at].from_ns < range.to_ns; at++) {
        overlap_ns += range_length(range_within(range, self->items[at]));
    }
    return overlap_ns;
}

bool windows_hold(const windows *self, int64_t time_ns)
{
    return windows_overlap(self, (time_range){time_ns, time_ns + 1}) > 0;
}
