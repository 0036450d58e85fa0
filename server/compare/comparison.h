/* Two groups of runs, side by side. compare.c works one out in steps, and the edges read it. */
#ifndef COMPARE_COMPARISON_H
#define COMPARE_COMPARISON_H

#include "compare/change.h"
#include "compare/query.h"
#include "compare/rule.h"
#include "session/reader.h"
#include "support/run_table.h"

enum { MAX_SCENES = 200 };

typedef enum side_id { BASE, NEW, SIDES } side_id;

typedef enum count_basis { PER_SECOND, PER_FRAME, PER_SPAN, IN_TOTAL } count_basis;

/* In the terms of the comparison's basis. */
typedef struct run_stacks {
    double total;      /* 0 without stacks. */
    char *module;      /* Of a function. */
    char statistic[8]; /* Such as "p99", or empty. */
    bool is_function;
    bool is_over_runs; /* The statistic is taken over the runs' values, at `percent`. */
    double percent;
    double step; /* One sample's weight. */
    bool are_events;
    bool lost_many;
} run_stacks;

typedef struct compared_run {
    int64_t id;
    cJSON *session; /* As sessions_get(), without its series. */
    hws_loss lost;
    time_range range;      /* From the first moment that is compared to the last. */
    time_range *stretches; /* The range, or each time that the chosen scene was played. */
    size_t stretch_count;
    run_stacks stacks;
    bool throttled;
    bool damaged;
} compared_run;

/* Why a verdict is "cannot tell". */
typedef enum doubt_id { NO_DOUBT, DOUBT_CUT_SAMPLES, DOUBT_ESTIMATE, DOUBT_LOSS, DOUBTS } doubt_id;

/* One series in every run. */
typedef struct compared_series {
    run_series runs; /* Its unit is as compared, such as "bytes/frame". */
    const char *kind;
    char *formula;     /* A user's, or NULL. */
    char *module;      /* Of a function. */
    char statistic[8]; /* Such as "p99", or empty. */
    bool is_function;
    bool is_over_runs; /* The statistic is taken over the runs' values, at `percent`. */
    double percent;
    double step;       /* See run_values. */
    double peak;       /* Of all new runs, if a budget tests it; else NaN. */
    bool shown;        /* Else it is only there for a warning. */
    bool is_detail;    /* A part, or only a formula's input. */
    bool is_of_thread; /* Whose id another run will not have. */
    bool is_perf_count;
    bool depends_on_modes; /* Counting the kernel too would change it. */
    bool estimated;
    bool defined_unlike;  /* Runs give it different units, or a user gave it different formulas. */
    bool recorded[SIDES]; /* Even if it has no value. */
    bool spoiled[SIDES];  /* A run lost some of what it is made of. */

    /* Set by judge_series(). */
    bool is_gated;   /* A rule limits its change. */
    bool comparable; /* Then the rest is set. */
    change found;    /* Its interval holds noise and cut samples. */
    change noise;    /* The same for noise alone. */
    doubt_id doubt;
    size_t order;
} compared_series;

/* The whole of what is compared, or one scene. */
typedef struct compared_part {
    char *scene; /* NULL for the whole. */
    size_t runs_with_it[SIDES];
    run_table series;       /* Of compared_series. */
    compared_series **rows; /* Those that are shown and comparable, the most important first. */
    size_t row_count;
} compared_part;

/* Of several results, the last in this order stands. */
typedef enum gate_result { GATE_PASS, GATE_COULD_NOT_MEASURE, GATE_FAIL } gate_result;

/* One rule in one part. */
typedef struct judgement {
    const rule *of;
    const compared_part *where;
    const compared_series *series; /* NULL if no run has it. */
    gate_result result;
    bool is_undecided;  /* By noise, so that more runs could decide it. */
    size_t runs_needed; /* A side, if more runs would decide it. */
    char *reason;
} judgement;

typedef struct gate_rule {
    rule parsed;
    char series[2 * HWS_NAME_SIZE]; /* In full; "" if no run has it. */
    problem not_found;              /* Why not, with the nearest names. */
} gate_rule;

struct comparison {
    compare_query query;
    compared_run runs[SIDES * COMPARE_MAX_RUNS]; /* The base's, then the new side's. */
    size_t first_run[SIDES + 1];
    bool is_ambiguous[SIDES]; /* Its name is also that of runs of something else. */
    count_basis per;
    char span[256]; /* For PER_SPAN, the span's name. */
    compared_part parts[1 + MAX_SCENES];
    size_t part_count;
    compared_part functions; /* Over the whole. */
    char function_unit[HWS_NAME_SIZE + 16];
    bool unlike_stacks; /* They were sampled on different events. */
    bool unlike_modes;  /* Some runs counted user mode alone, and others not. */
    bool unlike_scopes; /* Some could count only their own processes, and others not. */
    /* How many series are judged together: those that rules limit the change of, and the others. */
    size_t gated_family;
    size_t other_family;
    size_t function_family;
    char **warnings;
    size_t warning_count;
    gate_rule rules[COMPARE_MAX_RULES];
    size_t rule_count;
    judgement *judgements;
    size_t judgement_count;
    gate_result result;
    bool out_of_memory;
};

static inline side_id side_of(const struct comparison *self, size_t run)
{
    return run < self->first_run[NEW] ? BASE : NEW;
}

static inline size_t run_count(const struct comparison *self, side_id which)
{
    return self->first_run[which + 1] - self->first_run[which];
}

/* The values of the side's runs that measured it, and of pairs only those of which both did. */
run_values side_values(const struct comparison *self, const compared_series *series, side_id which,
                       double room[COMPARE_MAX_RUNS]);
size_t measured_runs(const struct comparison *self, const compared_series *series, side_id which);
/* Its family, once for each look. */
size_t family_of(const struct comparison *self, const compared_series *series);
const char *side_label(const struct comparison *self, side_id which);
/* "/s", "/frame", "/span" or "". */
const char *basis_divisor(count_basis per);
/* Whether that run was left out of its side's mean. */
bool is_left_out(const struct comparison *self, const compared_series *series, size_t run);

/* Why its runs cannot be compared though they have values, or NULL. */
const char *why_unlike(const struct comparison *self, const compared_series *series);
const char *doubt_words(doubt_id doubt); /* NULL for none. */

/* Why a series that was asked for has no row. ABSENCES if it has one, or is of no interest. */
typedef enum absence { ONLY_IN_BASE, ONLY_IN_NEW, NOT_MEASURED_ALIKE, ABSENCES } absence;
absence absence_of(const compared_series *series);

static inline bool is_on_both_sides(const compared_part *where)
{
    return where->runs_with_it[BASE] > 0 && where->runs_with_it[NEW] > 0;
}

bool is_simulated(const struct comparison *self);
bool all_are_launched(const struct comparison *self);
/* Why a run cannot be trusted, such as "was interrupted", or NULL. */
const char *flaw_of(const struct comparison *self, const compared_run *own);

void add_warning(struct comparison *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
