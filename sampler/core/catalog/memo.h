/* One source's available counters, kept so that resolving many names probes its device once. */
#ifndef HWS_CORE_CATALOG_MEMO_H
#define HWS_CORE_CATALOG_MEMO_H

#include "core/catalog/catalog.h"

/* Start from {0}. */
typedef struct hws_memo {
    const hws_source *source;
    hws_kept_counter *counters;
    size_t count;
} hws_memo;

/* Does nothing if it is filled already. Short of memory, it holds fewer. */
void hws_memo_fill(hws_memo *memo, const hws_source *source, const hws_context *context,
                   const hws_target *target);
/* By full name. NULL does not mean that there is no such counter. */
const hws_kept_counter *hws_memo_find(const hws_memo *memo, const char *name);
void hws_memo_free(hws_memo *memo);

#endif
