/* What a measurement lost, in the same JSON and the same words for every output. */
#ifndef SESSION_LOSS_H
#define SESSION_LOSS_H

#include "hwscope/sampler.h"
#include "storage/store.h"
#include "support/json.h"

/* "samples", "frames" and so on. */
const char *loss_kind_name(hws_loss_kind kind);

void loss_add(hws_loss *sum, const hws_loss *more);
bool loss_is_any(const hws_loss *loss);
/* Whether any of this kind is or may be among it. An answer that rests on that kind is then incomplete. */
bool loss_touches(const hws_loss *loss, hws_loss_kind kind);

/* Adds lost_samples, lost_events and lost: {samples, frames, spans, kernels, markers, stacks, switches,
 * other}. */
void json_add_loss(cJSON *object, const hws_loss *loss);
/* From an object that json_add_loss() has added to. */
hws_loss json_loss(const cJSON *object);

/* "0 lost", "1 sample lost", or "3 samples and 200000 spans lost". */
typedef struct loss_wording {
    char text[256];
} loss_wording;

loss_wording loss_words(const hws_loss *loss);

hws_loss loss_of_stored(const store_progress *progress);
void loss_to_stored(const hws_loss *loss, store_progress *progress);

#endif
