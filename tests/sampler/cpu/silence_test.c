/* PMUs and events that open, and count nothing. */
#include <stdlib.h>

#include "support/cpu_rig.h"
#include "support/scratch.h"

#define MS INT64_C(1000000)

enum { A55 = 0x412fd050, A78 = 0x411fd410 };

static const fake_cluster board[] = {{A55, 2, 7, .lacks = 0x2a}, {0}};
static const fake_cluster phone[] = {{A55, 2, 7}, {A78, 2, 7}, {0}};
static const hws_target this_thread = {HWS_TARGET_THREAD};

static double total(const char *series)
{
    return cpu_rig_read(series).total;
}

static double only_software(uint64_t config)
{
    return config == PERF_COUNT_SW_PAGE_FAULTS;
}

static double nothing_of_0x77(uint64_t config)
{
    return config != 0x77;
}

START_TEST(a_pmu_that_is_switched_off_gives_null_to_any_user)
{
    for (int user = 0; user < 2; user++) {
        fake_perf_reset(board);
        fake.rate = only_software;
        fake.user = user;
        cpu_rig_start((hws_sampler_options){.counters = "ipc,cycles,faults", .target = this_thread});
        cpu_rig_run(10 * MS, 0);
        ck_assert(isnan(total("cycles")) && isnan(cpu_rig_read("ipc").value));
        ck_assert_double_eq(total("faults"), 10 * MS);
        ck_assert_has(cpu_rig.statements, "the PMU counted nothing on a core that ran");
        cpu_rig_close();
    }
}
END_TEST

START_TEST(so_it_does_for_an_event_that_could_truly_be_0)
{
    fake_perf_reset(board);
    fake.rate = only_software;
    fake.runs_while_opening = true;
    cpu_rig_start((hws_sampler_options){.counters = "branch-misses", .target = this_thread});
    cpu_rig_run(10 * MS, FAKE_ASLEEP);
    cpu_rig_run(10 * MS, 0);
    ck_assert(isnan(total("branch-misses")));
    cpu_rig_close();
}
END_TEST

START_TEST(a_sleeping_thread_has_0_cycles_and_a_pmu_that_stops_has_none)
{
    fake_perf_reset(phone);
    cpu_rig_start((hws_sampler_options){.counters = "cycles,branch-misses", .target = this_thread});
    cpu_rig_run(10 * MS, FAKE_ASLEEP);
    ck_assert_double_eq(total("cycles"), 0);
    cpu_rig_run(10 * MS, 2);
    cpu_rig_forget();
    fake.speed[2] = 0;
    fake_pass(10 * MS, 0);
    cpu_rig_run(10 * MS, 2);
    ck_assert(isnan(total("cycles")) && isnan(total("branch-misses")) && isnan(total("cycles@cluster1")));
    ck_assert_double_eq(total("cycles@cluster0"), 10 * MS);
    cpu_rig_close();
}
END_TEST

START_TEST(an_event_that_the_core_does_not_vouch_for_is_null_until_it_counts)
{
    fake_perf_reset(board);
    ck_assert_int_eq(cpu_rig_find(HWS_TARGET_THREAD, 0, "r2a").status, HWS_ERR_UNSUPPORTED);
    const char *spellings[] = {"r77", "armv8_pmuv3_0/event=0x77/", "crypto_spec"};
    for (size_t at = 0; at < sizeof spellings / sizeof *spellings; at++) {
        fake_perf_reset(board);
        double (*usual)(uint64_t) = fake.rate;
        fake.rate = nothing_of_0x77;
        cpu_rig_start((hws_sampler_options){.counters = spellings[at], .target = this_thread});
        cpu_rig_run(MS, FAKE_ASLEEP);
        cpu_rig_run(MS, 0);
        ck_assert(isnan(total(spellings[at])));
        fake.rate = usual;
        cpu_rig_run(MS, 0);
        cpu_rig_forget();
        fake.rate = nothing_of_0x77;
        cpu_rig_run(MS, 0);
        ck_assert_double_eq(total(spellings[at]), 0);
        cpu_rig_close();
    }
}
END_TEST

START_TEST(a_driver_that_needs_exclude_guest_gets_it)
{
    for (int needs = 0; needs < 2; needs++) {
        fake_perf_reset(board);
        fake.needs_exclude_guest = needs;
        cpu_rig_start((hws_sampler_options){.counters = "ipc", .target = this_thread});
        cpu_rig_run(MS, 0);
        ck_assert_double_eq(cpu_rig_read("ipc").value, 1);
        ck_assert_int_eq(fake.last_counted.exclude_guest, needs);
        cpu_rig_close();
    }
}
END_TEST

START_TEST(an_old_kernel_refuses_to_leave_children_out)
{
    fake_perf_reset(board);
    fake.predates_inherit_thread = true;
    hws_sampler_options options = {
        .counters = "faults", .target = {HWS_TARGET_COMMAND, 70}, .no_inherit = true};
    ck_assert_int_eq(cpu_rig_try(options), HWS_ERR_UNSUPPORTED);
    ck_assert_has(cpu_rig.error.remedy, "Linux 5.13");
    cpu_rig_close();
}
END_TEST

static bool suggests_perf_harden(int paranoid, hws_target_kind kind, int pid)
{
    fake_perf_reset(board);
    fake.user = 2000;
    fake.paranoid = paranoid;
    scratch_write(fake.root, "dumpsys", "");
    setenv("PATH", fake.root, 1);
    listed_counter found = cpu_rig_find(kind, pid, "faults");
    ck_assert_int_eq(found.status, HWS_ERR_DENIED);
    ck_assert_has(found.text, "adb ");
    return strstr(found.text, "perf_harden") != NULL;
}

START_TEST(perf_harden_is_the_remedy_only_where_it_helps)
{
    ck_assert(suggests_perf_harden(3, HWS_TARGET_COMMAND, 0));
    ck_assert(!suggests_perf_harden(3, HWS_TARGET_SYSTEM, 0));
    ck_assert(!suggests_perf_harden(1, HWS_TARGET_SYSTEM, 0));
    ck_assert(!suggests_perf_harden(-1, HWS_TARGET_PROCESS, 1));
}
END_TEST

TESTS(a_pmu_that_is_switched_off_gives_null_to_any_user, so_it_does_for_an_event_that_could_truly_be_0,
      a_sleeping_thread_has_0_cycles_and_a_pmu_that_stops_has_none,
      an_event_that_the_core_does_not_vouch_for_is_null_until_it_counts,
      a_driver_that_needs_exclude_guest_gets_it, an_old_kernel_refuses_to_leave_children_out,
      perf_harden_is_the_remedy_only_where_it_helps)
