#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "compare/comparison.h"

static bool read_rules(comparison *self, problem *why)
{
    const char *const *typed = self->query->rules;
    for (; self->rule_count < COMPARE_MAX_RULES && typed[self->rule_count] != NULL; self->rule_count++)
        if (!rule_parse(typed[self->rule_count], &self->rules[self->rule_count], why))
            return false;
    return true;
}

static bool read_basis(comparison *self, problem *why)
{
    static const struct {
        const char *word;
        basis per;
    } words[] = {{"second", PER_SECOND}, {"sec", PER_SECOND}, {"s", PER_SECOND}, {"frame", PER_FRAME},
                 {"span", PER_SPAN},     {"total", IN_TOTAL}, {"run", IN_TOTAL}};
    const char *typed = self->query->per;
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

static cJSON *work_out(comparison *self, store *sessions, problem *why)
{
    if (!read_rules(self, why) || !choose_runs(self, sessions, why) || !read_basis(self, why) ||
        !measure_runs(self, sessions, why)) {
        /* A gate's caller must be able to tell a missing session or marker from a regression. */
        if (self->rule_count > 0 && why->code == PROBLEM_NOT_FOUND)
            why->code = PROBLEM_CANNOT_MEASURE;
        return NULL;
    }
    warn_of_differences(self);
    cJSON *document = comparison_document(self);
    if (document != NULL ? self->rule_count == 0 || add_gate(self, document, why) : refuse_memory(why))
        return document;
    cJSON_Delete(document);
    return NULL;
}

cJSON *compare_sessions(store *sessions, const compare_query *query, problem *why)
{
    comparison *self = calloc(1, sizeof *self);
    if (self == NULL) {
        (void)refuse_memory(why);
        return NULL;
    }
    /* A script's unset variable, or a form's empty field, is no choice. */
    compare_query given = *query;
    const char **options[] = {&given.series, &given.per, &given.from, &given.to, &given.scene};
    for (size_t at = 0; at < sizeof options / sizeof *options; at++)
        if (*options[at] != NULL && (*options[at])[strspn(*options[at], " \t\r\n,")] == '\0')
            *options[at] = NULL;
    self->query = &given;
    self->part_count = 1;
    self->warnings = cJSON_CreateArray();
    cJSON *document = work_out(self, sessions, why);
    for (size_t at = 0; at < sizeof self->runs / sizeof *self->runs; at++)
        cJSON_Delete(self->runs[at].session);
    for (size_t at = 0; at < self->part_count; at++)
        free_part(&self->parts[at]);
    cJSON_Delete(self->warnings);
    free(self);
    return document;
}
