/* Call stacks as slices of a trace: a function's slice lasts while one sample after another is in it. */
#ifndef EXPORT_FLAME_CHART_H
#define EXPORT_FLAME_CHART_H

#include "session/reader.h"

/* Writes events of the Trace Event Format, each after a comma, as the threads of that process. */
void write_flame_chart(reader *source, time_range range, int process, text *out);

#endif
