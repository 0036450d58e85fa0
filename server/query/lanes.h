/* Spans and kernels that are too many to draw, as stretches of their lanes. A stored window and a live batch
 * both use it. */
#ifndef QUERY_LANES_H
#define QUERY_LANES_H

#include "hwscope/records.h"
#include "storage/digest.h"
#include "storage/keyed_table.h"
#include "support/json.h"

typedef struct lanes {
    int64_t bin_ns; /* Doubles whenever there are more than `most` stretches. */
    size_t most;
    keyed_table stretches;
    keyed_table names;
    int64_t count; /* Of spans and kernels. */
    bool failed;
} lanes;

lanes lanes_begin(int64_t bin_ns, size_t most);
void lanes_free(lanes *self);

/* `key` is the first values of a span or kernel. */
void lanes_add(lanes *self, const hws_record_kind *kind, const hws_value *key, const record_digest *more);

/* Adds `summaries`: [{kind, thread, depth, start, end, count, total_ms, name, mixed}], by start. `name` is
 * the longest one's, and `mixed` says that others have other names. */
void lanes_add_json(const lanes *self, int64_t origin_ns, cJSON *parent);

/* The names that threads had last. Start from THREAD_NAMES, and free it as a keyed_table. */
typedef struct thread_name {
    char text[64];
    bool is_wanted;
} thread_name;

#define THREAD_NAMES KEYED_TABLE(thread_name)

/* Takes a record of hws_thread_records. False when memory runs out. */
bool thread_names_add(void *names, const hws_record *record);
void thread_names_want(keyed_table *names, int64_t thread);
void thread_names_want_lanes(keyed_table *names, const lanes *shown);
/* Adds `threads`: [{tid, name}], for those that were wanted since the last call. */
void thread_names_add_json(keyed_table *names, cJSON *parent);

#endif
