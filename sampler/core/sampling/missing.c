/* Telling the user of the chosen counters that cannot be had. */
#include <stdio.h>
#include <string.h>

#include "core/catalog/selection.h"

static bool is_missing_for(const hws_choice *choice, const char *reason)
{
    return choice->chosen && choice->kept.counter.status != HWS_OK &&
           strcmp(choice->kept.counter.reason, reason) == 0;
}

void hws_selection_note_missing(const hws_selection *selection, hws_output *output)
{
    for (size_t at = 0; at < selection->count; at++) {
        const hws_counter *counter = &selection->choices[at]->kept.counter;
        size_t first = 0;
        while (first <= at && !is_missing_for(selection->choices[first], counter->reason))
            first++;
        if (first != at)
            continue;
        size_t others = 0;
        for (size_t other = at + 1; other < selection->count; other++)
            others += is_missing_for(selection->choices[other], counter->reason);
        char more[40] = "";
        if (others > 0)
            snprintf(more, sizeof more, " and %zu more", others);
        char cause[HWS_NAME_SIZE + HWS_TEXT_SIZE + 64];
        snprintf(cause, sizeof cause, "Left out %s%s: %s", counter->name, more, counter->reason);
        hws_add_note(output, cause, counter->remedy);
    }
}
