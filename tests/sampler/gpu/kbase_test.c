/* The kbase back ends against the simulated driver: each release, and each way in which it goes wrong. */
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "support/gpu_rig.h"
#include "support/suite.h"

#define ACTIVE "MaliGPUActiveCy"
#define ONE_OF_EACH ACTIVE ",MaliGeomVisiblePrim,MaliExtBusRdBt,MaliFragTile"

static const char *const each_interface[] = {"G52", "G720", NULL};

static hws_sim_model release(const char *product, hws_mali_api api, unsigned major, unsigned minor)
{
    hws_sim_model model = rig_quiet_model(product);
    model.version = (hws_mali_version){api, major, minor};
    return model;
}

/* Two samples by hand, which must each be the sum over the GPU's blocks. */
static void check_sums(int64_t slices, int64_t cores)
{
    rig_start(ONE_OF_EACH, 0);
    for (size_t row = 0; row < 2; row++) {
        int64_t amount = 100 + (int64_t)row;
        hws_sim_count(rig.sim, (uint64_t)amount);
        rig.raw_ns += 5 * MS;
        rig_poll();
        ck_assert_int_eq(rig_stored(ACTIVE, row), amount);
        ck_assert_int_eq(rig_stored("MaliGeomVisiblePrim", row), amount * rig.sim->instances[HWS_MALI_TILER]);
        ck_assert_int_eq(rig_stored("MaliExtBusRdBt", row), amount * slices);
        ck_assert_int_eq(rig_stored("MaliFragTile", row), amount * cores);
        ck_assert_int_eq(rig_row(ACTIVE, row)[HWS_ROW_END], rig.raw_ns + rig.offset_ns);
    }
}

START_TEST(each_release_is_read_through_the_interface_that_suits_it)
{
    static const struct {
        const char *product;
        hws_mali_version version;
        const char *interface;
    } cases[] = {
        {"T880", {HWS_API_LEGACY, 10, 2}, "vinstr"},     {"G71", {HWS_API_JM, 10, 6}, "vinstr"},
        {"G76", {HWS_API_JM, 11, 13}, "vinstr"},         {"G78", {HWS_API_JM, 11, 39}, "vinstr"},
        {"G78", {HWS_API_JM, 11, 40}, "kinstr_prfcnt"},  {"G610", {HWS_API_CSF, 1, 20}, "vinstr"},
        {"G610", {HWS_API_CSF, 1, 21}, "kinstr_prfcnt"}, {"G720", {HWS_API_CSF, 1, 10}, "kinstr_prfcnt"},
    };
    for (size_t at = 0; at < HWS_LENGTH(cases); at++) {
        hws_sim_model model = rig_quiet_model(cases[at].product);
        model.version = cases[at].version;
        model.config.core_mask = 0x50005;
        model.config.l2_slices = 2;
        rig_simulate(model);
        char fact[64];
        snprintf(fact, sizeof fact, "gpus/0/interface=%s\n", cases[at].interface);
        assert_contains(rig_describe(), fact);
        assert_contains(rig.facts, "cores=4\ngpus/0/core_mask=0x50005\ngpus/0/l2_slices=2\n"
                                   "gpus/0/l2_bytes=524288\ngpus/0/bus_bytes=16\n");
        check_sums(2, 4);
    }
    rig_close();
}
END_TEST

START_TEST(a_v4_dump_adds_up_both_core_groups)
{
    hws_sim_model model = rig_quiet_model("T620");
    model.config.core_mask = 0x3F;
    model.config.core_groups = 2;
    rig_simulate(model);
    check_sums(2, 6);
    rig_close();
}
END_TEST

START_TEST(the_other_interface_is_tried_when_the_first_is_refused)
{
    rig_simulate(release("G78", HWS_API_JM, 11, 38));
    rig.refused_request = VINSTR_SETUP;
    rig.refusal = EACCES;
    assert_contains(rig_describe(), "interface=kinstr_prfcnt\n");
    check_sums(rig.sim->instances[HWS_MALI_MEMORY], rig.sim->instances[HWS_MALI_CORE]);
    rig_close();
}
END_TEST

