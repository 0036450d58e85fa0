/* The simulated game, as the real back ends and formulas see it on every product. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/gpu_rig.h"
#include "support/suite.h"

static const hws_mali_product *product;

static void play(const hws_mali_product *which, int64_t interval_ns, int64_t length_ns)
{
    product = which;
    rig_simulate(rig_model(product->key));
    rig_start("gpu.all", interval_ns);
    rig_run(length_ns);
}

/* Checks the first of the space-separated names that the product has. */
static void expect(int scene, const char *names, double low, double high)
{
    char name[HWS_NAME_SIZE];
    for (int length; sscanf(names, "%63s%n", name, &length) == 1; names += length) {
        if (!rig_has(name))
            continue;
        double value = rig_window(name, scene * HWS_GAME_SCENE_NS, (scene + 1) * HWS_GAME_SCENE_NS).value;
        ck_assert_msg(value >= low && value <= high, "%s, scene %d: %s is %g", product->key, scene, name,
                      value);
        return;
    }
    ck_assert_msg(product->arch_major < 6, "%s has no %s", product->key, name);
}

START_TEST(each_scene_shows_its_limit_on_every_product)
{
    for (size_t at = 0; hws_mali_product_at(at) != NULL; at++) {
        play(hws_mali_product_at(at), 100 * MS, HWS_GAME_SCENES * HWS_GAME_SCENE_NS);
        expect(HWS_GAME_MENU, "gpu.util", 18, 26);
        expect(HWS_GAME_MENU, "gpu.freq", 400e6, 420e6);
        expect(HWS_GAME_MENU, "MaliFragOverdraw", 1.2, 1.6);

        expect(HWS_GAME_FRAGMENT_BOUND, "gpu.util", 93, 100);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliMainQueueUtil MaliFragQueueUtil", 93, 100);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliALUUtil", 85, 91);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliVarUtil", 28, 32);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliFragOverdraw", 3.3, 3.9);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliExtBusRdStallRate", 1, 3);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliGeomVisibleRate", 49, 51);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliGeomSampleCullRate", 1, 3);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliGeomPosShadThreadPerPrim", 0.9, 1.1);
        expect(HWS_GAME_FRAGMENT_BOUND, "MaliGPUIRQUtil", 0.1, 1);

        expect(HWS_GAME_BANDWIDTH_BOUND, "gpu.util", 92, 100);
        expect(HWS_GAME_BANDWIDTH_BOUND, "MaliExtBusRdStallRate", 32, 38);
        expect(HWS_GAME_BANDWIDTH_BOUND, "gpu.bandwidth", 4e9, 25e9);
        expect(HWS_GAME_BANDWIDTH_BOUND, "MaliALUUtil", 20, 50);
        expect(HWS_GAME_BANDWIDTH_BOUND, "MaliTexUtil", 20, 50);
        expect(HWS_GAME_BANDWIDTH_BOUND, "MaliLSUtil", 20, 50);

        expect(HWS_GAME_IDLE, "gpu.util", 0, 0);
        expect(HWS_GAME_IDLE, "gpu.bandwidth", 0, 0);
        ck_assert_int_eq(rig_lost(), 0);
    }
    rig_close();
}
END_TEST

static void check_rows(int32_t index)
{
    const hws_series *series = hws_series_set_get(rig.series, index);
    if (series->stream == HWS_NONE)
        return;
    double most = strcmp(series->unit, "%") == 0 ? 100 : 1e13;
    for (size_t row = 0; row < rig.streams[series->stream].count; row++) {
        double value = hws_series_row_value(
            rig.series, index, rig.streams[series->stream].rows + row * rig.streams[series->stream].width);
        if (!(value >= 0 && value <= most))
            ck_abort_msg("%s: %s is %g in row %zu", product->key, series->name, value, row);
    }
}

START_TEST(no_value_is_negative_infinite_or_above_100_percent)
{
    for (size_t at = 0; hws_mali_product_at(at) != NULL; at++) {
        play(hws_mali_product_at(at), MS, 16 * MS);
        for (int step = 0; step < 12; step++) {
            rig.raw_ns += 900 * MS;
            rig_poll();
        }
        for (int32_t index = 0; index < hws_series_set_count(rig.series); index++)
            check_rows(index);
    }
    rig_close();
}
END_TEST

START_TEST(totals_do_not_depend_on_the_interval)
{
    play(hws_mali_product_named("G720"), SECOND, 4 * SECOND);
    double cycles = rig_whole("MaliGPUActiveCy").total;
    double jobs = rig_whole("MaliMainQueueJob").total;
    play(product, MS, 4 * SECOND);
    ck_assert_double_eq_tol(rig_whole("MaliGPUActiveCy").total, cycles, 2);
    ck_assert_double_eq_tol(rig_whole("MaliMainQueueJob").total, jobs, 2);
    ck_assert_double_gt(jobs, 1000);
    rig_close();
}
END_TEST

START_TEST(a_marketing_name_gets_enough_cores_to_earn_it)
{
    rig_simulate(rig_model("immortalis g925"));
    assert_contains(rig_describe(), "gpus/0/name=Immortalis-G925\n");
    rig_simulate(rig_model("G720"));
    assert_contains(rig_describe(), "gpus/0/name=Mali-G720\n");
    rig_close();
}
END_TEST

START_TEST(an_unknown_product_is_refused_with_the_known_ones)
{
    hws_os native = hws_os_native();
    hws_sim *sim = NULL;
    hws_error error;
    ck_assert_int_eq(hws_sim_open(&native, "G999", &sim, &error), HWS_ERR_INVALID);
    assert_contains(error.cause, "G999");
    assert_contains(error.remedy, "T600");
    assert_contains(error.remedy, "G1-Pro");
}
END_TEST

static void *sample_often(void *context)
{
    hws_sampler *sampler = NULL;
    bool works = hws_sampler_open(context, &(hws_sampler_options){.counters = "gpu.shader"}, &sampler,
                                  NULL) == HWS_OK &&
                 hws_sampler_start(sampler, NULL) == HWS_OK;
    for (int round = 0; works && round < 200; round++)
        works = hws_sampler_sample(sampler, NULL) == HWS_OK;
    works = works && hws_sampler_progress(sampler).samples == 200;
    hws_sampler_close(sampler);
    return works ? context : NULL;
}

START_TEST(samplers_on_several_threads_share_one_simulator)
{
    hws_os native = hws_os_native();
    hws_sim *sim;
    hws_context *context;
    ck_assert_int_eq(hws_sim_open(&native, "G710", &sim, NULL), HWS_OK);
    ck_assert_int_eq(hws_context_open(&(hws_context_options){.os = hws_sim_os(sim)}, &context, NULL), HWS_OK);
    pthread_t threads[4];
    for (size_t at = 0; at < HWS_LENGTH(threads); at++)
        ck_assert_int_eq(pthread_create(&threads[at], NULL, sample_often, context), 0);
    for (size_t at = 0; at < HWS_LENGTH(threads); at++) {
        void *result;
        pthread_join(threads[at], &result);
        ck_assert_ptr_nonnull(result);
    }
    hws_context_close(context);
    hws_sim_close(sim);
}
END_TEST

TESTS(each_scene_shows_its_limit_on_every_product, no_value_is_negative_infinite_or_above_100_percent,
      totals_do_not_depend_on_the_interval, a_marketing_name_gets_enough_cores_to_earn_it,
      an_unknown_product_is_refused_with_the_known_ones, samplers_on_several_threads_share_one_simulator)
