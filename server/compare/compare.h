/* Comparing two groups of sessions, and gating on the result. docs/compare.md describes it. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "compare/query.h"
#include "session/sessions.h"

struct comparison; /* See comparison.h. */

/* The query's strings must outlast the result. A gate that fails or could not measure is an answer, not a
 * problem. */
struct comparison *compare_runs(store *sessions, const compare_query *query, problem *why);
void comparison_free(struct comparison *self); /* Accepts NULL. */

#endif
