/* What the GPU source lists and tells where counters cannot be had, and where its gauges come from. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "support/gpu_rig.h"
#include "support/scratch.h"
#include "support/suite.h"

#define KGSL "sys/class/kgsl/kgsl-3d0/"
#define DEVICE "sys/class/misc/mali0/device/"

START_TEST(with_no_gpu_known_names_and_presets_give_the_reason)
{
    static const char *const known[] = {
        "MaliGPUActiveCy", "gpu.malifragoverdraw", "MaliTripipeActive", "gpu.bandwidth",   "gpu.util",
        "gpu.all",         "gpu.geometry",         "gpu.texture",       "x=MaliFragTile*2"};
    rig_reset();
    for (size_t at = 0; at < HWS_LENGTH(known); at++) {
        ck_assert_msg(rig_try(known[at], 0) == HWS_ERR_UNSUPPORTED, "%s: %s", known[at], rig.error.cause);
        assert_contains(rig.error.cause, "no GPU was found");
        assert_contains(rig.error.remedy, "simulated");
    }
    ck_assert_int_eq(rig_try("MaliNoSuchThing", 0), HWS_ERR_UNKNOWN_COUNTER);
    assert_contains(rig_describe(), "gpus=null\nsources/0/name=gpu\nsources/0/available=0\n");
    rig_close();
}
END_TEST

START_TEST(another_products_counter_is_refused_as_such)
{
    rig_simulate(rig_model("G52"));
    ck_assert_int_eq(rig_try("MaliMainQueueUtil", 0), HWS_ERR_UNSUPPORTED);
    assert_contains(rig.error.cause, "the Mali-G52 has no such counter");
    rig_close();
}
END_TEST

START_TEST(names_of_other_sources_never_reach_the_driver)
{
    rig_simulate(rig_model("G52"));
    rig_start("wall.time,x=time*2", 0);
    ck_assert_uint_eq(rig.requests, 0);
    rig_close();
}
END_TEST

static void count_available(void *arg, const hws_counter *counter)
{
    *(unsigned *)arg += counter->status == HWS_OK;
}

START_TEST(a_listed_product_needs_no_gpu)
{
    rig_reset();
    hws_context *context;
    hws_context_options options = {.os = &rig.faults, .listed_gpu = "mali-g715"};
    ck_assert_int_eq(hws_context_open(&options, &context, NULL), HWS_OK);
    unsigned count = 0;
    ck_assert_int_eq(hws_find_counters(context, NULL, "gpu.all", count_available, &count, NULL), HWS_OK);
    ck_assert_uint_gt(count, 200);
    hws_sampler *sampler;
    ck_assert_int_eq(
        hws_sampler_open(context, &(hws_sampler_options){.counters = "gpu.util"}, &sampler, NULL),
        HWS_ERR_UNSUPPORTED);
    hws_context_close(context);
    rig_close();
}
END_TEST

START_TEST(an_unknown_mali_is_reported_with_its_id_and_borrows_no_layout)
{
    hws_sim_model model = rig_model("G1-Ultra");
    model.config.gpu_id = 0xE8070000;
    rig_simulate(model);
    assert_contains(rig_describe(), "gpus/0/name=Mali 0xe8070000\ngpus/0/product=null\n");
    assert_contains(rig.facts, "gpus/0/l2_slices=");
    ck_assert_int_eq(rig_try("MaliGPUActiveCy", 0), HWS_ERR_UNSUPPORTED);
    assert_contains(rig.error.cause, "0xe8070000");
    rig_start("gpu.freq", 0);
    rig_close();
}
END_TEST

START_TEST(selinux_is_named_whichever_step_it_refuses_and_other_sources_go_on)
{
    static const uint32_t requests[] = {0, KBASE_VERSION_CSF, KBASE_GET_PROPERTIES, KINSTR_ENUMERATE,
                                        KINSTR_SETUP};
    for (size_t at = 0; at < HWS_LENGTH(requests); at++) {
        rig_simulate(rig_model("G720"));
        rig.refused_path = at == 0 ? "/dev/mali0" : NULL;
        rig.refused_request = requests[at];
        rig.refusal = EACCES;
        assert_contains(rig_describe(), "SELinux");
        ck_assert_int_eq(rig_try("MaliALUUtil", 0), HWS_ERR_DENIED);
        assert_contains(rig.error.remedy, "SELinux");
        rig_start("gpu.overview,wall.time", 100 * MS);
        rig_run(100 * MS);
        ck_assert_double_eq(rig_value("gpu.freq", 0), 400e6);
        ck_assert_uint_eq(rig_rows("wall.time"), 1);
        assert_contains(rig.notes, "SELinux");
    }
    rig_close();
}
END_TEST

START_TEST(a_gpu_whose_node_is_missing_is_named_from_sysfs)
{
    rig_reset();
    scratch_write(rig.root, DEVICE "gpuinfo", "Mali G1-Ultra 12 cores r0p1 0x0E000800\n");
    scratch_write(rig.root, DEVICE "devfreq/x/available_frequencies", "200000000 950000000 600000000\n");
    assert_contains(rig_describe(), "gpus/0/name=Mali G1-Ultra\n");
    assert_contains(rig.facts, "gpus/0/max_hz=950000000\n");
    assert_contains(rig.facts, "--device /dev/mali0");
    rig_close();
}
END_TEST

START_TEST(each_vendors_file_is_read_in_its_unit)
{
    const struct {
        const char *path, *text, *gauge;
        double value;
    } cases[] = {
        {DEVICE "devfreq/a/cur_freq", "800000000\n", "gpu.freq", 800e6},
        {DEVICE "devfreq/a/max_freq", "600000000\n", "gpu.freq_cap", 600e6},
        {"sys/class/devfreq/13000000.mali/cur_freq", "390000000\n", "gpu.freq", 390e6},
        {DEVICE "devfreq/a/load", "47@200000000Hz\n", "gpu.util", 47},
        {DEVICE "cur_freq", "848000\n", "gpu.freq", 848e6},
        {DEVICE "clock", "702\n", "gpu.freq", 702e6},
        {DEVICE "clock", "702000\n", "gpu.freq", 702e6},
        {DEVICE "utilization", "63\n", "gpu.util", 63},
        {DEVICE "total_gpu_mem", "123456\n", "gpu.mem_allocated", 123456},
        {"sys/kernel/gpu/gpu_busy", "  7%\n", "gpu.util", 7},
        {"sys/kernel/ged/hal/current_freqency", "12 886000\n", "gpu.freq", 886e6},
        {"sys/kernel/ged/hal/gpu_utilization", "35 0 65\n", "gpu.util", 35},
        {"proc/mtk_mali/gpu_memory", "mali0   100\n  kctx-0x1 60 812\n", "gpu.mem_allocated",
         100.0 * getpagesize()},
        {KGSL "devfreq/max_freq", "680000000\n", "gpu.freq_cap", 680e6},
        {KGSL "max_gpuclk", "500000000\n", "gpu.freq_cap", 500e6},
        {KGSL "gpuclk", "585000000\n", "gpu.freq", 585e6},
        {KGSL "gpubusy", "  250000 1000000\n", "gpu.util", 25},
        {KGSL "gpubusy", "      0       0\n", "gpu.util", 0},
    };
    for (size_t at = 0; at < HWS_LENGTH(cases); at++) {
        rig_reset();
        if (strstr(cases[at].path, "kgsl") == NULL)
            scratch_write(rig.root, DEVICE "gpuinfo", "Mali-G52 2 cores r1p0 0x7402\n");
        scratch_write(rig.root, cases[at].path, cases[at].text);
        rig_start(cases[at].gauge, 100 * MS);
        rig_run(100 * MS);
        ck_assert_double_eq_tol(rig_value(cases[at].gauge, 0), cases[at].value, 1e-6);
    }
    assert_contains(rig_describe(), "gpus/0/name=Adreno\n");
    rig_close();
}
END_TEST

START_TEST(a_gauge_is_the_mean_of_its_good_readings_or_not_measured)
{
    static const char *const readings[] = {"10", "4294967295", "30", "-1", "busy", ""};
    rig_reset();
    scratch_write(rig.root, "sys/kernel/gpu/gpu_busy", "99");
    rig_start("gpu.util", 300 * MS);
    for (size_t at = 0; at < HWS_LENGTH(readings); at++) {
        scratch_write(rig.root, "sys/kernel/gpu/gpu_busy", readings[at]);
        rig_run(100 * MS);
    }
    ck_assert_uint_eq(rig_rows("gpu.util"), 2);
    ck_assert_double_eq(rig_value("gpu.util", 0), 20);
    ck_assert(isnan(rig_value("gpu.util", 1)));
    rig_close();
}
END_TEST

START_TEST(without_a_clock_file_load_and_clock_are_labelled_estimates)
{
    /* The menu keeps a 400 MHz clock 22% busy. With fewer cycle counts, the load reads low and never high. */
    static const struct {
        unsigned domains;
        double util, freq;
    } cases[] = {{2, 22, 400e6}, {1, 22 * 400 / 850.0, 88e6}, {0, 22 * 400 / 850.0, 0}};
    for (size_t at = 0; at < HWS_LENGTH(cases); at++) {
        hws_sim_model model = rig_model("G715");
        model.has_clock_file = false;
        model.clock_domains = cases[at].domains;
        rig_simulate(model);
        rig_start("gpu.overview", 100 * MS);
        rig_run(3 * SECOND);
        ck_assert_double_eq_tol(rig_whole("gpu.util").value, cases[at].util, 1);
        ck_assert(rig_is_estimate("gpu.util"));
        ck_assert(rig_has("gpu.freq") == (cases[at].freq != 0));
        if (cases[at].freq == 0)
            continue;
        ck_assert_double_eq_tol(rig_whole("gpu.freq").value, cases[at].freq, 3e6);
        ck_assert(rig_is_estimate("gpu.freq"));
    }
    rig_simulate(rig_model("G715"));
    rig_start("gpu.util", 100 * MS);
    ck_assert(!rig_is_estimate("gpu.util"));
    rig_close();
}
END_TEST

