/* What the catalog makes of event names, and what it tells a user who cannot have one. */
#include <stdlib.h>

#include "support/cpu_rig.h"
#include "support/scratch.h"

static const fake_cluster neoverse_n1[] = {{0x413fd0c1, 4, 7, .lacks = 0x2b}, {0}};
static const fake_cluster kunpeng[] = {{0x481fd010, 4, 13}, {0}};

static listed_counter find(const char *name)
{
    return cpu_rig_find(HWS_TARGET_SYSTEM, 0, name);
}

static void check_event(const char *typed, const char *name, uint64_t type, uint64_t config)
{
    listed_counter found = find(typed);
    ck_assert_msg(found.status == HWS_OK, "%s: %d %s", typed, found.status, found.text);
    ck_assert_str_eq(found.name, name);
    ck_assert_uint_eq(found.type, type);
    ck_assert_uint_eq(found.config, config);
}

static void check_refusal(listed_counter found, hws_status status, const char *words)
{
    ck_assert_msg(found.status == status, "%s: %d %s", found.name, found.status, found.text);
    ck_assert_has(found.text, words);
}

static void add_memory_controller(void)
{
    fake_pmu_file("ddrc0/type", "30");
    fake_pmu_file("ddrc0/cpumask", "0,2");
    fake_pmu_file("ddrc0/format/event", "config:0-3,32-35");
    fake_pmu_file("ddrc0/format/port", "config1:4-7");
    fake_pmu_file("ddrc0/events/flux_rd", "event=0x21");
    fake_pmu_file("ddrc0/events/flux_rd.scale", "6.103515625e-5");
    fake_pmu_file("ddrc0/events/flux_rd.unit", "MiB");
    fake_pmu_file("ddrc0/events/by_port", "event=2,port=?");
}

START_TEST(every_form_of_name_gives_its_type_and_config)
{
    fake_perf_reset(neoverse_n1);
    add_memory_controller();
    scratch_write(fake.root, "sys/kernel/tracing/events/header_page", "");
    scratch_write(fake.root, "sys/kernel/tracing/events/sched/sched_switch/id", "316");
    check_event("CPU.Cycles", "cpu.cycles", 0, 0);
    check_event("CPU_CYCLES", "cpu.cycles", 0, 0);
    check_event("l1_dcache_load_misses", "cpu.L1-dcache-load-misses", 3, 0x10000);
    check_event("cs", "cpu.context-switches", 1, 3);
    check_event("STALL_BACKEND", "cpu.stall_backend", 4, 0x24);
    check_event("sve_inst_spec", "cpu.sve_inst_spec", 4, 0x8006);
    check_event("R1B", "cpu.r1b", 4, 0x1b);
    check_event("r0x11:U", "cpu.r0x11:u", 4, 0x11);
    check_event("common_08", "cpu.common_08", 8, 8);
    check_event("armv8_pmuv3_0/event=0x11, long/k", "cpu.armv8_pmuv3_0/event=0x11,long/:k", 8, 0x11);
    ck_assert_uint_eq(find("armv8_pmuv3_0/event=0x11,long/").config1, 1);
    check_event("armv8_pmuv3_0/config=17/", "cpu.armv8_pmuv3_0/config=17/", 8, 17);
    check_event("flux_rd", "cpu.ddrc0/flux_rd/", 30, 0x200000001);
    ck_assert_uint_eq(find("ddrc0/by_port,port=3/").config1, 0x30);
    check_event("Sched:sched-switch", "cpu.sched:sched_switch", 2, 316);
}
END_TEST

START_TEST(a_malformed_name_is_refused_with_its_fault)
{
    fake_perf_reset(neoverse_n1);
    add_memory_controller();
    check_refusal(find("cycles:x"), HWS_ERR_INVALID, "not a mode");
    check_refusal(find("ddrc0/event=0x100/"), HWS_ERR_INVALID, "fits in config:0-3,32-35");
    check_refusal(find("ddrc0/event=-1/"), HWS_ERR_INVALID, "needs a number");
    check_refusal(find("ddrc0/umask=1/"), HWS_ERR_INVALID, "no event or term called \"umask\"");
    check_refusal(find("ddrc0/by_port/"), HWS_ERR_INVALID, "ddrc0/by_port,port=1/");
    fake_pmu_file("ddrc1/type", "31");
    fake_pmu_file("ddrc1/events/flux_rd", "config=1");
    check_refusal(find("flux_rd"), HWS_ERR_INVALID, "2 PMUs");
    const char *unknown[] = {"cyclez", "ddrc0/event=1",     "nope/event=1/", "../software/",
                             "r",      "r12345678901234567"};
    for (size_t at = 0; at < sizeof unknown / sizeof *unknown; at++)
        ck_assert_msg(find(unknown[at]).status == HWS_ERR_UNKNOWN_COUNTER, "%s", unknown[at]);
}
END_TEST

