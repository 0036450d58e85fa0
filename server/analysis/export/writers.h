/* One export_writer for each format. */
#ifndef ANALYSIS_EXPORT_WRITERS_H
#define ANALYSIS_EXPORT_WRITERS_H

#include "analysis/export/samples.h"

bool write_csv(export_source *source, text *out, problem *why);
bool write_json(export_source *source, text *out, problem *why);
bool write_trace(export_source *source, text *out, problem *why);
bool write_sqlite(export_source *source, text *out, problem *why);
bool write_report(export_source *source, text *out, problem *why);

#endif