START_TEST(an_adrenos_load_is_of_all_the_time_and_not_of_its_powered_time)
{
    /* On for a quarter of the time, and then 80% busy: a window ends every 4 s. */
    rig_reset();
    scratch_write(rig.root, KGSL "gpu_busy_percentage", "80 %\n");
    scratch_write(rig.root, KGSL "gpubusy", " 800000 1000000\n");
    rig_start("gpu.util", 100 * MS);
    ck_assert(rig_is_estimate("gpu.util"));
    for (int window = 1; window <= 3; window++) {
        char text[32];
        snprintf(text, sizeof text, " 800000 100000%d\n", window);
        scratch_write(rig.root, KGSL "gpubusy", text);
        rig_run(4 * SECOND);
    }
    ck_assert_double_eq_tol(rig_window("gpu.util", 4 * SECOND, 12 * SECOND).value, 20, 0.1);

    scratch_write(rig.root, KGSL "gpu_clock_stats", "5000000 0 70000 \n");
    rig_start("gpu.util", 100 * MS);
    ck_assert(!rig_is_estimate("gpu.util"));
    scratch_write(rig.root, KGSL "gpu_clock_stats", "5015000 0 75000 \n");
    rig_run(100 * MS);
    scratch_write(rig.root, KGSL "gpu_clock_stats", "0 0 0 \n");
    rig_run(100 * MS);
    ck_assert_double_eq_tol(rig_value("gpu.util", 0), 20, 0.02);
    ck_assert(isnan(rig_value("gpu.util", 1)));
    rig_close();
}
END_TEST

