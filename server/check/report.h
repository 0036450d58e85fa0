/* What the checks found. */
#ifndef CHECK_REPORT_H
#define CHECK_REPORT_H

#include <stdbool.h>
#include <stddef.h>

#include "hwscope/catalog.h"

typedef enum check_outcome { CHECK_PASS, CHECK_FAIL, CHECK_SKIPPED } check_outcome;

/* A text that does not apply is empty. */
typedef struct check_result {
    char name[HWS_NAME_SIZE];
    check_outcome outcome;
    char expected[HWS_TEXT_SIZE];
    char got[HWS_NAME_SIZE];
    char reason[HWS_TEXT_SIZE]; /* Why there is nothing in `got`. */
    char remedy[HWS_TEXT_SIZE];
} check_result;

/* Start from zero, and free `results`. */
typedef struct check_report {
    check_result *results;
    size_t count;
    bool is_simulated;
    bool is_short; /* Memory ran out. */
} check_report;

#define CHECK_SAY(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

/* Passes if `got` lies within the bounds. */
void check_judge(check_result *result, double got, const char *unit, double least, double most);
/* `remedy` may be NULL. */
void check_skip(check_result *result, const char *reason, const char *remedy);
void check_fail(check_result *result, const char *reason);
/* Skips what the machine lacks or forbids, and fails what it has but cannot read. */
void check_give_up(check_result *result, const hws_error *error);

void check_report_add(check_report *report, const check_result *result);
size_t check_report_count(const check_report *report, check_outcome outcome);

#endif
