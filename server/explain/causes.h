/* Giving one slow episode its cause. */
#ifndef EXPLAIN_CAUSES_H
#define EXPLAIN_CAUSES_H

#include "explain/inquiry.h"

/* Fills in all but the episode's ranges and usual length, from the inquiry's two activities. */
void find_cause(const inquiry *self, slow_episode *slow);

#endif
