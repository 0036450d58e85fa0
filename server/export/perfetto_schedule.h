/* The scheduling in a Perfetto trace: a track for each CPU, and one for the states of each of the target's
 * threads. */
#ifndef EXPORT_PERFETTO_SCHEDULE_H
#define EXPORT_PERFETTO_SCHEDULE_H

#include "session/reader.h"

/* Writes trace events, each after a comma. They use the process numbers 1001 and 1002. */
void perfetto_write_schedule(reader *source, time_range range, text *out);

#endif
