#ifndef CLI_SCHEDULE_TABLE_H
#define CLI_SCHEDULE_TABLE_H

#include "support/json.h"

/* The first few of a summary's `threads` and `processes`. */
void print_schedule(const cJSON *summary);

#endif
