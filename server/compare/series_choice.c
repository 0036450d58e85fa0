#include "compare/series_choice.h"

#include "compare/warnings.h"
#include "hwscope/formula.h"
#include "support/array.h"

enum { ITEM_SIZE = HWS_NAME_SIZE + HWS_MAX_FORMULA_LENGTH };

/* A run may lack what others have, so an unknown name is only noted, in `unknown`. */
static bool select_series(series_choice *self, const char *list, problem *unknown, problem *why)
{
    series_list found = {0};
    *unknown = (problem){0};
    bool selected = reader_select(self->session, list, &found, unknown);
    for (size_t at = 0; selected && at < found.count; at++) {
        selected = ARRAY_GROW(self->series.indexes, self->series.count) || refuse_memory(unknown);
        if (selected)
            self->series.indexes[self->series.count++] = found.indexes[at];
    }
    free(found.indexes);
    if (!selected && unknown->code != PROBLEM_UNKNOWN_SERIES)
        *why = *unknown;
    return selected || unknown->code == PROBLEM_UNKNOWN_SERIES;
}

/* A name that no series has is taken for a span's. */
static const chosen_statistic *select_statistic(series_choice *self, const statistic *asked, problem *unknown)
{
    const hws_series_set *set = reader_series(self->session);
    chosen_statistic chosen = {*asked, HWS_NONE};
    series_list found = {0};
    *unknown = (problem){0};
    if (!asked->is_of_spans && reader_select(self->session, asked->of, &found, unknown) && found.count == 1)
        chosen.series = found.indexes[0];
    free(found.indexes);
    chosen.is_of_length = chosen.series != HWS_NONE && chosen.series == hws_series_set_find(set, "wall.time");
    snprintf(chosen.name, sizeof chosen.name, "%s(%s%s)", asked->function,
             chosen.series != HWS_NONE ? "" : "span:",
             chosen.series != HWS_NONE ? hws_series_set_get(set, chosen.series)->name : asked->of);
    if (chosen.is_of_length && self->all->per == PER_SPAN) {
        chosen.series = HWS_NONE;
        chosen.is_of_length = false;
        snprintf(chosen.asked.of, sizeof chosen.asked.of, "%.*s", (int)sizeof chosen.asked.of - 1,
                 self->all->span);
    }
    if (chosen.series == HWS_NONE && !has_spans(self->session, chosen.asked.of)) {
        if (unknown->code == PROBLEM_NONE)
            problem_set(unknown, PROBLEM_UNKNOWN_SERIES, "`hwscope show ID` lists them",
                        "session %lld has no one series, span or kernel \"%s\"",
                        (long long)reader_session(self->session)->id, asked->of);
        return NULL;
    }
    *unknown = (problem){0};
    if (!ARRAY_GROW(self->statistics, self->statistic_count)) {
        self->all->out_of_memory = true;
        return NULL;
    }
    self->statistics[self->statistic_count] = chosen;
    return &self->statistics[self->statistic_count++];
}

/* An item that the last run lacks too is a mistake. */
static bool select_listed(series_choice *self, bool *seen, problem *why)
{
    const char *list = self->all->query.series;
    problem unknown;
    if (list == NULL)
        return select_series(self, NULL, &unknown, why);
    char item[ITEM_SIZE];
    for (size_t at = 0, length; (length = hws_next_list_item(&list, item, sizeof item)) > 0; at++) {
        if (length >= sizeof item || at == HWS_MAX_COUNTERS)
            return refuse(why, PROBLEM_INVALID, "shorten it", "the list of series is too long");
        statistic asked;
        if (statistic_parse(item, &asked))
            select_statistic(self, &asked, &unknown);
        else if (!select_series(self, item, &unknown, why))
            return false;
        seen[at] |= unknown.code == PROBLEM_NONE;
        if (!seen[at] && self->is_last_run) {
            *why = unknown;
            return false;
        }
    }
    return true;
}

static bool select_gated(series_choice *self, problem *why)
{
    struct comparison *all = self->all;
    for (size_t at = 0; at < all->rule_count; at++) {
        statistic asked;
        if (statistic_parse(all->rules[at].parsed.series, &asked)) {
            const chosen_statistic *chosen = select_statistic(self, &asked, &all->rules[at].not_found);
            if (chosen != NULL)
                snprintf(all->rules[at].series, sizeof all->rules[at].series, "%s", chosen->name);
            continue;
        }
        size_t before = self->series.count;
        if (!select_series(self, all->rules[at].parsed.series, &all->rules[at].not_found, why))
            return false;
        if (self->series.count > before + 1)
            return refuse(why, PROBLEM_INVALID, "give each series its own rule",
                          "the rule \"%s\" names more than one series", all->rules[at].parsed.typed);
        if (self->series.count > before)
            snprintf(all->rules[at].series, sizeof all->rules[at].series, "%s",
                     hws_series_set_get(reader_series(self->session), self->series.indexes[before])->name);
    }
    return true;
}

static bool is_behind_statistic(const series_choice *self, int32_t series)
{
    for (size_t at = 0; self->statistics != NULL && at < self->statistic_count; at++)
        if (self->statistics[at].series == series)
            return true;
    return false;
}

static bool select_background(series_choice *self, problem *why)
{
    const hws_series_set *set = reader_series(self->session);
    self->shown_count = self->series.count;
    self->frames = hws_series_set_find(set, "frame.count");
    for (int32_t index = 0; index < hws_series_set_count(set); index++) {
        if (index != self->frames && !is_behind_statistic(self, index) &&
            !is_clock(hws_series_set_get(set, index)->name))
            continue;
        if (!ARRAY_GROW(self->series.indexes, self->series.count))
            return refuse_memory(why);
        self->series.indexes[self->series.count++] = index;
    }
    return true;
}

bool choose_series(series_choice *self, bool *seen, problem *why)
{
    return select_listed(self, seen, why) && select_gated(self, why) && select_background(self, why);
}