START_TEST(every_product_has_the_neutral_series)
{
    for (size_t at = 0; hws_mali_product_at(at) != NULL; at++) {
        rig_simulate(rig_model(hws_mali_product_at(at)->key));
        rig_start("gpu.cycles,gpu.fragments,gpu.read_bytes,gpu.written_bytes,gpu.bandwidth", SECOND);
        rig_run(SECOND);
        ck_assert_double_eq_tol(rig_whole("gpu.cycles").value, 0.22 * 400e6, 8e6);
        ck_assert_double_gt(rig_whole("gpu.fragments").value, 0);
        ck_assert_double_eq_tol(rig_whole("gpu.read_bytes").value + rig_whole("gpu.written_bytes").value,
                                rig_whole("gpu.bandwidth").value, 1);
    }
    ck_assert_int_eq(rig_try("gpu.vertices", 0), HWS_OK);
    rig_try("cycles", 0);
    ck_assert(!rig_has("gpu.cycles"));
    rig_close();
}
END_TEST

static unsigned count_broken_invariants(void)
{
    unsigned broken = 0;
    for (int32_t index = 0; index < hws_series_set_count(rig.series); index++) {
        const hws_series *series = hws_series_set_get(rig.series, index);
        if (series->role == HWS_ROLE_CHOSEN)
            broken += !(rig_whole(series->name).value >= 0 && rig_whole(series->name).value <= 100);
    }
    return broken;
}