START_TEST(a_dump_with_too_many_blocks_is_used_only_for_want_of_the_other_interface)
{
    for (unsigned minor = 33; minor <= 34; minor++) {
        hws_sim_model model = release("G78", HWS_API_JM, 11, minor);
        model.extra_blocks = 7;
        rig_simulate(model);
        assert_contains(rig_describe(), minor == 33 ? "interface=vinstr" : "interface=kinstr_prfcnt");
        rig_start(ONE_OF_EACH, 100 * MS);
        hws_sim_count(rig.sim, 3);
        rig_run(100 * MS);
        ck_assert_int_eq(rig_stored(ACTIVE, 0), 3);
        ck_assert_int_eq(rig_stored("MaliFragTile", 0), minor == 33 ? HWS_NOT_MEASURED : 3 * 4);
        ck_assert((strstr(rig.notes, "more blocks") != NULL) == (minor == 33));
    }
    rig_close();
}
END_TEST

START_TEST(a_driver_too_old_for_its_gpu_is_named)
{
    const hws_sim_model models[] = {release("T760", HWS_API_LEGACY, 10, 1),
                                    release("G720", HWS_API_CSF, 1, 9)};
    for (size_t at = 0; at < HWS_LENGTH(models); at++) {
        rig_simulate(models[at]);
        ck_assert_int_eq(rig_try(ACTIVE, 0), HWS_ERR_UNSUPPORTED);
        assert_contains(rig.error.cause, "too old");
    }
    rig_close();
}
END_TEST

START_TEST(a_ring_that_finds_no_memory_is_halved)
{
    const hws_sim_model models[] = {rig_quiet_model("G52"), rig_quiet_model("T880")};
    for (size_t at = 0; at < HWS_LENGTH(models); at++) {
        hws_sim_model model = models[at];
        model.config.core_mask = 0x1F; /* With one slice, a dump of 2 KiB. */
        model.config.l2_slices = 1;
        model.most_buffers = (unsigned)getpagesize() / 2048;
        rig_simulate(model);
        rig_start(ACTIVE, MS);
        rig_run(100 * MS);
        ck_assert_uint_eq(rig_rows(ACTIVE), 100);
        ck_assert_int_eq(rig_lost(), 0);
    }
    rig_close();
}
END_TEST

START_TEST(no_memory_for_whole_pages_on_an_old_driver_is_called_fragmentation)
{
    hws_sim_model model = release("G52", HWS_API_JM, 11, 30);
    model.config.core_mask = 0x3; /* Five blocks fill whole pages only 16 at a time. */
    model.config.l2_slices = 1;
    model.most_buffers = 8;
    rig_simulate(model);
    ck_assert_int_eq(rig_try(ACTIVE, MS), HWS_ERR_SYSTEM);
    assert_contains(rig.error.remedy, "fragmented");
    rig_close();
}
END_TEST

START_TEST(rows_touch_while_the_clocks_drift)
{
    for (const char *const *product = each_interface; *product != NULL; product++) {
        rig_simulate(rig_quiet_model(*product));
        rig_start(ACTIVE, MS);
        rig_run(7 * MS);
        for (int batch = 0; batch < 10; batch++) {
            rig.offset_ns += 3000; /* The clocks drift apart. */
            rig_run(8 * MS);
        }
        hws_sim_count(rig.sim, 9);
        rig.raw_ns += MS / 2;
        rig_stop();
        ck_assert_uint_eq(rig_rows(ACTIVE), 88);
        ck_assert_int_eq(rig_row(ACTIVE, 0)[HWS_ROW_START], rig.sampler->start_ns);
        for (size_t row = 1; row < 88; row++)
            ck_assert_int_eq(rig_row(ACTIVE, row)[HWS_ROW_START], rig_row(ACTIVE, row - 1)[HWS_ROW_END]);
        ck_assert_int_eq(rig_row(ACTIVE, 87)[HWS_ROW_END], rig.raw_ns + rig.offset_ns);
        ck_assert_int_eq(rig_stored(ACTIVE, 87), 9);
        ck_assert_int_eq(rig_lost(), 0);
    }
    rig_close();
}
END_TEST

