/* What limits a session or a range of it. docs/diagnosis.md describes the rules and the document. */
#ifndef DIAGNOSIS_DIAGNOSIS_H
#define DIAGNOSIS_DIAGNOSIS_H

#include "session/sessions.h"

/* {limit, title, findings, missing, timeline, thresholds, ...}. `typed_thresholds` is NULL or such as
 * "target_fps=30,overdraw=2.5". The timeline is judged in at most `query->points` steps. */
cJSON *diagnose_session(store *sessions, const session_query *query, const char *typed_thresholds,
                        problem *why);

#endif
