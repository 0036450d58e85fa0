/* The comparison's JSON. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/comparison.h"

void add_change(cJSON *object, const change *found)
{
    json_add_number(object, "base", found->base);
    json_add_number(object, "new", found->new);
    json_add_number(object, "change_percent", found->percent);
    json_add_number(object, "low", found->low);
    json_add_number(object, "high", found->high);
    json_add_text(object, "verdict", verdict_name(found->verdict));
}

typedef struct {
    const measure *series;
    change found;
    size_t order;
} row;

static bool is_clear(const row *entry)
{
    return entry->found.verdict == VERDICT_HIGHER || entry->found.verdict == VERDICT_LOWER;
}

/* The least change that the interval allows; for an unclear one, how near it came to being clear. */
static double weight(const row *entry)
{
    const change *found = &entry->found;
    if (is_clear(entry))
        return fmin(fabs(found->low), fabs(found->high));
    if (found->verdict == VERDICT_NOISE_UNKNOWN)
        return fabs(found->percent);
    return found->margin > 0 ? fabs(found->new - found->base) / found->margin : 0;
}

static int by_importance(const void *left, const void *right)
{
    const row *a = left;
    const row *b = right;
    if (is_clear(a) != is_clear(b))
        return is_clear(b) - is_clear(a);
    if (!is_clear(a) && a->found.verdict != b->found.verdict)
        return (int)a->found.verdict - (int)b->found.verdict;
    if (a->series->is_detail != b->series->is_detail)
        return a->series->is_detail - b->series->is_detail;
    if (weight(a) != weight(b))
        return weight(a) > weight(b) ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void add_row(const comparison *self, cJSON *list, const row *entry)
{
    cJSON *object = json_add_object(list, NULL);
    json_add_text(object, "name", entry->series->name);
    json_add_text(object, "kind", kind_name(entry->series->kind));
    json_add_text(object, "unit", entry->series->unit);
    if (strncmp(entry->series->name, "user.", 5) == 0)
        json_add_text(object, "formula", entry->series->formula);
    add_change(object, &entry->found);
    cJSON *runs[SIDES] = {json_add_array(object, "base_runs"), NULL};
    runs[NEW] = json_add_array(object, "new_runs");
    for (size_t at = 0; at < self->first_run[SIDES]; at++)
        json_add_number(runs[side_of(self, at)], NULL, entry->series->values[at]);
}

static bool add_series(const comparison *self, const part *where, size_t family, cJSON *parent)
{
    row *rows = calloc(where->count + 1, sizeof *rows);
    if (rows == NULL)
        return false;
    size_t count = 0;
    for (size_t at = 0; at < where->count; at++)
        if (where->measures[at]->shown && is_comparable(self, where->measures[at]))
            rows[count++] = (row){where->measures[at], change_of(self, where->measures[at], family), at};
    qsort(rows, count, sizeof *rows, by_importance);
    cJSON *list = json_add_array(parent, "series");
    for (size_t at = 0; at < count; at++)
        add_row(self, list, &rows[at]);
    free(rows);
    return list != NULL;
}

/* All that could raise an alarm, in every scene. */
static size_t count_family(const comparison *self)
{
    size_t family = 0;
    for (const part *where = self->parts; where < self->parts + self->part_count; where++)
        for (size_t at = 0; at < where->count; at++) {
            const measure *series = where->measures[at];
            family += series->shown && !series->defined_unlike && measured_runs(self, series, BASE) > 1 &&
                      measured_runs(self, series, NEW) > 1;
        }
    return family;
}

static void add_left_out(const comparison *self, cJSON *document)
{
    cJSON *only_base = json_add_array(document, "only_base");
    cJSON *only_new = json_add_array(document, "only_new");
    cJSON *not_measured = json_add_array(document, "not_measured");
    for (size_t at = 0; at < self->parts[0].count; at++) {
        const measure *series = self->parts[0].measures[at];
        if (series->shown && !is_comparable(self, series))
            json_add_text(!series->recorded[NEW]    ? only_base
                          : !series->recorded[BASE] ? only_new
                                                    : not_measured,
                          NULL, series->name);
    }
}

static bool add_side(const comparison *self, side which, cJSON *document)
{
    bool simulated = false;
    cJSON *object = json_add_object(document, which == BASE ? "base" : "new");
    json_add_text(object, "label", which == BASE ? self->query->base : self->query->new);
    cJSON *sessions = json_add_array(object, "sessions");
    for (const run *own = &self->runs[self->first_run[which]]; own < &self->runs[self->first_run[which + 1]];
         own++) {
        cJSON *session = json_add_object(sessions, NULL);
        json_add_integer(session, "id", own->id);
        json_add_text(session, "name", json_text(own->session, "name", ""));
        json_add_flag(session, "simulated", json_flag(own->session, "simulated"));
        json_add_milliseconds(session, "from", own->range.from_ns);
        json_add_milliseconds(session, "to", own->range.to_ns);
        simulated |= json_flag(own->session, "simulated");
    }
    return simulated;
}

cJSON *comparison_document(const comparison *self)
{
    static const char *const bases[] = {
        [PER_SECOND] = "second", [PER_FRAME] = "frame", [PER_SPAN] = "span", [IN_TOTAL] = "total"};
    cJSON *document = cJSON_CreateObject();
    bool simulated = add_side(self, BASE, document);
    simulated |= add_side(self, NEW, document);
    json_add_flag(document, "simulated", simulated);
    json_add_text(document, "per", bases[self->per]);
    json_add_optional_text(document, "span", self->span);
    json_add_text(document, "from", self->query->from);
    json_add_text(document, "to", self->query->to);
    json_add_text(document, "scene", self->query->scene);

    size_t family = count_family(self);
    char method[128] = "";
    if (family > 0)
        snprintf(method, sizeof method, "Welch's t, 95%% intervals, Bonferroni-corrected for %zu series",
                 family);
    json_add_optional_text(document, "method", method);
    bool complete = add_series(self, &self->parts[0], family, document);
    cJSON *scenes = json_add_array(document, "scenes");
    for (const part *where = self->parts + 1; where < self->parts + self->part_count; where++) {
        if (!where->found[BASE] || !where->found[NEW])
            continue;
        cJSON *scene = json_add_object(scenes, NULL);
        json_add_text(scene, "name", where->scene);
        complete &= add_series(self, where, family, scene);
    }
    add_left_out(self, document);
    if (json_add(document, "warnings", cJSON_Duplicate(self->warnings, true)) != NULL && complete)
        return document;
    cJSON_Delete(document);
    return NULL;
}
