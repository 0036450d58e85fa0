/* Which of a selection's counters can be had. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/catalog/selection.h"
#include "os/files.h"

static void drop(hws_choice *choice, hws_status status, const char *reason, const char *remedy)
{
    hws_counter dropped = choice->kept.counter;
    if (dropped.status != HWS_OK)
        return;
    dropped.reason = reason;
    dropped.remedy = remedy;
    /* Short of memory it goes without its reason. */
    hws_keep_counter(&choice->kept, &dropped, choice->kept.source);
    choice->kept.counter.status = status != HWS_OK ? status : HWS_ERR_UNSUPPORTED;
}

void hws_choice_drop(hws_choice *choice, const hws_error *why)
{
    drop(choice, why->status, why->cause, why->remedy);
}

static hws_status fail_for(const hws_choice *choice, hws_error *error)
{
    const hws_counter *counter = &choice->kept.counter;
    hws_set_error(error, counter->status, 0, "%s cannot be measured: %s", counter->name, counter->reason);
    hws_set_remedy(error, "%s", counter->remedy);
    return counter->status;
}

hws_status hws_selection_settle(hws_selection *selection, hws_error *error)
{
    const hws_choice *first_missing = NULL;
    bool any_available = false;
    for (size_t at = 0; at < selection->count; at++) {
        hws_choice *choice = selection->choices[at];
        for (size_t input = 0; input < choice->input_count; input++) {
            const hws_counter *under = &choice->inputs[input].choice->kept.counter;
            if (under->status != HWS_OK)
                drop(choice, under->status, under->reason, under->remedy);
        }
        bool available = choice->kept.counter.status == HWS_OK;
        if (choice->required && !available)
            return fail_for(choice, error);
        if (choice->chosen && !available && first_missing == NULL)
            first_missing = choice;
        choice->needed = choice->chosen && available;
        any_available |= choice->needed;
    }
    for (size_t at = selection->count; at-- > 0;) {
        const hws_choice *choice = selection->choices[at];
        for (size_t input = 0; choice->needed && input < choice->input_count; input++)
            choice->inputs[input].choice->needed = true;
    }
    return first_missing != NULL && !any_available ? fail_for(first_missing, error) : HWS_OK;
}

/* A thread gets its series only once it is noticed, so the kernel is asked for it. */
static bool is_live_thread(const hws_selection *selection, const char *part)
{
    int64_t tid;
    return strncasecmp(part, "@tid", 4) == 0 && part[4 + strspn(part + 4, "0123456789")] == '\0' &&
           part[4] != '\0' && hws_read_integer(selection->context->os, &tid, "/proc/%s/stat", part + 4) == 0;
}

static hws_status check_part(const hws_selection *selection, const hws_series_set *series, const char *name,
                             hws_error *error)
{
    int length = (int)strcspn(name, "@");
    if (hws_series_set_find(series, name) != HWS_NONE || is_live_thread(selection, name + length))
        return HWS_OK;
    bool has_begun = false;
    char parts[160] = "";
    for (int32_t index = 0; index < hws_series_set_count(series); index++) {
        const char *other = hws_series_set_get(series, index)->name;
        if (strncmp(other, name, (size_t)length) != 0 || (int)strcspn(other, "@") != length)
            continue;
        has_begun = true;
        size_t used = strlen(parts);
        if (other[length] == '@' && used + strlen(other + length) + 1 < sizeof parts)
            snprintf(parts + used, sizeof parts - used, " %s", other + length);
    }
    if (!has_begun)
        return HWS_OK;
    hws_set_error(error, HWS_ERR_UNKNOWN_COUNTER, 0, "there is no series %s here", name);
    hws_set_remedy(error, "name %.*s alone%s%s; `hwscope info` shows the CPUs, clusters and GPUs", length,
                   name, *parts != '\0' ? ", or with one of" : "", parts);
    return HWS_ERR_UNKNOWN_COUNTER;
}

hws_status hws_selection_check_parts(const hws_selection *selection, const hws_series_set *series,
                                     hws_error *error)
{
    hws_status status = HWS_OK;
    for (size_t at = 0; status == HWS_OK && at < selection->part_count; at++)
        status = check_part(selection, series, selection->parts[at], error);
    return status;
}
