/* Judges each rule, on the whole and on each scene. */
#ifndef COMPARE_GATE_H
#define COMPARE_GATE_H

#include "compare/comparison.h"

/* Before the series are judged. Refuses a rule that does not fit its series. */
bool mark_gated_series(struct comparison *self, problem *why);
void judge_rules(struct comparison *self);

const char *gate_result_name(gate_result result);

#endif
