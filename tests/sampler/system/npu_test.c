/* Rockchip's NPU, from the lines that its driver prints. */
#include <math.h>

#include "support/fake_device.h"
#include "support/suite.h"

static fake_device *started_with(const char *path, const char *text)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, "sys/module/rknpu/version", "0.9.8\n");
    fake_write(device, path, "%s", text);
    fake_start(device, (hws_sampler_options){.counters = "sys.npu_util"});
    fake_step(device, 1000);
    return device;
}

START_TEST(each_core_is_a_part_and_the_whole_is_their_mean)
{
    fake_device *device =
        started_with("sys/kernel/debug/rknpu/load", "NPU load:  Core0: 100%, Core1:  5%, Core2:  0%,\n");
    ck_assert_double_eq(fake_value(device, "sys.npu_util@npu0"), 100);
    ck_assert_double_eq(fake_value(device, "sys.npu_util@npu1"), 5);
    ck_assert_double_eq(fake_value(device, "sys.npu_util@npu2"), 0);
    ck_assert_double_eq(fake_value(device, "sys.npu_util"), 35);
    fake_stop(device);
}
END_TEST

START_TEST(a_single_core_has_no_label)
{
    fake_device *device = started_with("proc/rknpu/load", "NPU load: 42%\n");
    ck_assert_double_eq(fake_value(device, "sys.npu_util"), 42);
    fake_stop(device);
}
END_TEST

START_TEST(a_line_that_is_impossible_or_cut_is_not_measured)
{
    static const char *const lines[] = {"NPU load:  Core0: 10%, Core1: 250%,",
                                        "NPU load:  Core0: 10%, Core1: -1%,", "NPU load:  Core0: 10%, Core1",
                                        ""};
    fake_device *device = started_with("proc/rknpu/load", "NPU load:  Core0: 10%, Core1: 20%,\n");
    for (size_t at = 0; at < sizeof lines / sizeof *lines; at++) {
        fake_write(device, "proc/rknpu/load", "%s\n", lines[at]);
        fake_step(device, 1000);
        ck_assert(isnan(fake_value(device, "sys.npu_util")) &&
                  isnan(fake_value(device, "sys.npu_util@npu1")));
    }
    fake_stop(device);
}
END_TEST

TESTS(each_core_is_a_part_and_the_whole_is_their_mean, a_single_core_has_no_label,
      a_line_that_is_impossible_or_cut_is_not_measured)
