/* A comparison while it is worked out: runs are chosen (sides.c), measured (measuring.c), and then judged
 * (warnings.c, gate.c) and written as a document (document.c). */
#ifndef COMPARE_COMPARISON_H
#define COMPARE_COMPARISON_H

#include "compare/change.h"
#include "compare/compare.h"
#include "compare/rule.h"
#include "session/reader.h"

enum { MAX_SCENES = 200 };

typedef enum side { BASE, NEW, SIDES } side;

typedef enum basis { PER_SECOND, PER_FRAME, PER_SPAN, IN_TOTAL } basis;

typedef struct run {
    int64_t id;
    cJSON *session;   /* As sessions_get(). */
    time_range range; /* From the first moment that is compared to the last. */
    bool throttled;
    bool damaged;
} run;

/* One series in every run. */
typedef struct measure {
    char *name;
    char *unit; /* As compared, such as "bytes/frame". */
    char *formula;
    hws_kind kind;
    bool shown;           /* Else it is only there for a warning. */
    bool is_detail;       /* A part, or only a formula's input. */
    bool defined_unlike;  /* Runs give it different units, or a user gave it different formulas. */
    bool has_gaps;        /* A run lost more than a tenth of its samples. */
    bool recorded[SIDES]; /* Even if it has no value. */
    double coverage[SIDES];
    double step;     /* See run_values. */
    double values[]; /* By run. NaN where it was not measured. */
} measure;

/* The whole of what is compared, or one scene. */
typedef struct part {
    char *scene; /* NULL for the whole. */
    bool found[SIDES];
    measure **measures;
    size_t count;
    void *by_name; /* A tsearch() tree. */
} part;

typedef struct comparison {
    const compare_query *query;
    run runs[SIDES * COMPARE_MAX_RUNS]; /* The base's, then the new side's. */
    size_t first_run[SIDES + 1];
    basis per;
    char span[256]; /* For PER_SPAN, the span's name. */
    part parts[1 + MAX_SCENES];
    size_t part_count;
    rule rules[COMPARE_MAX_RULES];
    char gated[COMPARE_MAX_RULES][HWS_NAME_SIZE]; /* Each rule's series in full; "" if no run has it. */
    problem not_gated[COMPARE_MAX_RULES];         /* Why not, with the nearest names. */
    size_t rule_count;
    cJSON *warnings;
} comparison;

static inline side side_of(const comparison *self, size_t run_index)
{
    return run_index < self->first_run[NEW] ? BASE : NEW;
}

static inline size_t run_count(const comparison *self, side which)
{
    return self->first_run[which + 1] - self->first_run[which];
}

/* sides.c */
bool choose_runs(comparison *self, store *sessions, problem *why);
bool all_are_launched(const comparison *self);

/* measuring.c */
bool measure_runs(comparison *self, store *sessions, problem *why);

/* measures.c */
measure *find_measure(const part *where, const char *name);
/* Finds it or adds it. NULL when memory runs out. */
measure *take_measure(const comparison *self, part *where, const hws_series *series, const char *unit);
void free_part(part *where);
/* How many of a side's runs have a value. */
size_t measured_runs(const comparison *self, const measure *series, side which);
bool is_comparable(const comparison *self, const measure *series);
change change_of(const comparison *self, const measure *series, size_t family);

/* warnings.c */
void warn(comparison *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void warn_of_differences(comparison *self);
bool is_clock(const char *series);
/* Why a run cannot be trusted, such as "was interrupted", or NULL. */
const char *flaw_of(const run *own);

/* gate.c */
bool add_gate(const comparison *self, cJSON *document, problem *why);

/* document.c */
cJSON *comparison_document(const comparison *self);
/* base, new, change_percent, low, high and verdict. */
void add_change(cJSON *object, const change *found);

#endif
