#include "hwscope/hwscope.h"
#include "support/suite.h"

START_TEST(a_counter_is_chosen_and_read_by_the_id_of_any_spelling)
{
    hws_context *context;
    hws_sampler *sampler;
    hws_error error = {0};
    ck_assert_int_eq(hws_context_open(NULL, &context, &error), HWS_OK);
    const uint32_t ids[] = {hws_counter_id("faults"), hws_counter_id("TASK_CLOCK")};
    hws_sampler_options options = {
        .size = sizeof options, .ids = ids, .id_count = 2, .target.kind = HWS_TARGET_THREAD};
    ck_assert_msg(hws_sampler_open(context, &options, &sampler, &error) == HWS_OK, "%s", error.cause);
    ck_assert_int_eq(hws_sampler_start(sampler, &error), HWS_OK);
    ck_assert_int_eq(hws_sampler_sample(sampler, &error), HWS_OK);

    double in_full;
    double bare;
    ck_assert_int_eq(hws_sampler_value(sampler, hws_counter_id("cpu.task-clock"), &in_full), HWS_OK);
    ck_assert_int_eq(hws_sampler_value(sampler, hws_counter_id("task-clock"), &bare), HWS_OK);
    ck_assert_double_eq(bare, in_full);
    for (const char *const *name =
             (const char *[]){"cpu.page-faults", "page_faults", "cpu.faults", "Faults", NULL};
         *name != NULL; name++)
        ck_assert_int_eq(hws_sampler_value(sampler, hws_counter_id(*name), &bare), HWS_OK);
    ck_assert_int_eq(hws_sampler_value(sampler, hws_counter_id("cs"), &bare), HWS_ERR_UNKNOWN_COUNTER);
    hws_sampler_close(sampler);
    hws_context_close(context);
}
END_TEST

TESTS(a_counter_is_chosen_and_read_by_the_id_of_any_spelling)
