#include "explain/episodes.h"

#include "session/moments.h"
#include "session/records.h"
#include "support/array.h"
#include "support/clock.h"

/* Enough neighbours that a heavy scene of a few seconds does not become the usual. */
enum { NEIGHBOURS = 150 };
/* Stacks are sampled about once in a millisecond, so less extra time than this has no explanation. */
#define LEAST_EXTRA_NS (2 * NS_PER_MS)

typedef struct {
    const char *span;
    episodes *found;
    bool is_short_of_memory;
} search;

static bool take_record(void *arg, const hws_record *record)
{
    search *s = arg;
    if (s->span != NULL && !is_same_marker(s->span, record->values[HWS_SPAN_NAME].bytes))
        return true;
    episode *added = ARRAY_ADD(s->found->items, s->found->count);
    if ((s->is_short_of_memory = added == NULL))
        return false;
    int64_t thread = record->values[s->span != NULL ? HWS_SPAN_THREAD : HWS_FRAME_THREAD].number;
    *added = (episode){{record->start_ns, record->end_ns},
                       .thread = thread > 0 && thread <= INT32_MAX ? (int32_t)thread : 0};
    return true;
}

static int64_t length_of(const episode *one)
{
    return one->range.to_ns - one->range.from_ns;
}

/* The lengths of a window of episodes, in order. */
typedef struct {
    int64_t sorted[2 * NEIGHBOURS + 1];
    size_t count;
} lengths;

static size_t place_of(const lengths *window, int64_t length)
{
    size_t low = 0;
    for (size_t high = window->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (window->sorted[middle] < length)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void enter(lengths *window, int64_t length)
{
    size_t at = place_of(window, length);
    memmove(window->sorted + at + 1, window->sorted + at, (window->count++ - at) * sizeof length);
    window->sorted[at] = length;
}

static void leave(lengths *window, int64_t length)
{
    size_t at = place_of(window, length);
    memmove(window->sorted + at, window->sorted + at + 1, (--window->count - at) * sizeof length);
}

/* The spread comes from the quicker half, which slow ones cannot widen. Six times the distance to the lower
 * quartile is four standard deviations. */
static void judge(episode *one, const lengths *window)
{
    int64_t median = window->sorted[(window->count - 1) / 2];
    int64_t spread = median - window->sorted[(window->count - 1) / 4];
    int64_t extra = length_of(one) - median;
    one->usual_ns = median;
    one->is_slow = extra > median / 2 && extra > 6 * spread && extra > LEAST_EXTRA_NS;
    one->is_usual = llabs(extra) <= (spread > median / 10 ? spread : median / 10);
}

bool episodes_find(reader *source, const char *span, episodes *out)
{
    search s = {span, out};
    reader_records(source, span != NULL ? &hws_span_records : &hws_frame_records, reader_whole(source),
                   take_record, &s);
    lengths window = {.count = 0};
    for (size_t at = 0, entered = 0; at < out->count; at++) {
        if (at > NEIGHBOURS)
            leave(&window, length_of(&out->items[at - NEIGHBOURS - 1]));
        for (; entered < out->count && entered <= at + NEIGHBOURS; entered++)
            enter(&window, length_of(&out->items[entered]));
        judge(&out->items[at], &window);
    }
    return !s.is_short_of_memory;
}
