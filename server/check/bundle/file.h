/* A bundle on disk: one JSON document, with a line for each call so that its owner can read it before
 * sending. */
#ifndef CHECK_BUNDLE_FILE_H
#define CHECK_BUNDLE_FILE_H

#include "check/bundle/tape.h"
#include "support/json.h"

/* `report` is what the checks gave. */
void bundle_write(text *out, const cJSON *report, const tape *answers);
/* Fills an empty tape, which must be freed either way. */
bool bundle_read(const char *path, tape *answers, problem *why);

#endif