START_TEST(a_late_thread_loses_samples_but_no_counts)
{
    for (const char *const *product = each_interface; *product != NULL; product++) {
        rig_simulate(rig_quiet_model(*product));
        rig_start(ACTIVE, MS);
        rig.raw_ns += 100 * MS;
        hws_sim_count(rig.sim, 55);
        rig_poll();
        rig_run(8 * MS);
        ck_assert_int_gt(rig_lost(), 60);
        ck_assert_int_eq((int64_t)rig_rows(ACTIVE) + rig_lost(), 108);
        ck_assert_double_eq(rig_whole(ACTIVE).total, 55);
    }
    rig_close();
}
END_TEST

START_TEST(a_long_interval_is_made_of_samples_that_cannot_overflow)
{
    for (const char *const *product = each_interface; *product != NULL; product++) {
        rig_simulate(rig_quiet_model(*product));
        rig_start(ACTIVE, 5 * SECOND);
        for (int second = 0; second < 10; second++) {
            hws_sim_count(rig.sim, 3000000000);
            rig_run(SECOND);
        }
        ck_assert_uint_eq(rig_rows(ACTIVE), 2);
        ck_assert_int_eq(rig_stored(ACTIVE, 1), 15000000000);
        ck_assert_int_eq(rig_row(ACTIVE, 1)[HWS_ROW_END] - rig_row(ACTIVE, 1)[HWS_ROW_START], 5 * SECOND);
    }
    rig_close();
}
END_TEST

START_TEST(a_saturated_or_impossible_count_is_not_measured_and_its_sample_is_lost)
{
    /* The second is the sum of a dump that stuck at its top and one that did not. */
    static const uint64_t counts[] = {UINT32_MAX, UINT64_C(1000) + UINT32_MAX, UINT64_MAX - 5};
    for (const char *const *product = each_interface; *product != NULL; product++) {
        for (size_t at = 0; at < HWS_LENGTH(counts); at++) {
            rig_simulate(rig_quiet_model(*product));
            rig_start(ACTIVE ",gpu.util,gpu.bandwidth", 100 * MS);
            hws_sim_count(rig.sim, counts[at]);
            rig_run(200 * MS);
            ck_assert(isnan(rig_value(ACTIVE, 0)) && isnan(rig_value("gpu.util", 0)));
            ck_assert(isnan(rig_value("gpu.bandwidth", 0)));
            ck_assert_int_eq(rig_stored(ACTIVE, 1), 0);
            ck_assert_int_eq(rig_lost(), 1);
            assert_contains(rig.notes, product == each_interface || at < 2 ? "32-bit limit" : "impossible");
        }
    }
    rig_close();
}
END_TEST

START_TEST(a_long_sample_that_the_driver_kept_from_filling_is_whole)
{
    rig_simulate(rig_quiet_model("G720"));
    rig_start(ACTIVE, 0);
    hws_sim_count(rig.sim, 9000000000);
    rig.raw_ns += 10 * SECOND;
    rig_poll();
    ck_assert_int_eq(rig_stored(ACTIVE, 0), 9000000000);
    rig_close();
}
END_TEST

START_TEST(the_last_sample_keeps_its_counts_where_a_stop_would_wipe_them)
{
    for (int64_t interval_ns = MS; interval_ns <= 100 * MS; interval_ns *= 100) {
        rig_simulate(release("G720", HWS_API_CSF, 1, 18));
        rig_start(ACTIVE, interval_ns);
        hws_sim_count(rig.sim, 5);
        rig_run(interval_ns * 3 / 2);
        hws_sim_count(rig.sim, 7);
        rig_stop();
        ck_assert_uint_eq(rig_rows(ACTIVE), 2);
        ck_assert_double_eq(rig_whole(ACTIVE).total, 12);
    }
    rig_close();
}
END_TEST

START_TEST(a_reader_is_kept_while_it_holds_counts)
{
    for (const char *const *product = each_interface; *product != NULL; product++) {
        rig_simulate(rig_quiet_model(*product));
        rig_start(ACTIVE, SECOND);
        hws_sim_count(rig.sim, 5);
        rig.refused_request = product == each_interface ? VINSTR_DUMP : KINSTR_COMMAND;
        rig.refusal = EBUSY;
        rig_run(2 * SECOND);
        rig.refused_request = 0;
        rig_run(SECOND);
        ck_assert_double_eq(rig_whole(ACTIVE).total, 5);
        ck_assert_int_eq(rig_lost(), 2);
        ck_assert_str_eq(rig.notes, "");
    }
    rig_close();
}
END_TEST

