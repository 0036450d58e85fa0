#include "stat/intervals.h"

#include "support/array.h"
#include "support/clock.h"

/* A source with a thread of its own hands its sample over a little after the others. */
#define PATIENCE_NS (50 * NS_PER_MS)

struct waiting_interval {
    int64_t end_ns; /* Of its latest sample. 0 if it has none. */
    hws_sum *sums;
    int32_t series_count;
};

static bool make_room(struct waiting_interval *one, int32_t series_count)
{
    while (one->series_count < series_count)
        if (ARRAY_ADD(one->sums, one->series_count) == NULL)
            return false;
    return true;
}

/* A sample ends just after its interval does. */
static struct waiting_interval *interval_of(interval_queue *self, const int64_t *row)
{
    if (self->origin_ns == 0)
        self->origin_ns = row[HWS_ROW_START];
    int64_t place =
        (row[HWS_ROW_END] - self->origin_ns - self->period_ns / 4) / self->period_ns - self->first;
    place = place > 0 ? place : 0;
    while ((int64_t)self->count <= place)
        if (ARRAY_ADD(self->waiting, self->count) == NULL)
            return NULL;
    return &self->waiting[place];
}

bool intervals_add_rows(interval_queue *self, const tally *counted, int32_t stream, const int64_t *rows,
                        size_t count)
{
    const tally_stream *of = &counted->streams[stream];
    for (const int64_t *row = rows; count > 0; count--, row += HWS_ROW_HEAD + of->width) {
        struct waiting_interval *one = interval_of(self, row);
        if (one == NULL || !make_room(one, counted->series_count))
            return false;
        int64_t length_ns = row[HWS_ROW_END] - row[HWS_ROW_START];
        one->end_ns = row[HWS_ROW_END] > one->end_ns ? row[HWS_ROW_END] : one->end_ns;
        for (const int32_t *member = of->members; member < of->members + of->member_count; member++) {
            const hws_series *series = hws_series_set_get(counted->set, *member);
            hws_sum_add(&one->sums[*member], series->kind, row[HWS_ROW_HEAD + series->column], length_ns,
                        length_ns);
        }
    }
    return true;
}

static void visit_first(interval_queue *self, const tally *counted, size_t count)
{
    for (struct waiting_interval *one = self->waiting; one < self->waiting + count; one++) {
        int64_t end_ns = one->end_ns - self->origin_ns;
        if (one->end_ns != 0 && make_room(one, counted->series_count)) {
            self->visit(self->arg,
                        &(stat_interval){end_ns, end_ns - self->visited_until_ns, counted->set, one->sums});
            self->visited_until_ns = end_ns;
        }
        free(one->sums);
    }
    self->first += (int64_t)count;
    self->count -= count;
    memmove(self->waiting, self->waiting + count, self->count * sizeof *self->waiting);
}

void intervals_visit_ready(interval_queue *self, const tally *counted)
{
    int64_t ready =
        (clock_ns(CLOCK_BOOTTIME) - PATIENCE_NS - self->origin_ns) / self->period_ns - self->first;
    if (self->count > 0 && ready > 0)
        visit_first(self, counted, (size_t)ready < self->count ? (size_t)ready : self->count);
}

void intervals_finish(interval_queue *self, const tally *counted)
{
    if (self->count > 0)
        visit_first(self, counted, self->count);
    free(self->waiting);
    *self = (interval_queue){self->period_ns, self->visit, self->arg};
}