START_TEST(the_invariants_hold_in_the_game_and_break_when_the_driver_lies)
{
    for (size_t at = 0; hws_mali_product_at(at) != NULL; at++) {
        rig_simulate(rig_model(hws_mali_product_at(at)->key));
        rig_start("gpu.checks", SECOND);
        rig_run(9 * SECOND);
        ck_assert(rig_has("gpu.check_clock") && rig_has("gpu.check_read_stalls"));
        ck_assert_uint_eq(count_broken_invariants(), 0);
        for (int second = 0; second < 3; second++) {
            hws_sim_count(rig.sim, 3000000000);
            rig_run(SECOND);
        }
        ck_assert_uint_gt(count_broken_invariants(), 0);
    }
    rig_reset();
    ck_assert_int_eq(rig_try("gpu.checks", 0), HWS_ERR_UNSUPPORTED);
    assert_contains(rig.error.cause, "no GPU was found");
    rig_close();
}
END_TEST

START_TEST(a_cap_below_the_top_clock_at_the_start_is_a_condition)
{
    for (int is_capped = 0; is_capped <= 1; is_capped++) {
        rig_reset();
        scratch_write(rig.root, KGSL "gpu_available_frequencies", "680000000 500000000 \n");
        scratch_write(rig.root, KGSL "gpuclk", "500000000\n");
        scratch_write(rig.root, KGSL "max_gpuclk", is_capped ? "500000000\n" : "680000000\n");
        rig_start("gpu.freq", 0);
        assert_contains(rig.conditions,
                        is_capped ? "start_gpu_cap=500 of 680 MHz\n" : "start_gpu_cap=none\n");
    }
    rig_close();
}
END_TEST

TESTS(a_cap_below_the_top_clock_at_the_start_is_a_condition,
      an_adrenos_load_is_of_all_the_time_and_not_of_its_powered_time, every_product_has_the_neutral_series,
      the_invariants_hold_in_the_game_and_break_when_the_driver_lies,
      with_no_gpu_known_names_and_presets_give_the_reason, another_products_counter_is_refused_as_such,
      names_of_other_sources_never_reach_the_driver, a_listed_product_needs_no_gpu,
      an_unknown_mali_is_reported_with_its_id_and_borrows_no_layout,
      selinux_is_named_whichever_step_it_refuses_and_other_sources_go_on,
      a_gpu_whose_node_is_missing_is_named_from_sysfs, each_vendors_file_is_read_in_its_unit,
      a_gauge_is_the_mean_of_its_good_readings_or_not_measured,
      without_a_clock_file_load_and_clock_are_labelled_estimates)
