#include "cli/findings.h"

#include <string.h>

#include "cli/table.h"
#include "diagnosis/diagnosis.h"
#include "support/quantity.h"

static double seconds(int64_t ns)
{
    return (double)ns / 1e9;
}

static quantity_words threshold_words(const diagnosis_result *self, const finding *one)
{
    return quantity(self->used.value[one->rule->threshold], one->figures[0].unit);
}

/* The mean of a session with several phases can hide all of them, so each limit's share is shown too. */
static bool word_shares(const diagnosis_result *self, text *out)
{
    static const struct {
        limit_id limit;
        const char *words;
    } limits[] = {{GPU_LIMIT, "GPU bound"},
                  {CPU_LIMIT, "CPU bound"},
                  {WAITING_LIMIT, "waiting"},
                  {FRAME_CAP, "at the frame cap"}};
    for (size_t at = 0; at < sizeof limits / sizeof *limits; at++) {
        double percent = 100 * diagnosis_share(self, limits[at].limit);
        if (percent >= 5 && percent < 99.5)
            text_printf(out, "%s%s %.0f%%", out->length > 0 ? ", " : "Share of the time: ", limits[at].words,
                        percent);
    }
    return out->length > 0;
}

static void print_hot_thread(const hot_thread *hot, const char *indent)
{
    text line = {0};
    text_printf(&line, "%sThread \"%s\" (%d) spends", indent, hot->name, (int)hot->tid);
    for (size_t at = 0; at < hot->function_count; at++)
        text_printf(&line, "%s %.0f%% in %s", at > 0 ? "," : "", hot->functions[at].percent,
                    hot->functions[at].name);
    print_line(stdout, "%s", text_string(&line));
    text_finish(&line);
}

void print_findings_of(store *sessions, const session_query *query, problem *why)
{
    session_query range = *query;
    range.points = 0;
    diagnosis_result *self = diagnose(sessions, &range, NULL, why);
    text shares = {0};
    if (self != NULL && (word_shares(self, &shares) || self->finding_count > 0)) {
        table rows = {"ll"};
        for (const finding *one = self->findings; one < self->findings + self->finding_count; one++) {
            const evidence *tested = &one->figures[0];
            table_cell(&rows, "%s", one->rule->title);
            table_cell(&rows, "%s: %s (%s %s)", tested->label, quantity(tested->value, tested->unit).text,
                       test_signs[one->rule->test], threshold_words(self, one).text);
        }
        putchar('\n');
        table_print(&rows, stdout);
        if (self->hot.function_count > 0)
            print_hot_thread(&self->hot, "");
        if (shares.length > 0)
            puts(text_string(&shares));
        printf("`hwscope diagnose %lld` says more.\n", (long long)self->session);
    }
    text_finish(&shares);
    diagnosis_free(self);
}

static void print_evidence(const evidence *shown)
{
    printf("  %s: %s", shown->label, quantity(shown->value, shown->unit).text);
}

static void print_finding(const diagnosis_result *self, const finding *one)
{
    const diagnosis_rule *rule = one->rule;
    printf("\n%s\n", rule->title);
    for (size_t at = 0; at < one->figure_count; at++) {
        print_evidence(&one->figures[at]);
        if (at == 0)
            printf(" (%s %s; threshold %s, from %s)", test_signs[rule->test], threshold_words(self, one).text,
                   thresholds[rule->threshold].name, self->used.origin[rule->threshold]);
        putchar('\n');
    }
    if (names_functions(self, one))
        print_hot_thread(&self->hot, "  ");
    printf("  Try: %s\n", rule->advice);
}

static void print_timeline(const diagnosis_result *self)
{
    table rows = {"rrl"};
    table_heading(&rows, "from|to|limit");
    size_t lines = 0;
    int64_t from_ns = self->range.from_ns;
    const diagnosed_stretch *end = self->timeline + self->stretch_count;
    for (const diagnosed_stretch *one = self->timeline; one < end; one++) {
        if (one + 1 < end && strcmp(one->found.title, one[1].found.title) == 0)
            continue;
        table_cell(&rows, "%.1f s", seconds(from_ns));
        from_ns = one->range.to_ns;
        table_cell(&rows, "%.1f s", seconds(from_ns));
        table_cell(&rows, "%s", one->found.title);
        lines++;
    }
    if (lines > 1) {
        putchar('\n');
        table_print(&rows, stdout);
        puts("Add --from and --to for the findings of one stretch.");
    }
    text_finish(&rows.cells);
}

static void print_diagnosis(const diagnosis_result *self)
{
    printf("Session %lld%s, %.1f s to %.1f s. %s.\n", (long long)self->session,
           self->simulated ? " (SIMULATED)" : "", seconds(self->range.from_ns), seconds(self->range.to_ns),
           self->found.title);
    if (loss_is_any(&self->lost))
        printf("In the whole session: %s.\n", loss_words(&self->lost).text);
    if (self->slow.summary[0] != '\0')
        print_line(stdout, "%s.", self->slow.summary);
    for (size_t at = 0; at < self->finding_count; at++)
        print_finding(self, &self->findings[at]);
    for (size_t at = 0; at < self->per_frame_count; at++) {
        fputs(at == 0 ? "\nPer frame\n" : "", stdout);
        print_evidence(&self->per_frame[at]);
        putchar('\n');
    }
    print_timeline(self);
    for (size_t at = 0; at < self->missing_count; at++) {
        fputs(at == 0 ? "\nNot checked\n" : "", stdout);
        print_line(stdout, "  %s: %s", self->missing[at].topic, self->missing[at].hint);
    }
}

static void print_thresholds(const diagnosis_result *self)
{
    table rows = {"lrl"};
    table_heading(&rows, "threshold|value|from");
    for (threshold_id id = 0; id < THRESHOLDS; id++) {
        table_cell(&rows, "%s", thresholds[id].name);
        table_cell(&rows, "%s", quantity(self->used.value[id], thresholds[id].unit).text);
        table_cell(&rows, "%s", self->used.origin[id]);
    }
    table_print(&rows, stdout);
}

bool print_diagnosis_of(store *sessions, const session_query *query, const char *typed_thresholds,
                        bool thresholds_alone, problem *why)
{
    diagnosis_result *self = diagnose(sessions, query, typed_thresholds, why);
    if (self == NULL)
        return false;
    (thresholds_alone ? print_thresholds : print_diagnosis)(self);
    diagnosis_free(self);
    return true;
}
