/* A diagnosis on a terminal. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "diagnosis/diagnosis.h"

/* For under a summary: a blank line and a line for each finding, or nothing if there is none. Accepts NULL.
 */
void print_findings(const cJSON *diagnosis);

#endif
