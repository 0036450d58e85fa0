/* An explanation in words. */
#ifndef EXPLAIN_WORDING_H
#define EXPLAIN_WORDING_H

#include "explain/result.h"

const char *cause_name(cause which);

/* "blocked 85 ms in wait_for_mesh, while thread "streamer" ran inflate" */
void word_slow_episode(text *out, const slow_episode *slow);
/* "19 in solve_contacts" */
void word_cause_total(text *out, const cause_total *total);
/* "31 slow frames: 19 in solve_contacts, 8 waiting for streamer, 4 displaced by backup" */
void word_explanation(text *out, const explanation *found);
/* "96" or "4.2": whole ms from 10. */
void word_milliseconds(text *out, int64_t ns);

#endif
