/* Why each slow frame or span of a range was slow. docs/explain.md describes the method. */
#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include "explain/result.h"

/* Of the frames that touch the range or, with a `span`, of the spans so named. NULL comes with a problem. */
explanation *explain(reader *source, time_range range, const char *span, problem *why);
void explanation_free(explanation *self); /* Accepts NULL. */

#endif