START_TEST(a_difference_of_counts_is_never_negative)
{
    for (size_t at = 0; hws_mali_product_at(at) != NULL; at++) {
        rig_simulate(rig_quiet_model(hws_mali_product_at(at)->key));
        rig_start("gpu.all", 100 * MS);
        hws_sim_count(rig.sim, 6000); /* With all counts alike, a whole is less than its parts. */
        rig_run(100 * MS);
        for (int32_t index = 0; index < hws_series_set_count(rig.series); index++) {
            const hws_series *series = hws_series_set_get(rig.series, index);
            if (series->stream != HWS_NONE && rig_value(series->name, 0) < 0)
                ck_abort_msg("%s of %s is negative", series->name, hws_mali_product_at(at)->key);
        }
    }
    rig_close();
}
END_TEST

START_TEST(failed_and_blockless_samples_are_dropped)
{
    rig_simulate(release("G78", HWS_API_JM, 11, 40));
    rig_start(ACTIVE, 100 * MS);
    rig.sim->model.sample_flags = KINSTR_FAILED;
    rig_run(100 * MS);
    rig.sim->model.sample_flags = 0;
    rig_run(100 * MS);
    rig.sim->model.omits_blocks = true;
    rig_run(150 * MS);
    rig.sim->model.omits_blocks = false;
    hws_sim_count(rig.sim, 7);
    rig_stop();
    ck_assert_uint_eq(rig_rows(ACTIVE), 2);
    ck_assert_int_eq(rig_row(ACTIVE, 0)[HWS_ROW_START], rig.sampler->start_ns + 100 * MS);
    ck_assert_int_eq(rig_stored(ACTIVE, 1), 7);
    ck_assert_int_eq(rig_lost(), 2);
    rig_close();
}
END_TEST

START_TEST(a_core_counts_as_zeros_only_when_a_trusted_state_says_so)
{
    static const struct {
        const char *product;
        unsigned minor;
        uint32_t state;
        bool counts;
    } cases[] = {{"G720", 31, 0x02, false},
                 {"G720", 31, 0x09, true},
                 {"G720", 22, 0x02, true},
                 {"G78", 47, 0x09, false},
                 {"G78", 47, 0x07, true}};
    for (size_t at = 0; at < HWS_LENGTH(cases); at++) {
        hws_sim_model model = rig_quiet_model(cases[at].product);
        model.version.minor = cases[at].minor;
        model.core_state = cases[at].state;
        rig_simulate(model);
        check_sums(model.config.l2_slices, cases[at].counts ? hws_mali_core_count(&model.config) : 0);
    }
    rig.sim->model.core_state = 0x35;
    rig.raw_ns += MS;
    rig_poll();
    ck_assert_uint_eq(rig_rows(ACTIVE), 2);
    ck_assert_int_eq(rig_lost(), 1);
    assert_contains(rig.notes, "protected video");
    rig_close();
}
END_TEST

START_TEST(a_reader_that_hangs_up_or_falls_silent_is_replaced)
{
    static const short deaths[] = {POLLHUP, POLLERR, 0};
    for (const char *const *product = each_interface; *product != NULL; product++) {
        for (size_t at = 0; at < HWS_LENGTH(deaths); at++) {
            rig_simulate(rig_quiet_model(*product));
            rig_start(ACTIVE, 100 * MS);
            rig_run(100 * MS);
            rig.dead_fd = rig.reader_fd;
            rig.dead_events = deaths[at];
            rig_run(3 * SECOND);
            hws_sim_count(rig.sim, 11);
            rig_run(100 * MS);
            ck_assert_int_gt(rig_row(ACTIVE, 1)[HWS_ROW_START], rig_row(ACTIVE, 0)[HWS_ROW_END]);
            ck_assert_int_eq(rig_stored(ACTIVE, rig_rows(ACTIVE) - 1), 11);
            assert_contains(rig.notes, "reconnects");
        }
    }
    rig_close();
}
END_TEST

