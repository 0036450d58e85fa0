#include "compare/compare.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "compare/gate.h"
#include "compare/measuring.h"
#include "compare/sides.h"
#include "compare/verdicts.h"
#include "compare/warnings.h"

static bool read_rules(struct comparison *self, problem *why)
{
    const char *const *typed = self->query.rules;
    for (; self->rule_count < COMPARE_MAX_RULES && typed[self->rule_count] != NULL; self->rule_count++) {
        rule *parsed = &self->rules[self->rule_count].parsed;
        if (!rule_parse(typed[self->rule_count], parsed, why))
            return false;
        parsed->may_lack_plus &= self->query.space_may_be_plus;
    }
    return true;
}

static bool read_basis(struct comparison *self, problem *why)
{
    static const struct {
        const char *word;
        count_basis per;
    } words[] = {{"second", PER_SECOND}, {"sec", PER_SECOND}, {"s", PER_SECOND}, {"frame", PER_FRAME},
                 {"span", PER_SPAN},     {"total", IN_TOTAL}, {"run", IN_TOTAL}};
    const char *typed = self->query.per;
    if (typed == NULL) {
        self->per = all_are_launched(self) ? IN_TOTAL : PER_SECOND;
        return true;
    }
    size_t length = strcspn(typed, ":= ");
    const char *name = typed + length + strspn(typed + length, ":= ");
    for (size_t at = 0; at < sizeof words / sizeof *words; at++) {
        self->per = words[at].per;
        if (strlen(words[at].word) == length && strncasecmp(words[at].word, typed, length) == 0 &&
            (*name == '\0' || self->per == PER_SPAN)) {
            snprintf(self->span, sizeof self->span, "%s", name);
            return true;
        }
    }
    return refuse(why, PROBLEM_INVALID, "choose second, frame, total or span:NAME",
                  "cannot compare per \"%.80s\"", typed);
}

static bool work_out(struct comparison *self, store *sessions, problem *why)
{
    if (!read_rules(self, why) || !choose_runs(self, sessions, why) || !read_basis(self, why) ||
        !measure_runs(self, sessions, why)) {
        /* A gate's caller must be able to tell a missing session or marker from a regression. */
        if (self->rule_count > 0 && why->code == PROBLEM_NOT_FOUND)
            why->code = PROBLEM_CANNOT_MEASURE;
        return false;
    }
    if (!mark_gated_series(self, why))
        return false;
    judge_series(self);
    warn_of_differences(self);
    judge_rules(self);
    return !self->out_of_memory || refuse_memory(why);
}

struct comparison *compare_runs(store *sessions, const compare_query *query, problem *why)
{
    struct comparison *self = calloc(1, sizeof *self);
    if (self == NULL) {
        (void)refuse_memory(why);
        return NULL;
    }
    self->query = *query;
    self->part_count = 1;
    /* A script's unset variable, or a form's empty field, is no choice. */
    compare_query *given = &self->query;
    const char **options[] = {&given->series, &given->per, &given->from, &given->to, &given->scene};
    for (size_t at = 0; at < sizeof options / sizeof *options; at++)
        if (*options[at] != NULL && (*options[at])[strspn(*options[at], " \t\r\n,")] == '\0')
            *options[at] = NULL;
    if (work_out(self, sessions, why))
        return self;
    comparison_free(self);
    return NULL;
}

static void free_texts(void *row)
{
    compared_series *series = row;
    free(series->formula);
    free(series->module);
}

static void free_part(compared_part *where)
{
    run_table_free(&where->series, free_texts);
    free(where->rows);
    free(where->scene);
}

void comparison_free(struct comparison *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; at < sizeof self->runs / sizeof *self->runs; at++) {
        cJSON_Delete(self->runs[at].session);
        free(self->runs[at].stretches);
    }
    for (size_t at = 0; at < self->part_count; at++)
        free_part(&self->parts[at]);
    free_part(&self->functions);
    for (size_t at = 0; at < self->warning_count; at++)
        free(self->warnings[at]);
    for (size_t at = 0; at < self->judgement_count; at++)
        free(self->judgements[at].reason);
    free(self->warnings);
    free(self->judgements);
    free(self);
}
