/* From a user's list of names and formulas to a session's series. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/formula.h"
#include "session/parts.h"

enum { ITEM_SIZE = HWS_NAME_SIZE + HWS_MAX_FORMULA_LENGTH + 2, MOST_FORMULAS = 256 };

static bool find_series(const reader *self, const char *name, int32_t *index, problem *why)
{
    if ((*index = hws_series_set_find(self->set, name)) != HWS_NONE)
        return true;
    hws_suggestions suggestions = {.input = name};
    for (int32_t other = 0; other < hws_series_set_count(self->set); other++)
        if (hws_series_set_get(self->set, other)->role != HWS_ROLE_INTERNAL)
            hws_suggestions_consider(&suggestions, hws_series_set_get(self->set, other)->name);
    char hint[sizeof why->hint];
    hws_suggestions_text(&suggestions, hint, sizeof hint);
    int64_t id = reader_session(self)->id;
    snprintf(hint + strlen(hint), sizeof hint - strlen(hint), "`hwscope show %" PRId64 "` lists its series",
             id);
    return refuse(why, PROBLEM_UNKNOWN_SERIES, hint, "session %" PRId64 " has no series \"%.160s\"", id,
                  name);
}

/* Gives the formula with its inputs' full names, to be freed. */
static char *resolve_inputs(const reader *self, const char *written, problem *why)
{
    hws_formula *formula;
    hws_error error = {0};
    if (hws_formula_parse(written, &formula, &error) != HWS_OK) {
        problem_set_from_sampler(why, &error);
        return NULL;
    }
    size_t count = hws_formula_input_count(formula);
    const char **names = calloc(count + 1, sizeof *names);
    bool found = names != NULL || refuse_memory(why);
    for (size_t at = 0; found && at < count; at++) {
        int32_t index;
        if ((found = find_series(self, hws_formula_input(formula, at), &index, why)))
            names[at] = hws_series_set_get(self->set, index)->name;
    }
    char *resolved = found ? hws_formula_rename(formula, names) : NULL;
    if (found && resolved == NULL)
        (void)refuse_memory(why);
    free(names);
    hws_formula_free(formula);
    return resolved;
}

static bool name_formula(char name[HWS_NAME_SIZE], const char *written, size_t length, problem *why)
{
    while (length > 0 && isspace((unsigned char)written[length - 1]))
        length--;
    const char *domain = strncasecmp(written, "user.", 5) == 0 ? "" : "user.";
    bool fits = snprintf(name, HWS_NAME_SIZE, "%s%.*s", domain, (int)length, written) < HWS_NAME_SIZE;
    return (length > 0 && fits) ||
           refuse(why, PROBLEM_INVALID, "write NAME=FORMULA, such as ipc=cpu.instructions/cpu.cycles",
                  "a formula needs a name of 1 to 154 characters");
}

/* A formula that was recorded, or given before, may be given again. */
static bool add_formula(reader *self, const char *item, size_t name_length, int32_t *index, problem *why)
{
    char name[HWS_NAME_SIZE];
    const char *written = item + name_length + 1 + strspn(item + name_length + 1, " \t");
    char *formula = name_formula(name, item, name_length, why) ? resolve_inputs(self, written, why) : NULL;
    if (formula == NULL)
        return false;
    bool added = true;
    hws_error error = {0};
    int32_t count = hws_series_set_count(self->set);
    if ((*index = hws_series_set_find(self->set, name)) != HWS_NONE) {
        added = strcmp(hws_series_set_get(self->set, *index)->formula, formula) == 0 ||
                refuse(why, PROBLEM_INVALID, "give this one another name",
                       "there is a different formula called %s already", name);
    } else if (count - self->stored_count == MOST_FORMULAS) {
        added = refuse(why, PROBLEM_TOO_LARGE, "ask for them in several requests",
                       "there are more than %d formulas", MOST_FORMULAS);
    } else {
        hws_series series = {.name = name,
                             .kind = HWS_DERIVED,
                             .unit = "",
                             .group = "Your formulas",
                             .description = "",
                             .formula = formula,
                             .scale = 1};
        *index = count;
        added = hws_series_set_add(self->set, &series, &error) == HWS_OK || refuse_sampler(why, &error);
    }
    free(formula);
    return added;
}

static bool select_item(reader *self, const char *item, size_t length, int32_t *index, problem *why)
{
    if (length >= ITEM_SIZE)
        return refuse(why, PROBLEM_TOO_LARGE, "split it into named formulas that use each other",
                      "a name or formula is longer than %d characters", HWS_MAX_FORMULA_LENGTH);
    size_t name_length = strcspn(item, "=/{(");
    return item[name_length] == '=' ? add_formula(self, item, name_length, index, why)
                                    : find_series(self, item, index, why);
}

bool reader_select(reader *self, const char *list, series_list *out, problem *why)
{
    size_t most = (size_t)self->stored_count + MOST_FORMULAS;
    *out = (series_list){.indexes = calloc(most, sizeof *out->indexes)};
    bool *listed = calloc(most, sizeof *listed);
    bool selected = (out->indexes != NULL && listed != NULL) || refuse_memory(why);
    char item[ITEM_SIZE];
    for (size_t length;
         selected && list != NULL && (length = hws_next_list_item(&list, item, ITEM_SIZE)) > 0;) {
        int32_t index;
        selected = select_item(self, item, length, &index, why);
        if (selected && !listed[index]) {
            listed[index] = true;
            out->indexes[out->count++] = index;
        }
    }
    bool wants_all = selected && out->count == 0;
    for (int32_t index = 0; wants_all && index < self->stored_count; index++)
        if (hws_series_set_get(self->set, index)->role != HWS_ROLE_INTERNAL)
            out->indexes[out->count++] = index;
    free(listed);
    if (!selected) {
        free(out->indexes);
        *out = (series_list){0};
    }
    return selected;
}

reader *reader_open_query(store *sessions, const session_query *query, time_range *range, series_list *series,
                          problem *why)
{
    *series = (series_list){0};
    reader *self = reader_open(sessions, query->id, why);
    if (self != NULL && reader_range(self, query->from_ms, query->to_ms, range, why) &&
        reader_select(self, query->series, series, why))
        return self;
    reader_close(self);
    return NULL;
}
