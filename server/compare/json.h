/* A comparison as the document that docs/compare.md describes. */
#ifndef COMPARE_JSON_H
#define COMPARE_JSON_H

#include "support/json.h"

struct comparison;

cJSON *comparison_json(const struct comparison *self, problem *why);

#endif
