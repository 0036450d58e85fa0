/* A diagnosis as the document that docs/diagnosis.md describes. */
#ifndef DIAGNOSIS_JSON_H
#define DIAGNOSIS_JSON_H

#include "session/sessions.h"

/* Takes what diagnose() takes. */
cJSON *diagnose_as_json(store *sessions, const session_query *query, const char *typed_thresholds,
                        problem *why);

#endif
