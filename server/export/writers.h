/* One export_writer for each format. */
#ifndef EXPORT_WRITERS_H
#define EXPORT_WRITERS_H

#include "export/samples.h"

bool write_csv(export_source *source, text *out, problem *why);
bool write_json(export_source *source, text *out, problem *why);
bool write_perfetto(export_source *source, text *out, problem *why);
bool write_sqlite(export_source *source, text *out, problem *why);
bool write_folded(export_source *source, text *out, problem *why);
bool write_pprof(export_source *source, text *out, problem *why);
bool write_report(export_source *source, text *out, problem *why);

#endif
