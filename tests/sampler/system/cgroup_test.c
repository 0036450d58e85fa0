#include <stdio.h>

#include "proc/cgroup.h"
#include "support/fake_device.h"
#include "support/suite.h"

#define V2_STAT "usage_usec 7000\nuser_usec 5000\n"
#define V1_STAT "nr_periods 0\nnr_throttled 0\nthrottled_time 0\n"

static const struct {
    const char *name;
    const char *files[3][2]; /* Below /sys/fs/cgroup. */
} layouts[] = {
    {"job", {{"job/cgroup.procs", ""}, {"job/cpu.stat", V2_STAT}}},
    {"/job", {{"unified/job/cgroup.procs", ""}, {"unified/job/cpu.stat", V2_STAT}}},
    {"job", {{"perf_event/job/cgroup.procs", ""}, {"unified/job/cpu.stat", V2_STAT}}},
    {"job", {{"cpuacct/job/cgroup.procs", ""}, {"cpuacct/job/cpuacct.usage", "7000000\n"}}},
    {"a/job",
     {{"perf_event/a/job/cgroup.procs", ""},
      {"cpu,cpuacct/a/job/cpu.stat", V1_STAT},
      {"cpu,cpuacct/a/job/cpuacct.usage", "7000000\n"}}},
    {"/sys/fs/cgroup/memory/job",
     {{"memory/job/cgroup.procs", ""}, {"cpuacct/job/cpuacct.usage", "7000000\n"}}},
};

START_TEST(a_cgroup_has_its_cpu_time_on_v1_v2_and_both)
{
    for (size_t at = 0; at < sizeof layouts / sizeof *layouts; at++) {
        fake_device *device = fake_device_new(NULL);
        for (int file = 0; file < 3 && layouts[at].files[file][0] != NULL; file++) {
            char path[128];
            snprintf(path, sizeof path, "sys/fs/cgroup/%s", layouts[at].files[file][0]);
            fake_write(device, path, "%s", layouts[at].files[file][1]);
        }
        int fd = hws_open_cgroup_cpu_time(&device->os, layouts[at].name);
        ck_assert_msg(fd >= 0, "%s", layouts[at].files[0][0]);
        ck_assert_int_eq(hws_read_cgroup_cpu_ns(&device->os, fd), 7000000);
        ck_assert_int_eq(device->open_files, 1);
    }
}
END_TEST

START_TEST(a_group_that_cpuacct_lacks_does_not_get_the_machines_time)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, "sys/fs/cgroup/perf_event/job/cgroup.procs", "\n");
    fake_write(device, "sys/fs/cgroup/cpuacct/cpuacct.usage", "7000000\n");
    ck_assert_int_lt(hws_open_cgroup_cpu_time(&device->os, "job"), 0);
}
END_TEST

TESTS(a_cgroup_has_its_cpu_time_on_v1_v2_and_both, a_group_that_cpuacct_lacks_does_not_get_the_machines_time)