START_TEST(a_device_that_is_away_is_tried_until_it_returns)
{
    rig_simulate(rig_quiet_model("G720"));
    rig_start(ACTIVE ",gpu.freq", 100 * MS);
    rig.dead_fd = rig.reader_fd;
    rig.dead_events = POLLHUP;
    rig.refused_path = "/dev/mali0";
    rig.refusal = ENODEV;
    rig_run(5 * SECOND);
    ck_assert_uint_eq(rig_rows(ACTIVE), 0);
    ck_assert_uint_eq(rig_rows("gpu.freq"), 50);
    rig.refused_path = NULL;
    rig_run(2 * SECOND);
    ck_assert_uint_ge(rig_rows(ACTIVE), 10);
    ck_assert_int_eq((int64_t)rig_rows(ACTIVE) + rig_lost(), 70);
    rig_close();
}
END_TEST

START_TEST(a_suspend_is_a_gap)
{
    rig_simulate(rig_quiet_model("G720"));
    rig_start(ACTIVE ",gpu.freq", 100 * MS);
    rig_run(100 * MS);
    rig_suspend(60 * SECOND);
    rig_run(100 * MS);
    for (int at = 0; at < 2; at++) {
        const char *name = at == 0 ? ACTIVE : "gpu.freq";
        ck_assert_int_eq(rig_row(name, 1)[HWS_ROW_START] - rig_row(name, 0)[HWS_ROW_END], 60 * SECOND);
        ck_assert_int_eq(rig_row(name, 1)[HWS_ROW_END] - rig_row(name, 1)[HWS_ROW_START], 100 * MS);
    }
    ck_assert_int_eq(rig_lost(), 0);
    rig_close();
}
END_TEST

START_TEST(a_second_gpu_is_a_part_with_its_own_formulas)
{
    hws_sim_model model = rig_model("G710");
    model.gpu_count = 2;
    rig_simulate(model);
    assert_contains(rig_describe(), "gpus/1/node=/dev/mali1\n");
    rig_start("MaliALUUtil,gpu.util,gpu.freq", 100 * MS);
    rig_run(SECOND);
    ck_assert_double_eq_tol(rig_whole("MaliALUUtil@gpu1").value, 25, 3);
    ck_assert_double_eq_tol(rig_whole("gpu.util@gpu1").value, 22, 3);
    ck_assert_double_eq(rig_whole("gpu.freq@gpu1").value, 400e6);
    rig_close();
}
END_TEST

START_TEST(nothing_is_held_whichever_call_fails)
{
    static const char *const products[] = {"T880", "G52", "G720"};
    for (size_t at = 0; at < HWS_LENGTH(products); at++) {
        for (int nth = 1, left = 0; left == 0; nth++) {
            rig_simulate(rig_model(products[at]));
            rig.calls_to_failure = nth;
            if (rig_try(ACTIVE, 100 * MS) == HWS_OK) {
                rig_run(150 * MS);
                rig_stop();
            } else {
                ck_assert_str_ne(rig.error.cause, "");
            }
            left = rig.calls_to_failure;
            ck_assert(left == 0 || rig_rows(ACTIVE) == 2);
            rig_close();
        }
    }
}
END_TEST

TESTS(a_long_sample_that_the_driver_kept_from_filling_is_whole, a_reader_is_kept_while_it_holds_counts,
      a_difference_of_counts_is_never_negative, each_release_is_read_through_the_interface_that_suits_it,
      a_v4_dump_adds_up_both_core_groups, the_other_interface_is_tried_when_the_first_is_refused,
      a_driver_too_old_for_its_gpu_is_named,
      a_dump_with_too_many_blocks_is_used_only_for_want_of_the_other_interface,
      a_ring_that_finds_no_memory_is_halved,
      no_memory_for_whole_pages_on_an_old_driver_is_called_fragmentation, rows_touch_while_the_clocks_drift,
      a_late_thread_loses_samples_but_no_counts, a_long_interval_is_made_of_samples_that_cannot_overflow,
      a_saturated_or_impossible_count_is_not_measured_and_its_sample_is_lost,
      the_last_sample_keeps_its_counts_where_a_stop_would_wipe_them, failed_and_blockless_samples_are_dropped,
      a_core_counts_as_zeros_only_when_a_trusted_state_says_so,
      a_reader_that_hangs_up_or_falls_silent_is_replaced, a_device_that_is_away_is_tried_until_it_returns,
      a_suspend_is_a_gap, a_second_gpu_is_a_part_with_its_own_formulas, nothing_is_held_whichever_call_fails)
