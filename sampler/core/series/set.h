/* The inside of a series set, shared by the code that builds it and the code that reads values. */
#ifndef HWS_CORE_SERIES_SET_H
#define HWS_CORE_SERIES_SET_H

#include "core/series/growth.h"
#include "hwscope/series.h"

typedef struct hws_series_entry {
    hws_series series;
    char *strings;
    uint32_t id;
    int32_t next_in_bucket;
    hws_formula *formula;
    int32_t *inputs;
    int32_t *leaves;
    size_t leaf_count;
    bool is_constant; /* A formula with no count or gauge under it. Its one leaf, if any, only tells the time.
                       */
    hws_growth growth;
    size_t cost; /* Steps to evaluate it, those of the formulas under it included. */
    unsigned depth;
} hws_series_entry;

enum { HWS_SERIES_BUCKETS = 2048 };

struct hws_series_set {
    hws_series_entry **entries;
    int32_t count;
    int32_t buckets[HWS_SERIES_BUCKETS];
};

/* Removes the series from `count` on. */
void hws_series_set_truncate(hws_series_set *set, int32_t count);

/* By full name only. */
int32_t hws_series_set_find_exact(const hws_series_set *set, const char *name);
/* By the id of any spelling. */
int32_t hws_series_set_find_id(const hws_series_set *set, uint32_t id);

#endif
