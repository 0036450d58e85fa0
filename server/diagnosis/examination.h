/* The rules applied to one session, over any number of windows. */
#ifndef DIAGNOSIS_EXAMINATION_H
#define DIAGNOSIS_EXAMINATION_H

#include "diagnosis/rules.h"
#include "session/reader.h"

typedef struct examination examination;

typedef struct figure {
    double value;  /* NaN if there is none. */
    bool measured; /* It can be so without a value, as when the GPU drew nothing. */
    bool estimated;
    const probe *origin; /* Which gave the value. */
    const char *series;  /* The first that went into it, or NULL. */
} figure;

typedef struct outcome {
    figure figures[FIGURES];
    uint64_t holding;               /* Rules, by their place in the table. */
    uint64_t undecided;             /* Those that apply, but whose figure was not measured. */
    const diagnosis_rule *limiting; /* Or NULL. */
} outcome;

/* `settings` are the thresholds' values; they and the reader must outlast the examination. */
examination *examination_open(reader *session, const double *settings, double gpu_top_hz, problem *why);
void examination_close(examination *self);
void examine(examination *self, time_range window, outcome *out);

#endif
