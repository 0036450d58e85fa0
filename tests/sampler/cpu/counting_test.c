/* Groups, multiplexing, clusters and hotplug, on machines that only the fake has. */
#include "support/cpu_rig.h"
#include "support/scratch.h"

#define MS INT64_C(1000000)
#define TWELVE "r1,r2,r3,r4,r5,r6,r7,r8,r9,ra,rb,rc"

enum { A55 = 0x412fd050, A510 = 0x411fd460, A78 = 0x411fd410, A715 = 0x411fd4d0, V1 = 0x411fd401 };

static const fake_cluster server[] = {{V1, 2, 7, 8}, {0}};
static const fake_cluster phone[] = {{A55, 2, 7, .lacks = 0x2a}, {A78, 2, 13, 6}, {0}};
static const hws_target whole_system = {HWS_TARGET_SYSTEM};
static const hws_target this_thread = {HWS_TARGET_THREAD};

static void check_total(const char *series, double expected, double tolerance)
{
    double total = cpu_rig_read(series).total;
    ck_assert_msg(fabs(total - expected) <= expected * tolerance, "%s is %f, not %f", series, total,
                  expected);
}

START_TEST(more_events_than_counters_all_run_and_are_scaled)
{
    fake_perf_reset((const fake_cluster[]){{V1, 2, 7, 8, .held = 3}, {0}});
    cpu_rig_start((hws_sampler_options){.counters = TWELVE, .target = this_thread});
    cpu_rig_run(30 * MS, 0);
    const char *list = TWELVE;
    for (char name[8]; hws_next_list_item(&list, name, sizeof name) > 0;) {
        check_total(name, 30 * MS, 1e-6);
        ck_assert_double_eq_tol(cpu_rig_read(name).coverage, 1.0 / 3, 1e-6);
    }
    cpu_rig_close();
}
END_TEST

START_TEST(the_inputs_of_a_formula_share_a_group)
{
    fake_perf_reset(server);
    cpu_rig_start(
        (hws_sampler_options){.counters = "r1,r2,r3,r4,r5,r6,x=r1/r77,cpu.topdown", .target = this_thread});
    ck_assert_int_eq(fake_group_of(0x77), fake_group_of(1));
    const unsigned topdown[] = {0x10, 0x3a, 0x3b, 0x3d, 0x3e, 0x3f};
    for (size_t at = 0; at < sizeof topdown / sizeof *topdown; at++)
        ck_assert_int_eq(fake_group_of(topdown[at]), fake_group_of(PERF_COUNT_HW_CPU_CYCLES));
    ck_assert_int_ne(fake_group_of(1), fake_group_of(0x3a));
    cpu_rig_close();
}
END_TEST

START_TEST(an_event_that_never_ran_is_not_measured)
{
    fake_perf_reset(server);
    fake.share[0] = fake.share[1] = 0;
    const hws_target targets[] = {this_thread, whole_system};
    for (int at = 0; at < 2; at++) {
        cpu_rig_start((hws_sampler_options){.counters = "ipc,cycles,faults", .target = targets[at]});
        cpu_rig_run(MS / 10, 0);
        ck_assert(isnan(cpu_rig_read("cycles").total) && isnan(cpu_rig_read("ipc").value));
        ck_assert(cpu_rig_read("faults").exact);
        cpu_rig_close();
    }
}
END_TEST

START_TEST(a_total_is_unbiased_when_cpus_differ_in_coverage)
{
    fake_perf_reset(server);
    fake.share[0] = 0.25;
    fake.speed[1] = 0.01;
    cpu_rig_start((hws_sampler_options){.counters = "cycles", .target = whole_system, .per_cpu = true});
    cpu_rig_run(100 * MS, FAKE_ASLEEP);
    check_total("cycles", 101 * MS, 1e-6);
    check_total("cycles@cpu0", 100 * MS, 1e-6);
    ck_assert_double_eq(cpu_rig_read("cycles@cpu0").coverage, 0.25);
    ck_assert(cpu_rig_read("cycles@cpu1").exact);
    ck_assert(!cpu_rig_has("cycles@cluster0"));
    cpu_rig_close();
}
END_TEST

START_TEST(a_total_is_unbiased_when_groups_sit_out_whole_intervals)
{
    fake_perf_reset(server);
    fake.takes_turns = true;
    fake.speed[1] = 0.01;
    cpu_rig_start((hws_sampler_options){.counters = TWELVE, .target = whole_system});
    for (int step = 0; step < 1000; step++)
        cpu_rig_run(MS, FAKE_ASLEEP);
    check_total("r1", 1010 * MS, 0.002);
    check_total("rc", 1010 * MS, 0.002);
    cpu_rig_close();
}
END_TEST

