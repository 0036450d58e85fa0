/* What limits a session or a range of it. docs/diagnosis.md describes the rules. */
#ifndef DIAGNOSIS_DIAGNOSIS_H
#define DIAGNOSIS_DIAGNOSIS_H

#include "diagnosis/hot_functions.h"
#include "diagnosis/settings.h"
#include "diagnosis/waiting.h"

/* A figure behind a finding. */
typedef struct evidence {
    char label[160];
    char series[HWS_NAME_SIZE]; /* The first that went into it, or "". */
    double value;
    const char *unit;
    bool estimated;
} evidence;

typedef struct finding {
    const diagnosis_rule *rule;
    evidence *figures; /* The first is the one tested. */
    size_t figure_count;
} finding;

typedef struct conclusion {
    limit_id limit;
    char title[256];
    uint64_t holding; /* Rules, by their place in the table. */
} conclusion;

typedef struct diagnosed_stretch {
    time_range range;
    conclusion found;
} diagnosed_stretch;

/* Rules that could not be judged. */
typedef struct unchecked {
    const char *topic;
    const char *preset;
    char hint[512];
    uint64_t rules;
} unchecked;

typedef struct diagnosis_result {
    int64_t session;
    bool simulated;
    hws_loss lost; /* In the whole session. */
    time_range range;
    diagnosis_settings used;
    conclusion found;
    slow_frames slow;
    hot_thread hot; /* When one thread is the limit. */
    finding findings[MAX_RULES];
    size_t finding_count;
    evidence per_frame[FIGURES - FIRST_PER_FRAME];
    size_t per_frame_count;
    unchecked missing[TOPICS];
    size_t missing_count;
    diagnosed_stretch *timeline; /* Neighbours differ in their findings. */
    size_t stretch_count;
} diagnosis_result;

/* `typed_thresholds` is NULL or such as "target_fps=30,overdraw=2.5". The timeline is judged in at most
 * `query->points` steps. */
diagnosis_result *diagnose(store *sessions, const session_query *query, const char *typed_thresholds,
                           problem *why);
void diagnosis_free(diagnosis_result *self); /* Accepts NULL. */

static inline bool names_functions(const diagnosis_result *self, const finding *one)
{
    return one->rule->figure == THREAD_BUSY && self->hot.function_count > 0;
}

/* The share of the range, from 0 to 1, that has this limit. */
double diagnosis_share(const diagnosis_result *self, limit_id limit);

#endif
