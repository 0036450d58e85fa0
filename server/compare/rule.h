/* A gate's rule: 'cpu.page-faults>+5%' limits a change, and 'frame.fps<58' is a budget. */
#ifndef COMPARE_RULE_H
#define COMPARE_RULE_H

#include "support/problem.h"

#define RULE_MAX_LENGTH 512

typedef struct rule {
    const char *typed;
    char series[RULE_MAX_LENGTH + 1]; /* A name, or NAME=FORMULA. */
    int direction;                    /* 1 for ">", -1 for "<". */
    bool or_equal;
    bool has_sign;
    bool may_lack_plus; /* It has a space where a "+" could stand, and none before its < or >. */
    double number;
    char unit[32]; /* As typed, without spaces. */
} rule;

/* `typed` must outlast the rule. */
bool rule_parse(const char *typed, rule *out, problem *why);

typedef enum limit_kind { LIMIT_BUDGET, LIMIT_DIFFERENCE, LIMIT_PERCENT_CHANGE } limit_kind;

typedef struct rule_limit {
    limit_kind kind;
    double value; /* In percent, or in the series' unit. */
} rule_limit;

/* What the rule means for a series that is compared in `unit`, such as "bytes/s". */
bool rule_limit_in(const rule *parsed, const char *unit, rule_limit *out, problem *why);

/* Whether `value` is on the failing side of the limit. */
bool rule_is_passed_by(const rule *parsed, double value, double limit);

#endif
