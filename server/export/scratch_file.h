/* Room on disk for what cannot be streamed: a database being built, or an upload being checked. */
#ifndef EXPORT_SCRATCH_FILE_H
#define EXPORT_SCRATCH_FILE_H

#include <limits.h>

#include "session/sessions.h"

/* Makes a private file in $TMPDIR or else beside the store, since Android has no /tmp and elsewhere it may be
 * memory. The caller unlinks `path` and closes the file. */
FILE *scratch_file_open(const store *sessions, char path[PATH_MAX], problem *why);

#endif
