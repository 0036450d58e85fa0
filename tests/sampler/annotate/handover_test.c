/* A program's counter is found by the polling thread, and then handed over to the sampling thread. */
#include <sys/prctl.h>
#include <time.h>

#include "own_channel.h"
#include "support/suite.h"

enum { INTERVAL_US = 1000 };

typedef struct {
    int32_t stream;
    int rows;
    int64_t total;
    int64_t until_ns;
    int64_t holes_ns;
} items_seen;

/* Ticks pass between the polling thread's looks at the clock and whatever it does next. */
static int64_t now_then_dawdle(const hws_os *os, int clock)
{
    int64_t now_ns = os->inner->now(os->inner, clock);
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    if (strcmp(name, "hws-annotate") == 0 && clock == CLOCK_BOOTTIME)
        usleep(4 * INTERVAL_US);
    return now_ns;
}

static void find_items(void *self, int32_t index, const hws_series *series)
{
    if (strcmp(series->name, "prog.items") == 0)
        ((items_seen *)self)->stream = series->stream;
}

static void add_rows(void *self, int32_t stream, const int64_t *rows, size_t count)
{
    items_seen *seen = self;
    for (; stream == seen->stream && count-- > 0; rows += HWS_ROW_HEAD + 1) {
        seen->holes_ns += seen->rows++ > 0 ? rows[HWS_ROW_START] - seen->until_ns : 0;
        seen->until_ns = rows[HWS_ROW_END];
        seen->total += rows[HWS_ROW_HEAD];
    }
}

START_TEST(ticks_that_pass_meanwhile_leave_no_hole)
{
    hws_os native = hws_os_native();
    hws_os slow = hws_os_layer(&native);
    slow.now = now_then_dawdle;
    own_channel own = own_channel_open_on(&slow, "wall.time", INTERVAL_US * INT64_C(1000));
    hws_annotator *annotator = hws_annotator_open();
    hws_count(annotator, "items", 7);
    items_seen seen = {HWS_NONE};
    while (seen.rows < 4 && usleep(INTERVAL_US) == 0)
        hws_sampler_drain(own.sampler, &(hws_sink){&seen, .series = find_items, .rows = add_rows});
    hws_annotator_close(annotator);
    own_channel_close(own);
    ck_assert_int_eq(seen.total, 7);
    ck_assert_int_eq(seen.holes_ns, 0);
}
END_TEST

TESTS(ticks_that_pass_meanwhile_leave_no_hole)
