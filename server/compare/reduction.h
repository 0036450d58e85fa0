/* What one run's series come to over the time that is compared. */
#ifndef COMPARE_REDUCTION_H
#define COMPARE_REDUCTION_H

#include "compare/comparison.h"
#include "compare/stretches.h"
#include "query/meter.h"

typedef struct reduction {
    reader *session;
    meter *sums; /* Holds the cover's time. */
    const cover *over;
    count_basis per;
    int32_t frames; /* The series that counts them, or HWS_NONE. */
    bool is_cut;    /* The cover is less than the whole session. */
} reduction;

run_value reduce(const reduction *self, int32_t series);
/* A total over the cover, in the same terms. */
double reduce_total(const reduction *self, double total);
/* What one more counted event would add to that. 0 if it is not a count. */
double reduce_step(const reduction *self, int32_t series);
/* The highest of its samples. NaN if it has none. */
double reduce_to_peak(const reduction *self, int32_t series);
/* Whether the run lost, or has a hole in, what the value is made of. */
bool reduction_is_spoiled(const reduction *self, int32_t series);

#endif
