#include "compare/wording.h"

#include <math.h>
#include <stdio.h>

static void word_verdict(const struct comparison *self, const compared_series *series, char *out, size_t size)
{
    size_t outliers = 0;
    for (size_t run = 0; run < self->first_run[SIDES]; run++)
        outliers += is_left_out(self, series, run);
    outliers /= self->query.paired ? 2 : 1;
    const char *name = verdict_name(series->found.verdict);
    if (outliers > 0)
        snprintf(out, size, "%s (without %zu outlier%s)", name, outliers, outliers == 1 ? "" : "s");
    else
        snprintf(out, size, "%s%s", name, series->found.by_rank ? " (medians)" : "");
}

void word_row(const struct comparison *self, const compared_series *series, comparison_row *out)
{
    const change *found = &series->found;
    *out = (comparison_row){
        .cells = {series->runs.name, out->base.text, out->new.text, out->change, out->interval, out->verdict},
        .base = quantity(found->base.value, series->runs.unit),
        .new = quantity(found->new.value, series->runs.unit),
        .change = "from 0",
        .interval = "-"};
    double percent = change_percent(found, change_difference(found));
    double low = change_percent(found, found->low);
    double high = change_percent(found, found->high);
    if (isfinite(percent))
        snprintf(out->change, sizeof out->change, "%+.1f%%", percent);
    if (isfinite(low) && isfinite(high))
        snprintf(out->interval, sizeof out->interval, "%+.1f%% to %+.1f%%", low, high);
    word_verdict(self, series, out->verdict, sizeof out->verdict);
}

size_t notable_functions(const struct comparison *self)
{
    enum { MOST = 15 };
    const compared_part *all = &self->functions;
    size_t count = 0;
    while (count < all->row_count && count < MOST &&
           all->rows[count]->found.verdict != VERDICT_NO_CLEAR_CHANGE)
        count++;
    return count;
}

const char *basis_name(count_basis per)
{
    static const char *const names[] = {
        [PER_SECOND] = "second", [PER_FRAME] = "frame", [PER_SPAN] = "span", [IN_TOTAL] = "total"};
    return names[per];
}

void word_title(const struct comparison *self, text *out)
{
    const compare_query *query = &self->query;
    for (side_id which = BASE; which < SIDES; which++)
        text_printf(out, "%s %s (%zu run%s)", which == BASE ? "Base" : ", new", side_label(self, which),
                    run_count(self, which), run_count(self, which) == 1 ? "" : "s");
    text_printf(out, "; counts %s %s", self->per == IN_TOTAL ? "in" : "per",
                self->per == PER_SPAN ? self->span : basis_name(self->per));
    const char *const ends[][2] = {{"scene", query->scene}, {"from", query->from}, {"to", query->to}};
    for (size_t at = 0; at < sizeof ends / sizeof *ends; at++)
        if (ends[at][1] != NULL)
            text_printf(out, ", %s \"%s\"", ends[at][0], ends[at][1]);
    text_add(out, is_simulated(self) ? " (SIMULATED)" : "");
}

method_words word_method(const struct comparison *self)
{
    method_words words = {""};
    size_t judged = self->gated_family + self->other_family;
    if (judged == 0)
        return words;
    text out = {0};
    text_add(&out, self->query.paired ? "Paired t and signs" : "Welch's t and ranks");
    text_add(&out, ", 95% intervals, Bonferroni-corrected for ");
    if (self->query.looks > 1)
        text_printf(&out, "%u looks and ", self->query.looks);
    if (self->gated_family == 0 || self->other_family == 0)
        text_printf(&out, "%zu series", judged);
    else if (self->rule_count > 0)
        text_printf(&out, "the gate's %zu series, and apart for the other %zu", self->gated_family,
                    self->other_family);
    else
        text_printf(&out, "%s alone, and apart for the other %zu series", self->query.leading,
                    self->other_family);
    if (self->function_family > 0)
        text_printf(&out, "; %zu functions are judged apart", self->function_family);
    snprintf(words.text, sizeof words.text, "%s", text_string(&out));
    text_finish(&out);
    return words;
}

static void word_left_out(const struct comparison *self, absence which, text *out)
{
    enum { MOST_NAMES = 8 };
    static const char *const titles[ABSENCES] = {
        "Only in base: ", "Only in new: ", "Not measured alike on both sides: "};
    const run_table *all = &self->parts[0].series;
    size_t count = 0;
    for (size_t at = 0; at < all->count; at++) {
        const compared_series *series = all->rows[at];
        if (absence_of(series) == which && count++ < MOST_NAMES)
            text_printf(out, "%s%s", count == 1 ? titles[which] : ", ", series->runs.name);
    }
    if (count > MOST_NAMES)
        text_printf(out, " and %zu more", count - MOST_NAMES);
}

static void word_doubt(const struct comparison *self, doubt_id doubt, text *out)
{
    const compared_series *first = NULL;
    size_t count = 0;
    for (const compared_part *where = self->parts; where < self->parts + self->part_count; where++)
        for (size_t at = 0; at < where->row_count; at++)
            if (where->rows[at]->doubt == doubt && count++ == 0)
                first = where->rows[at];
    if (count > 1)
        text_printf(out, "Cannot tell for %s and %zu more: %s.", first->runs.name, count - 1,
                    doubt_words(doubt));
    else if (count == 1)
        text_printf(out, "Cannot tell for %s: %s.", first->runs.name, doubt_words(doubt));
}

static void end_line(text *words, void (*line)(void *arg, const char *words), void *arg)
{
    if (words->length > 0)
        line(arg, text_string(words));
    words->length = 0;
}

void word_notes(const struct comparison *self, void (*line)(void *arg, const char *words), void *arg)
{
    text words = {0};
    for (size_t at = 0; at < self->warning_count; at++) {
        text_printf(&words, "Warning: %s", self->warnings[at]);
        end_line(&words, line, arg);
    }
    for (doubt_id doubt = NO_DOUBT + 1; doubt < DOUBTS; doubt++) {
        word_doubt(self, doubt, &words);
        end_line(&words, line, arg);
    }
    for (absence which = 0; which < ABSENCES; which++) {
        word_left_out(self, which, &words);
        end_line(&words, line, arg);
    }
    if (self->function_family > 0 && notable_functions(self) == 0)
        line(arg, "No function changed clearly.");
    text_finish(&words);
    method_words method = word_method(self);
    line(arg, *method.text != '\0' ? method.text
                                   : "Noise is unknown: it takes two runs a side, and five are better.");
}
