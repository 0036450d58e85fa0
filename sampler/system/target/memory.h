/* app.rss: the pages that the target's processes have resident, each once.
 *
 * What several processes share is known only by walking their page tables, which takes time in proportion
 * and holds their memory maps. Rows grow longer so that this stays a small share of one core.
 * A peak between two readings, which the kernel's high-water marks tell, gets a row of 1 us: it then counts
 * for the maximum and not for the mean. */
#ifndef HWS_SYSTEM_TARGET_MEMORY_H
#define HWS_SYSTEM_TARGET_MEMORY_H

#include "proc/target/family.h"
#include "system/target/rows.h"

/* All zero is closed. Sizes are in bytes. */
typedef struct hws_resident_memory {
    const hws_request *request;
    hws_output *output;
    hws_row_writer rows;
    struct hws_footprint *footprints; /* Of the last census's processes. */
    size_t count;
    bool has_started;
    bool has_changed;   /* Since `level` was measured. */
    int64_t level;      /* In the row before. */
    int64_t highest;    /* In any row. */
    int64_t mark;       /* The highest of the marks that processes have reached in this row. */
    int64_t excess;     /* How far such a mark lay above its process's readings, at most. */
    int64_t walk_at_ns; /* Page tables are not walked before this. */
} hws_resident_memory;

hws_status hws_resident_memory_open(hws_resident_memory *memory, const hws_request *request,
                                    hws_output *output, int64_t period_ns, hws_error *error);
void hws_resident_memory_start(hws_resident_memory *memory, const hws_census *census, int64_t start_ns);
/* For every census. */
void hws_resident_memory_read(hws_resident_memory *memory, const hws_census *census,
                              const hws_interval *interval, bool ends_row);
void hws_resident_memory_close(hws_resident_memory *memory);

#endif