START_TEST(a_core_offers_only_the_events_that_it_has)
{
    fake_perf_reset(neoverse_n1);
    check_refusal(find("fetch_bubble"), HWS_ERR_UNSUPPORTED, "only the Kunpeng 920");
    ck_assert_uint_eq(find("fetch_bubble").config, 0x2014);
    check_refusal(find("l3d_cache"), HWS_ERR_UNSUPPORTED, "does not count");
    check_refusal(find("l3_miss_rate"), HWS_ERR_UNSUPPORTED, "does not count l3d_cache");
    check_refusal(find("topdown_retiring"), HWS_ERR_UNSUPPORTED, "does not count op_retired");
    check_refusal(find("l1d_cache_rd"), HWS_OK, "null until it has counted");
    fake_perf_reset(kunpeng);
    check_event("FETCH_BUBBLE", "cpu.fetch_bubble", 4, 0x2014);
    ck_assert_ptr_null(strstr(find("l1d_cache_rd").text, "lacks"));
    ck_assert_has(find("topdown_frontend_bound").formula, "fetch_bubble");
}
END_TEST

START_TEST(a_refusal_names_the_setting_that_would_allow_it)
{
    fake_perf_reset(neoverse_n1);
    add_memory_controller();
    fake.user = 1000;
    check_refusal(find("cycles"), HWS_ERR_DENIED, "`sudo sysctl kernel.perf_event_paranoid=0`");
    check_refusal(cpu_rig_find(HWS_TARGET_COMMAND, 0, "cycles"), HWS_OK, "User mode only");
    check_refusal(cpu_rig_find(HWS_TARGET_COMMAND, 0, "cycles:k"), HWS_ERR_DENIED, "paranoid=1");
    check_refusal(cpu_rig_find(HWS_TARGET_COMMAND, 0, "cs"), HWS_ERR_DENIED, "paranoid=1");
    check_refusal(cpu_rig_find(HWS_TARGET_COMMAND, 0, "flux_rd"), HWS_ERR_DENIED, "paranoid=0");
    check_refusal(cpu_rig_find(HWS_TARGET_PROCESS, 1, "cycles"), HWS_ERR_DENIED, "with sudo");
    fake.paranoid = 3;
    check_refusal(cpu_rig_find(HWS_TARGET_COMMAND, 0, "ipc"), HWS_ERR_DENIED, "paranoid=2");
    scratch_write(fake.root, "dumpsys", "");
    setenv("PATH", fake.root, 1);
    check_refusal(cpu_rig_find(HWS_TARGET_DEFAULT, 0, "cycles"), HWS_ERR_DENIED,
                  "`adb shell setprop security.perf_harden 0`");
    fake.paranoid = -1;
    check_refusal(cpu_rig_find(HWS_TARGET_PROCESS, 1, "cycles"), HWS_ERR_DENIED, "debuggable");
}
END_TEST

START_TEST(no_pmu_is_told_apart_from_no_permission)
{
    fake_perf_reset((const fake_cluster[]){{0}});
    scratch_write(fake.root, "sys/devices/system/cpu/present", "0");
    fake.user = 1000;
    check_refusal(find("cycles"), HWS_ERR_UNSUPPORTED, "no PMU");
    check_refusal(find("page-faults"), HWS_ERR_DENIED, "not permitted");
}
END_TEST

START_TEST(an_uncore_event_is_read_on_its_cpumask_and_scaled)
{
    fake_perf_reset(neoverse_n1);
    add_memory_controller();
    ck_assert_str_eq(find("flux_rd").unit, "MiB");
    cpu_rig_start((hws_sampler_options){.counters = "flux_rd,cycles", .target = {HWS_TARGET_THREAD}});
    cpu_rig_run(16384, FAKE_ASLEEP);
    ck_assert_double_eq_tol(cpu_rig_read("ddrc0/flux_rd/").total, 2, 1e-9);
    ck_assert_double_eq(cpu_rig_read("cycles").total, 0);
    ck_assert_has(cpu_rig.statements, "counts the whole system");
    cpu_rig_close();
}
END_TEST

TESTS(every_form_of_name_gives_its_type_and_config, a_malformed_name_is_refused_with_its_fault,
      a_core_offers_only_the_events_that_it_has, a_refusal_names_the_setting_that_would_allow_it,
      no_pmu_is_told_apart_from_no_permission, an_uncore_event_is_read_on_its_cpumask_and_scaled)