START_TEST(time_on_another_cluster_is_not_multiplexing)
{
    fake_perf_reset(phone);
    fake.speed[2] = 3;
    for (int per_cpu = 0; per_cpu < 2; per_cpu++) {
        cpu_rig_start(
            (hws_sampler_options){.counters = "ipc,instructions", .target = this_thread, .per_cpu = per_cpu});
        cpu_rig_run(10 * MS, 0);
        check_total("instructions@cluster1", 0, 0);
        cpu_rig_run(10 * MS, 2);
        cpu_rig_run(10 * MS, FAKE_ASLEEP);
        check_total("instructions", 40 * MS, 0);
        check_total("instructions@cluster1", 30 * MS, 0);
        ck_assert(cpu_rig_read("instructions").exact);
        ck_assert_double_eq(cpu_rig_read("ipc@cluster0").value, 1);
        ck_assert_int_eq(cpu_rig_has("instructions@cpu2"), per_cpu);
        cpu_rig_close();
    }
}
END_TEST

START_TEST(a_sleeping_thread_costs_one_read)
{
    fake_perf_reset(phone);
    cpu_rig_start((hws_sampler_options){.counters = "ipc,faults", .target = this_thread});
    cpu_rig_run(MS, 0);
    fake.read_count = 0;
    cpu_rig_run(MS, FAKE_ASLEEP);
    ck_assert_int_eq(fake.read_count, 1);
    cpu_rig_run(MS, 2);
    check_total("cycles", 2 * MS, 0);
    cpu_rig_close();
}
END_TEST

START_TEST(a_moving_thread_is_scaled_by_each_clusters_own_coverage)
{
    fake_perf_reset(phone);
    fake.speed[2] = 3;
    fake.share[0] = 0.5;
    const char *choices[] = {"r1", TWELVE};
    for (int at = 0; at < 2; at++) {
        cpu_rig_start((hws_sampler_options){.counters = choices[at], .target = this_thread});
        cpu_rig_run(10 * MS, 0);
        cpu_rig_run(10 * MS, 2);
        check_total("r1", 40 * MS, 1e-6);
        check_total("r1@cluster0", 10 * MS, 1e-6);
        cpu_rig_close();
    }
}
END_TEST

START_TEST(an_event_of_one_kind_of_core_does_not_pass_for_the_whole)
{
    fake_perf_reset(phone);
    ck_assert_int_eq(cpu_rig_find(HWS_TARGET_THREAD, 0, "l3_mpki").status, HWS_ERR_UNSUPPORTED);
    cpu_rig_start((hws_sampler_options){.counters = "l3d_cache_refill", .target = this_thread});
    cpu_rig_run(10 * MS, 3);
    check_total("l3d_cache_refill", 10 * MS, 0);
    cpu_rig_forget();
    fake_pass(10 * MS, 0);
    cpu_rig_run(10 * MS, 3);
    ck_assert(isnan(cpu_rig_read("l3d_cache_refill").total));
    check_total("l3d_cache_refill@cluster1", 10 * MS, 0);
    ck_assert(!cpu_rig_has("l3d_cache_refill@cluster0"));
    ck_assert_has(cpu_rig.statements, "some kinds of core only");
    cpu_rig_close();

    cpu_rig_start((hws_sampler_options){.counters = "l3d_cache_refill,armv8_pmuv3_1/event=0x2a/",
                                        .target = whole_system});
    cpu_rig_run(10 * MS, FAKE_ASLEEP);
    ck_assert(isnan(cpu_rig_read("l3d_cache_refill").total));
    check_total("l3d_cache_refill@cluster1", 20 * MS, 0);
    check_total("armv8_pmuv3_1/event=0x2a/", 20 * MS, 0);
    cpu_rig_close();
}
END_TEST

static double pipeline_rates(uint64_t config)
{
    return config == 0x3a ? 1.5 : config == 0x3b ? 2 : config == 0x3f ? 2 : config == 0x10 ? 0.01 : 1;
}

START_TEST(topdown_takes_each_kind_of_core_at_its_own_width)
{
    fake_perf_reset((const fake_cluster[]){{A510, 1, 7, 3}, {A715, 1, 7, 5}, {0}});
    fake.rate = pipeline_rates;
    cpu_rig_start((hws_sampler_options){.counters = "cpu.topdown", .target = whole_system});
    cpu_rig_run(10 * MS, FAKE_ASLEEP);
    ck_assert_double_eq_tol(cpu_rig_read("topdown_frontend_bound@cluster0").value, 100.0 / 3, 1e-6);
    ck_assert_double_eq_tol(cpu_rig_read("topdown_frontend_bound@cluster1").value, 20, 1e-6);
    ck_assert_double_eq_tol(cpu_rig_read("topdown_frontend_bound").value, 25, 1e-6);
    ck_assert_double_eq_tol(cpu_rig_read("topdown_retiring").value, 37.5, 1e-6);
    ck_assert_double_eq_tol(cpu_rig_read("topdown_bad_speculation").value, 12.5, 1e-6);
    ck_assert(!cpu_rig_has("frontend_stall"));
    cpu_rig_close();

    fake_perf_reset((const fake_cluster[]){{A55, 1, 7}, {0}});
    cpu_rig_start((hws_sampler_options){.counters = "cpu.topdown", .target = whole_system});
    ck_assert(cpu_rig_has("frontend_stall") && !cpu_rig_has("topdown_retiring"));
    cpu_rig_close();
}
END_TEST

