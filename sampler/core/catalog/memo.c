#include "core/catalog/memo.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/catalog/names.h"

static void remember(void *arg, const hws_counter *counter)
{
    hws_memo *memo = arg;
    if (counter->status != HWS_OK || !HWS_GROW(memo->counters, memo->count))
        return;
    memo->counters[memo->count] = (hws_kept_counter){0};
    memo->count += hws_keep_counter(&memo->counters[memo->count], counter, memo->source);
}

void hws_memo_fill(hws_memo *memo, const hws_source *source, const hws_context *context,
                   const hws_target *target)
{
    if (memo->source != NULL)
        return;
    memo->source = source;
    source->list(&(hws_query){.context = context, .target = target, .visit = remember, .arg = memo});
}

const hws_kept_counter *hws_memo_find(const hws_memo *memo, const char *name)
{
    for (size_t at = 0; at < memo->count; at++)
        if (hws_names_equal(memo->counters[at].counter.name, name))
            return &memo->counters[at];
    return NULL;
}

void hws_memo_free(hws_memo *memo)
{
    for (size_t at = 0; at < memo->count; at++)
        free(memo->counters[at].strings);
    free(memo->counters);
    *memo = (hws_memo){0};
}
