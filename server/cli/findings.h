/* A diagnosis on a terminal. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "session/sessions.h"

/* For under a summary: a blank line and a line for each finding of the range, or nothing if there is none. */
void print_findings_of(store *sessions, const session_query *query, problem *why);

bool print_diagnosis_of(store *sessions, const session_query *query, const char *typed_thresholds,
                        bool thresholds_alone, problem *why);

#endif
