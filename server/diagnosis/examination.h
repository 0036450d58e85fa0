/* The rules applied to one session, over any number of windows. */
#ifndef DIAGNOSIS_EXAMINATION_H
#define DIAGNOSIS_EXAMINATION_H

#include "diagnosis/settings.h"
#include "diagnosis/waiting.h"

typedef struct examination examination;

typedef struct figure {
    double value;  /* NaN if there is none. */
    bool measured; /* It can be so without a value, as when the GPU drew nothing. */
    bool estimated;
    bool is_unsound;     /* It rests on a series that is only estimated, so no rule holds by it. */
    const probe *origin; /* Which gave the value. */
    const char *series;  /* The first that went into it, or NULL. */
} figure;

typedef struct outcome {
    figure figures[FIGURES];
    uint64_t holding;               /* Rules, by their place in the table. */
    uint64_t undecided;             /* Those that apply, but whose figure was not measured. */
    const diagnosis_rule *limiting; /* Or NULL. */
    bool knows_load;                /* Of the target, if there is one. */
    bool limit_in_doubt;            /* A limit would hold, but for its figure being unsound. */
    bool others_are_busy;
    double own_cap; /* The frame rate at which the program caps itself, or 0. */
} outcome;

/* `described` is the session's JSON. The reader and `slow` must outlast the examination. */
examination *examination_open(reader *session, const cJSON *described, const diagnosis_settings *used,
                              const slow_frames *slow, problem *why);
void examination_close(examination *self);
void examine(examination *self, time_range window, outcome *out);

#endif
