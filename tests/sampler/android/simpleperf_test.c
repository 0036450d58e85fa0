/* What is asked of simpleperf for a profileable app, on a made-up phone. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/cpu_rig.h"
#include "support/scratch.h"

#define GAME "com.example.game"

static const char *version;

static int spawn(const hws_os *os, const char *const *argv, hws_child *child)
{
    bool is_getprop = strcmp(argv[0], "getprop") == 0;
    if (!is_getprop && strcmp(argv[0], "simpleperf_app_runner") != 0)
        return -ENOENT;
    scratch_write(fake.root, "dev/output", is_getprop ? version : "profileable\n");
    *child = (hws_child){.pid = 1, .input = -1, .output = os->open(os, "/dev/output", O_RDONLY)};
    return 0;
}

static int reap(const hws_os *os, hws_child *child, int64_t grace_ns)
{
    return os->close(os, child->output);
}

static hws_status try_counting(const char *android, unsigned core_types, const char *counters)
{
    version = android;
    fake_perf_reset((fake_cluster[]){{0x410fd050, 4, 6}, {0x410fd0b0, core_types > 1 ? 4 : 0, 6}, {0}});
    fake.user = 2000;
    fake.paranoid = 1;
    fake.os.spawn = spawn;
    fake.os.reap = reap;
    scratch_write(fake.root, "dumpsys", "");
    scratch_write(fake.root, "simpleperf", "");
    setenv("PATH", fake.root, 1);
    hws_status status =
        cpu_rig_try((hws_sampler_options){.counters = counters, .target = {HWS_TARGET_APP, 0, GAME}});
    if (status == HWS_OK)
        ck_assert_has(cpu_rig.statements, "cpu_route=simpleperf");
    cpu_rig_close();
    return status;
}

START_TEST(one_type_of_core_never_passes_for_the_whole)
{
    ck_assert_int_eq(try_counting("13\n", 2, "instructions"), HWS_ERR_UNSUPPORTED);
    ck_assert_has(cpu_rig.error.cause, "only one of this device's types of core");
    ck_assert_int_eq(try_counting("13\n", 2, "page-faults,task-clock"), HWS_OK);
    ck_assert_int_eq(try_counting("13\n", 1, "instructions"), HWS_OK);
    ck_assert_int_eq(try_counting("14\n", 2, "instructions"), HWS_OK);
}
END_TEST

TESTS(one_type_of_core_never_passes_for_the_whole)
