/* Arithmetic on ranges of time. */
#ifndef SESSION_RANGES_H
#define SESSION_RANGES_H

#include "session/reader.h"

static inline int64_t range_length(time_range range)
{
    return range.to_ns - range.from_ns;
}

/* What two ranges have in common. It ends before it starts if there is nothing. */
static inline time_range range_within(time_range a, time_range b)
{
    return (time_range){a.from_ns > b.from_ns ? a.from_ns : b.from_ns, a.to_ns < b.to_ns ? a.to_ns : b.to_ns};
}

#endif
