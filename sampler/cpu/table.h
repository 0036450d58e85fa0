/* A stream of counts: its columns, and the row that is being added up from lanes.
 *
 * A hardware count is stored raw, beside an enabled and a running time whose ratio scales it up. Where one
 * column adds up CPUs or kinds of core, plain sums of their times would let an idle CPU's coverage scale a
 * busy one's count. There the times are weighted by how fast each was counting, so that over any window the
 * scaled total is the sum of what each would have counted. */
#ifndef HWS_CPU_TABLE_H
#define HWS_CPU_TABLE_H

#include "cpu/site.h"

typedef struct hws_layout {
    bool is_uncore;   /* Holds the uncore events, and no others. */
    bool on_each_cpu; /* Its sites are each on one CPU. */
    bool shows_clusters;
    bool shows_cpus;
    int tid; /* Makes the whole the part "tidN". */
} hws_layout;

typedef struct hws_table {
    const hws_plan *plan;
    hws_layout layout;
    struct hws_amount *amounts; /* For each event in each part: the whole, the clusters, the CPUs. */
    struct hws_count_column *columns;
    size_t column_count;
    hws_ring *ring; /* Atomic. NULL until it is published. */
    int64_t since_ns;
    bool has_met_silence; /* Atomic: a core has run and counted no cycles or instructions. */
} hws_table;

hws_status hws_table_init(hws_table *table, const hws_plan *plan, const hws_layout *layout, hws_error *error);
hws_status hws_table_publish(hws_table *table, hws_output *output, const char *label, hws_error *error);
void hws_table_free(hws_table *table);

/* Adds what is new in a lane to the row. */
void hws_table_add(hws_table *table, const hws_site *site, hws_lane *lane);
/* Ends the row. If the ring is full the row goes on instead, so that no count is lost. */
void hws_table_end_row(hws_table *table, int64_t end_ns);

#endif