START_TEST(an_offline_cpu_is_a_gap_and_counts_again)
{
    fake_perf_reset(server);
    const char *choices[] = {"r1", "r2,r1"};
    for (int at = 0; at < 2; at++) {
        cpu_rig_start(
            (hws_sampler_options){.counters = choices[at], .target = whole_system, .per_cpu = true});
        fake_pass(MS, FAKE_ASLEEP);
        fake_set_online(1, false);
        cpu_rig_run(MS, FAKE_ASLEEP);
        check_total("r1@cpu1", MS, 0);
        cpu_rig_forget();
        cpu_rig_run(MS, FAKE_ASLEEP);
        ck_assert(isnan(cpu_rig_read("r1@cpu1").total));
        check_total("r1", MS, 0);
        fake_set_online(1, true);
        cpu_rig_run(MS, FAKE_ASLEEP);
        cpu_rig_run(MS, FAKE_ASLEEP);
        check_total("r1@cpu1", MS, 0);
        cpu_rig_close();
    }
}
END_TEST

START_TEST(the_default_target_is_the_most_that_the_user_may_see)
{
    fake_perf_reset(server);
    scratch_write(fake.root, "proc/1/stat", "1 (init) S 0 0 0 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 0 0 9");
    scratch_write(fake.root, "proc/70/stat", "70 (sh) S 1 0 0 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 0 0 9");
    scratch_write(fake.root, "proc/1/task/1/comm", "init");
    scratch_write(fake.root, "proc/70/task/70/comm", "sh");
    cpu_rig_start((hws_sampler_options){.counters = "faults"});
    ck_assert_has(cpu_rig.statements, "cpu_route=root\ncpu_scope=system");
    ck_assert(!fake.last_counted.exclude_kernel);
    cpu_rig_close();

    fake.user = 1000;
    cpu_rig_start((hws_sampler_options){.counters = "faults"});
    cpu_rig_run(MS, 0);
    check_total("faults", MS, 0);
    ck_assert(fake.last_counted.exclude_kernel);
    ck_assert_has(cpu_rig.statements, "cpu_route=direct\ncpu_scope=own processes\ncpu_modes=user\n");
    ck_assert_has(cpu_rig.statements, "this user's processes only, in user mode");
    cpu_rig_close();
}
END_TEST

START_TEST(a_large_server_gets_a_series_for_each_cpu)
{
    fake_perf_reset((const fake_cluster[]){{V1, 128, 7, 8}, {0}});
    cpu_rig_start((hws_sampler_options){.counters = TWELVE, .target = whole_system, .per_cpu = true});
    ck_assert(fake.is_limit_raised);
    cpu_rig_run(10 * MS, FAKE_ASLEEP);
    check_total("rc", 1280 * MS, 1e-6);
    check_total("rc@cpu127", 10 * MS, 1e-6);
    cpu_rig_close();
}
END_TEST

START_TEST(nothing_stays_open_whichever_event_fails_to_open)
{
    fake_perf_reset(phone);
    int failures = 0;
    for (int nth = 1; fake.opens_to_failure <= 0; nth++) {
        fake.opens_to_failure = nth;
        failures +=
            cpu_rig_try((hws_sampler_options){.counters = "ipc,faults", .target = whole_system}) != HWS_OK;
        cpu_rig_close();
    }
    ck_assert_int_gt(failures, 12);
}
END_TEST

TESTS(more_events_than_counters_all_run_and_are_scaled, the_inputs_of_a_formula_share_a_group,
      an_event_that_never_ran_is_not_measured, a_total_is_unbiased_when_cpus_differ_in_coverage,
      a_total_is_unbiased_when_groups_sit_out_whole_intervals, time_on_another_cluster_is_not_multiplexing,
      a_sleeping_thread_costs_one_read, a_moving_thread_is_scaled_by_each_clusters_own_coverage,
      an_event_of_one_kind_of_core_does_not_pass_for_the_whole,
      topdown_takes_each_kind_of_core_at_its_own_width, an_offline_cpu_is_a_gap_and_counts_again,
      the_default_target_is_the_most_that_the_user_may_see, a_large_server_gets_a_series_for_each_cpu,
      nothing_stays_open_whichever_event_fails_to_open)
