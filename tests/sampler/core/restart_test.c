#include <string.h>
#include <time.h>

#include "hwscope/hwscope.h"
#include "support/clock.h"
#include "support/suite.h"

START_TEST(a_stopped_sampler_starts_again_and_leaves_out_the_time_between)
{
    char counters[] = "wall.time";
    hws_context *context;
    hws_sampler *sampler;
    hws_sampler_options options = {.size = sizeof options, .counters = counters};
    ck_assert_int_eq(hws_context_open(NULL, &context, NULL), HWS_OK);
    ck_assert_int_eq(hws_sampler_open(context, &options, &sampler, NULL), HWS_OK);
    memset(counters, 'x', strlen(counters));
    for (int run = 0; run < 3; run++) {
        int64_t before_ns = clock_ns(CLOCK_BOOTTIME);
        int64_t wall_ns = 0;
        ck_assert_int_eq(hws_sampler_start(sampler, NULL), HWS_OK);
        ck_assert_int_eq(hws_sampler_start(sampler, NULL), HWS_ERR_INVALID);
        ck_assert_int_eq(hws_sampler_raw(sampler, hws_counter_id("wall.time"), &wall_ns),
                         HWS_ERR_NOT_MEASURED);
        ck_assert_int_eq(hws_sampler_sample(sampler, NULL), HWS_OK);
        ck_assert_int_eq(hws_sampler_raw(sampler, hws_counter_id("wall.time"), &wall_ns), HWS_OK);
        ck_assert_int_gt(wall_ns, 0);
        ck_assert_int_le(wall_ns, clock_ns(CLOCK_BOOTTIME) - before_ns);
        hws_sampler_stop(sampler);
        nanosleep(&(struct timespec){.tv_nsec = 5 * NS_PER_MS}, NULL);
    }
    hws_sampler_close(sampler);
    hws_context_close(context);
}
END_TEST

TESTS(a_stopped_sampler_starts_again_and_leaves_out_the_time_between)
