/* hwscope diagnose */
#include <string.h>

#include "cli/command.h"
#include "cli/findings.h"
#include "cli/table.h"
#include "support/quantity.h"

static quantity_words figure_words(const cJSON *figure, const char *key)
{
    return quantity(json_number(figure, key), json_text(figure, "unit", ""));
}

/* The mean of a session with several phases can hide all of them, so each limit's share is shown too. */
static bool word_shares(const cJSON *diagnosis, text *out)
{
    static const char *const limits[][2] = {
        {"gpu", "GPU bound"}, {"cpu", "CPU bound"}, {"frame_cap", "at the frame cap"}};
    double length = json_number(diagnosis, "to") - json_number(diagnosis, "from");
    for (size_t at = 0; at < sizeof limits / sizeof *limits; at++) {
        double percent = 0;
        const cJSON *stretch;
        cJSON_ArrayForEach (stretch, json_get(diagnosis, "timeline"))
            if (strcmp(json_text(stretch, "limit", ""), limits[at][0]) == 0)
                percent += 100 * (json_number(stretch, "to") - json_number(stretch, "from")) / length;
        if (percent >= 5 && percent < 99.5)
            text_printf(out, "%s%s %.0f%%", out->length > 0 ? ", " : "Share of the time: ", limits[at][1],
                        percent);
    }
    return out->length > 0;
}

void print_findings(const cJSON *diagnosis)
{
    text shares = {0};
    bool varies = word_shares(diagnosis, &shares);
    if (varies || cJSON_GetArraySize(json_get(diagnosis, "findings")) > 0) {
        table rows = {"ll"};
        const cJSON *one;
        cJSON_ArrayForEach (one, json_get(diagnosis, "findings")) {
            const cJSON *tested = cJSON_GetArrayItem(json_get(one, "evidence"), 0);
            table_cell(&rows, "%s", json_text(one, "title", ""));
            table_cell(&rows, "%s: %s (%s %s)", json_text(tested, "label", ""),
                       figure_words(tested, "value").text, json_text(tested, "test", ""),
                       figure_words(tested, "threshold").text);
        }
        putchar('\n');
        table_print(&rows, stdout);
        if (varies)
            puts(text_string(&shares));
        printf("`hwscope diagnose %lld` says more.\n", (long long)json_integer(diagnosis, "session", 0));
    }
    text_finish(&shares);
}
