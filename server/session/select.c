/* From a user's list of names and formulas to a session's series. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/formula.h"
#include "session/parts.h"
#include "support/array.h"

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

typedef struct {
    char name[HWS_NAME_SIZE]; /* user.NAME */
    char *formula;
    bool is_open; /* Its inputs are being looked for, so its name cannot mean itself. */
    int32_t index;
} definition;

/* All of a list's formulas are known before any is looked into, so that they may use each other in any order.
 */
typedef struct {
    reader *source;
    definition *defined;
    size_t count;
    problem *why;
} selection;

static bool define(selection *self, definition *wanted);

static bool find_input(selection *self, const char *name, int32_t *index)
{
    const definition *open = NULL;
    for (definition *other = self->defined; other < self->defined + self->count; other++) {
        if (!hws_name_matches(other->name, name))
            continue;
        if (other->is_open) {
            open = other;
            break;
        }
        bool defined = define(self, other);
        *index = other->index;
        return defined;
    }
    if (open != NULL && hws_series_set_find(self->source->set, name) == HWS_NONE)
        return refuse(self->why, PROBLEM_INVALID, "write one of the formulas in the circle from series",
                      "the formula of %s leads back to itself", open->name);
    return find_series(self->source, name, index, self->why);
}

/* Gives the formula with its inputs' full names, to be freed. */
static char *resolve_inputs(selection *self, const char *written)
{
    hws_formula *formula;
    hws_error error = {0};
    if (hws_formula_parse(written, &formula, &error) != HWS_OK) {
        problem_set_from_sampler(self->why, &error);
        return NULL;
    }
    size_t count = hws_formula_input_count(formula);
    const char **names = calloc(count + 1, sizeof *names);
    bool found = names != NULL || refuse_memory(self->why);
    for (size_t at = 0; found && at < count; at++) {
        int32_t index;
        if ((found = find_input(self, hws_formula_input(formula, at), &index)))
            names[at] = hws_series_set_get(self->source->set, index)->name;
    }
    char *resolved = found ? hws_formula_rename(formula, names) : NULL;
    if (found && resolved == NULL)
        (void)refuse_memory(self->why);
    free(names);
    hws_formula_free(formula);
    return resolved;
}

static bool refuse_many_formulas(problem *why)
{
    return refuse(why, PROBLEM_TOO_LARGE, "ask for them in several requests",
                  "there are more than %d formulas", MOST_FORMULAS);
}

/* A formula that was recorded, or given before, may be given again. */
static bool add_formula(reader *self, const char *name, const char *formula, int32_t *index, problem *why)
{
    hws_error error = {0};
    if ((*index = hws_series_set_find(self->set, name)) == HWS_NONE) {
        hws_series series = {.name = name,
                             .kind = HWS_DERIVED,
                             .unit = "",
                             .group = "Your formulas",
                             .description = "",
                             .formula = formula,
                             .scale = 1};
        if ((*index = hws_series_set_count(self->set)) - self->stored_count == MOST_FORMULAS)
            return refuse_many_formulas(why);
        if (hws_series_set_add(self->set, &series, &error) != HWS_OK)
            return refuse_sampler(why, &error);
    }
    if (strcmp(hws_series_set_get(self->set, *index)->formula, formula) != 0)
        return refuse(why, PROBLEM_INVALID, "give this one another name",
                      "there is a different formula called %s already", name);
    return hws_series_set_check(self->set, *index, &error) == HWS_OK || refuse_sampler(why, &error);
}

static bool define(selection *self, definition *wanted)
{
    if (wanted->index != HWS_NONE)
        return true;
    wanted->is_open = true;
    char *formula = resolve_inputs(self, wanted->formula);
    wanted->is_open = false;
    bool added =
        formula != NULL && add_formula(self->source, wanted->name, formula, &wanted->index, self->why);
    free(formula);
    return added;
}

/* The length of NAME in NAME=FORMULA, or -1. */
static int defined_name_length(const char *item)
{
    size_t length = strcspn(item, "=/{(");
    return item[length] == '=' ? (int)length : -1;
}

static bool note_definition(selection *self, const char *item, int length)
{
    if (self->count == MOST_FORMULAS)
        return refuse_many_formulas(self->why);
    definition *added = ARRAY_ADD(self->defined, self->count);
    const char *formula = item + length + 1;
    if (added == NULL || (added->formula = strdup(formula + strspn(formula, " \t"))) == NULL)
        return refuse_memory(self->why);
    added->index = HWS_NONE;
    while (length > 0 && isspace((unsigned char)item[length - 1]))
        length--;
    const char *domain = strncasecmp(item, "user.", 5) == 0 ? "" : "user.";
    bool fits = snprintf(added->name, HWS_NAME_SIZE, "%s%.*s", domain, length, item) < HWS_NAME_SIZE;
    return (length > 0 && fits) ||
           refuse(self->why, PROBLEM_INVALID, "write NAME=FORMULA, such as ipc=cpu.instructions/cpu.cycles",
                  "a formula needs a name of 1 to 154 characters");
}

static bool define_all(selection *self, const char *list)
{
    char item[ITEM_SIZE];
    bool defined = true;
    for (size_t length; defined && (length = hws_next_list_item(&list, item, ITEM_SIZE)) > 0;)
        if (length >= ITEM_SIZE)
            defined = refuse(self->why, PROBLEM_TOO_LARGE, "split it into named formulas that use each other",
                             "a name or formula is longer than %d characters", HWS_MAX_FORMULA_LENGTH);
        else if (defined_name_length(item) >= 0)
            defined = note_definition(self, item, defined_name_length(item));
    for (size_t at = 0; defined && at < self->count; at++)
        defined = define(self, &self->defined[at]);
    return defined;
}

static void list_once(series_list *out, bool *listed, int32_t index)
{
    if (!listed[index])
        out->indexes[out->count++] = index;
    listed[index] = true;
}

static void list_recorded(const reader *self, series_list *out, bool *listed)
{
    for (int32_t index = 0; index < self->stored_count; index++)
        if (hws_series_set_get(self->set, index)->role != HWS_ROLE_INTERNAL)
            list_once(out, listed, index);
}

static bool list_items(selection *self, const char *list, series_list *out, bool *listed)
{
    char item[ITEM_SIZE];
    for (size_t formulas = 0; hws_next_list_item(&list, item, ITEM_SIZE) > 0;) {
        int32_t index;
        if (strcmp(item, "*") == 0)
            list_recorded(self->source, out, listed);
        else if (defined_name_length(item) >= 0 && formulas < self->count)
            list_once(out, listed, self->defined[formulas++].index);
        else if (find_series(self->source, item, &index, self->why))
            list_once(out, listed, index);
        else
            return false;
    }
    if (out->count == 0)
        list_recorded(self->source, out, listed);
    return true;
}

bool reader_select(reader *self, const char *list, series_list *out, problem *why)
{
    size_t most = (size_t)self->stored_count + MOST_FORMULAS;
    *out = (series_list){.indexes = calloc(most, sizeof *out->indexes)};
    bool *listed = calloc(most, sizeof *listed);
    selection chosen = {.source = self, .why = why};
    list = list != NULL ? list : "";
    bool selected = ((out->indexes != NULL && listed != NULL) || refuse_memory(why)) &&
                    define_all(&chosen, list) && list_items(&chosen, list, out, listed);
    for (size_t at = 0; at < chosen.count; at++)
        free(chosen.defined[at].formula);
    free(chosen.defined);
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
