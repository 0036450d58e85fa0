/* The diagnosis as tables (rules.c). A rule tests a figure against a threshold; a figure is the highest of
 * the probes that feed it. To add a rule, add a row to each table that lacks what it needs. */
#ifndef DIAGNOSIS_RULES_H
#define DIAGNOSIS_RULES_H

#include <stdbool.h>
#include <stdint.h>

#define BIT(number) (UINT64_C(1) << (number))

/* clang-format off */
typedef enum threshold_id {
    TARGET_FPS, CAP_TOLERANCE, REFRESH_WORK_AT, GPU_BUSY_AT, THREAD_BUSY_AT, CPU_BUSY_AT, OWN_SHARE_AT, WAITING_AT,
    QUEUE_BUSY_AT, UNIT_BUSY_AT, STALLS_AT, SEVERE_STALLS_AT, LATE_READS_AT, MW_PER_GBPS, BANDWIDTH_POWER_AT, OVERDRAW_AT,
    VISIBLE_LOW_AT, VISIBLE_HIGH_AT, TINY_TRIANGLES_AT, VERTEX_THREADS_AT, INTERRUPTS_AT, GPU_BUDGET_AT, THROTTLED_AT,
    BRANCH_MPKI_AT, L1I_MPKI_AT, L1D_MPKI_AT, OUTER_MPKI_AT, THRESHOLDS
} threshold_id;

typedef enum figure_id {
    FPS, FPS_GAP, REFRESH_WORK, GPU_BUSY, GPU_CLOCK, THREAD_BUSY, CPU_BUSY, TARGET_LOAD, WAITING,
    FRAGMENT_QUEUE, OTHER_QUEUE, BUSIEST_QUEUE,
    ARITHMETIC_UNIT, LOAD_STORE_UNIT, VARYING_UNIT, TEXTURE_UNIT, BUSIEST_UNIT, STALLS, LATE_READS, BANDWIDTH,
    BANDWIDTH_POWER, OVERDRAW, VISIBLE, TINY_TRIANGLES, VERTEX_THREADS, INTERRUPTS, GPU_BUDGET, THROTTLED,
    TEMPERATURE, BRANCH_MPKI, L1I_MPKI, L1D_MPKI, OUTER_MPKI, FRONT_END, BACK_END,
    CYCLES_A_FRAME, BYTES_A_FRAME, CPU_TIME_A_FRAME, ENERGY_A_FRAME, FIGURES
} figure_id;

typedef enum topic_id {
    TOPIC_NONE, TOPIC_FRAMES, TOPIC_GPU, TOPIC_THREADS, TOPIC_HEAT, TOPIC_BRANCHES, TOPIC_CACHES, TOPICS
} topic_id;
/* clang-format on */

enum { FIRST_PER_FRAME = CYCLES_A_FRAME, MAX_PROBES = 64, MAX_RULES = 64 };

typedef struct threshold {
    const char *name;
    double standard;
    const char *unit;
    const char *origin;
} threshold;

typedef struct probe {
    uint64_t feeds; /* Figures. */
    const char *label;
    const char *unit;
    /* Over series as they are shown (a count per second), thresholds, `gpu_top_hz`, `throttled_share`,
     * `waiting_share` and `quicker_share`. */
    const char *formula;
    const char *needs; /* A series without which the figure means nothing, as a share of no primitives. */
    bool estimate;     /* Used only when the probes before it give nothing sound. It never reads high. */
} probe;

typedef enum test { ABOVE, AT_LEAST, BELOW, AT_MOST } test_id;

/* What holds the work back. Only the first rule that names one can hold. */
typedef enum limit_id { NO_LIMIT, FRAME_CAP, GPU_LIMIT, CPU_LIMIT, WAITING_LIMIT, UNKNOWN_LIMIT } limit_id;

/* Whose work keeps the CPUs busy. Without a target, all of it is the session's own. */
typedef enum load_owner { ANY_LOAD, OWN_LOAD, OTHERS_LOAD } load_owner;

typedef struct diagnosis_rule {
    const char *id;
    const char *title;
    figure_id figure;
    test_id test;
    threshold_id threshold;
    topic_id topic; /* What to record when the figure is missing. */
    const char *advice;
    limit_id limit;
    load_owner whose;
    const char *only_if; /* The id of an earlier rule that must hold. */
    const char *detail;  /* How it refines that rule's title. */
    figure_id peak_of;   /* Unless FPS: it must be the highest of those that feed this figure. */
    uint64_t context;    /* Figures that are shown with it. */
} diagnosis_rule;

typedef struct topic {
    const char *title;
    const char *source; /* In the device's list of sources. */
    const char *preset;
    const char *also; /* What else recording it takes. */
} topic;

extern const char *const test_signs[];
extern const threshold thresholds[THRESHOLDS];
extern const topic topics[TOPICS];
/* Each is ended by a row of zeros. */
extern const probe probes[];
extern const diagnosis_rule diagnosis_rules[];

#endif
