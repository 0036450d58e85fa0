#include <stdio.h>
#include <string.h>

#include "core/catalog/names.h"
#include "core/fail.h"
#include "hwscope/catalog.h"

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance from `input` to the whole of `name`, or to the best-fitting stretch of it. */
static unsigned edit_distance(const char *input, const char *name, bool anywhere)
{
    size_t length = strlen(name);
    unsigned row[HWS_NAME_SIZE];
    for (unsigned at = 0; at <= length; at++)
        row[at] = anywhere ? 0 : at;
    for (; *input != '\0'; input++) {
        unsigned diagonal = row[0]++;
        for (size_t at = 1; at <= length; at++) {
            unsigned replaced = diagonal + (hws_fold(*input) != hws_fold(name[at - 1]));
            diagonal = row[at];
            row[at] = least(replaced, least(row[at], row[at - 1]) + 1);
        }
    }
    unsigned best = row[length];
    for (size_t at = 0; anywhere && at < length; at++)
        best = least(best, row[at]);
    return best;
}

void hws_suggestions_consider(hws_suggestions *suggestions, const char *name)
{
    size_t typed = strlen(suggestions->input);
    if (typed >= HWS_NAME_SIZE || strlen(name) >= HWS_NAME_SIZE)
        return;
    unsigned partial = edit_distance(suggestions->input, name, true);
    if (partial > (typed + 1) / 3)
        return;
    const char *dot = strchr(name, '.');
    unsigned whole = least(edit_distance(suggestions->input, name, false),
                           edit_distance(suggestions->input, dot != NULL ? dot + 1 : name, false));
    unsigned distance = 3 * partial + whole;

    unsigned place = 0;
    for (; place < suggestions->count && suggestions->distances[place] <= distance; place++)
        if (strcmp(suggestions->names[place], name) == 0)
            return;
    if (place == HWS_LENGTH(suggestions->names))
        return;
    suggestions->count = least(suggestions->count + 1, HWS_LENGTH(suggestions->names));
    for (unsigned at = suggestions->count - 1; at > place; at--) {
        memcpy(suggestions->names[at], suggestions->names[at - 1], HWS_NAME_SIZE);
        suggestions->distances[at] = suggestions->distances[at - 1];
    }
    snprintf(suggestions->names[place], HWS_NAME_SIZE, "%s", name);
    suggestions->distances[place] = distance;
}

void hws_suggestions_text(const hws_suggestions *suggestions, char *text, size_t size)
{
    text[0] = '\0';
    for (unsigned at = 0; at < suggestions->count; at++) {
        bool last = at + 1 == suggestions->count;
        const char *joint = last ? " or " : ", ";
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s%s", at == 0 ? "did you mean " : joint,
                 suggestions->names[at], last ? "? " : "");
    }
}
