/* Turns totals in the channel into series. Each gets a stream of its own when the program first uses it. */
#ifndef HWS_ANNOTATE_TOTALS_H
#define HWS_ANNOTATE_TOTALS_H

#include "annotate/channel.h"
#include "core/source.h"

typedef enum {
    HWS_TOTAL_GROWTH,  /* A count: what was added. */
    HWS_TOTAL_AT_END,  /* A count: all of it, in the last row. */
    HWS_TOTAL_LEVEL,   /* A gauge: the value now. */
    HWS_TOTAL_HIGHEST, /* A gauge: the most since the row before, with the help of `recent_peak`. */
} hws_total_reading;

typedef struct hws_total {
    hws_total_reading reading;
    const int64_t *value;
    int64_t *recent_peak;
    bool counts_past; /* Even what was added before it was watched. */
    /* Private. */
    uint32_t id;
    hws_ring *ring;
    int64_t counted;
    int64_t until_ns;
    bool is_new; /* Ticks may have passed while it was added, so its next row begins where the last ended. */
} hws_total;

/* One thread adds while another samples. */
typedef struct hws_totals {
    int64_t start_ns; /* The sampler's. */
    bool joins_late;  /* The totals that are added now were in use before they were watched. */
    uint32_t count;
    hws_total totals[HWS_MAX_PROGRAM_COUNTERS + HWS_CL_TOTALS];
} hws_totals;

/* From poll(), for a total that was first used within `interval`. */
hws_status hws_totals_add(hws_totals *totals, hws_output *output, const hws_column *column, hws_total total,
                          const hws_interval *interval, hws_error *error);
/* Where only poll() samples: the totals' memory is going. One that is added again goes on in the same series.
 */
void hws_totals_let_go(hws_totals *totals);
/* From tick(), and from the last poll(). */
void hws_totals_sample(hws_totals *totals, const hws_interval *interval);

#endif
