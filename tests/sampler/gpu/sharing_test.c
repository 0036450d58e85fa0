/* Several readers of one GPU: what the real driver does to them, and that hwscope keeps every count. */

#include "gpu/mali/kbase.h"
#include "support/gpu_rig.h"
#include "support/suite.h"

#define ACTIVE "MaliGPUActiveCy"

/* r43p0 over each interface, which wipes; and r50p0, which only skips ticks. */
static const struct {
    const char *product;
    unsigned minor;
} releases[] = {{"G710", 18}, {"G720", 18}, {"G720", 31}};

static void simulate(size_t release)
{
    hws_sim_model model = rig_quiet_model(releases[release].product);
    model.version.minor = releases[release].minor;
    rig_simulate(model);
}

/* Another program's kinstr_prfcnt reader, started. */
static int foreign_reader(int64_t period_ns)
{
    const hws_os *os = hws_sim_os(rig.sim);
    int device = hws_kbase_open(os, &(hws_gpu){.node = "/dev/mali0"}, &(hws_mali_version){0}, NULL);
    kinstr_wish wishes[3] = {
        {.type = KINSTR_WISH_MODE, .as.mode = {.is_periodic = period_ns != 0, .period_ns = period_ns}},
        {.type = KINSTR_WISH_ENABLE, .as.enable.counters = {UINT64_MAX}}};
    kinstr_setup setup = {.in = {HWS_LENGTH(wishes), sizeof wishes[0], (uintptr_t)wishes}};
    int fd = (int)os->ioctl(os, device, KINSTR_SETUP, (uintptr_t)&setup);
    os->close(os, device);
    ck_assert_int_eq(os->ioctl(os, fd, KINSTR_COMMAND, (uintptr_t) & (kinstr_command){KINSTR_START}), 0);
    return fd;
}

static void close_foreign(int fd)
{
    hws_sim_os(rig.sim)->close(hws_sim_os(rig.sim), fd);
}

static const hws_sim_file *file_of(int fd)
{
    hws_sim_count(rig.sim, 0); /* Runs the timers. */
    return rig.sim->files[hws_sim_place_of(rig.sim, fd)];
}

START_TEST(the_simulated_driver_wipes_counts_before_r49)
{
    for (size_t release = 1; release < HWS_LENGTH(releases); release++) {
        simulate(release);
        int first = foreign_reader(0);
        hws_sim_count(rig.sim, 5);
        close_foreign(foreign_reader(0));
        ck_assert_uint_eq(file_of(first)->kept.values[HWS_MALI_FRONT_END][4], release == 1 ? 0 : 5);
    }
    rig_close();
}
END_TEST

START_TEST(the_simulated_driver_skips_an_overdue_tick_when_another_reader_starts)
{
    for (int disturbed = 0; disturbed <= 1; disturbed++) {
        simulate(2);
        rig.raw_ns += 100 * MS;
        int slow = foreign_reader(SECOND);
        for (int second = 0; second < 5; second++) {
            rig.raw_ns += 500 * MS;
            if (disturbed)
                close_foreign(foreign_reader(SECOND));
            rig.raw_ns += 500 * MS;
        }
        ck_assert_uint_eq(file_of(slow)->written, disturbed ? 0 : 5);
    }
    rig_close();
}
END_TEST

START_TEST(a_slow_recording_keeps_every_count_while_other_programs_readers_come_and_go)
{
    simulate(2);
    rig.raw_ns += 100 * MS;
    rig_start(ACTIVE, SECOND);
    for (int round = 0; round < 20; round++) {
        hws_sim_count(rig.sim, 7);
        close_foreign(foreign_reader(100 * MS));
        rig_run(500 * MS);
    }
    ck_assert_uint_eq(rig_rows(ACTIVE), 10);
    ck_assert_double_eq(rig_whole(ACTIVE).total, 20 * 7);
    ck_assert_int_eq(rig_lost(), 0);
    ck_assert_str_eq(rig.notes, "");
    rig_close();
}
END_TEST

static void count_for(int milliseconds)
{
    for (; milliseconds > 0; milliseconds--) {
        hws_sim_count(rig.sim, 10);
        rig_run_all(MS);
    }
}

START_TEST(samplers_at_any_intervals_and_counters_each_get_every_count)
{
    for (size_t release = 0; release < HWS_LENGTH(releases); release++) {
        simulate(release);
        rig_start(ACTIVE, 100 * MS);
        count_for(3);
        rig_select(1);
        rig_start("MaliExtBusRdBt," ACTIVE, 7 * MS);
        for (int request = 0; request < 10; request++) {
            count_for(13);
            rig_describe();
            rig_select(2);
            rig_start("MaliFragTile", MS);
            count_for(57);
            rig_stop();
            ck_assert_uint_eq(rig_rows("MaliFragTile"), 57);
            ck_assert_double_eq(rig_whole("MaliFragTile").total, 57 * 10 * rig.sim->instances[HWS_MALI_CORE]);
            rig_close_sampler();
        }
        /* The first leaves before the second. */
        rig_select(0);
        rig_stop();
        ck_assert_uint_eq(rig_rows(ACTIVE), 8);
        for (size_t row = 0; row < 7; row++)
            ck_assert_int_eq(rig_stored(ACTIVE, row), 100 * 10);
        ck_assert_int_eq(rig_lost(), 0);
        rig_close_sampler();
        rig_select(1);
        count_for(70);
        rig_stop();
        ck_assert_uint_eq(rig_rows(ACTIVE), 110);
        ck_assert_double_eq(rig_whole("MaliExtBusRdBt").total,
                            770 * 10 * rig.sim->instances[HWS_MALI_MEMORY]);
        ck_assert_int_eq(rig_lost(), 0);
        ck_assert_str_eq(rig.notes, "");
    }
    rig_close();
}
END_TEST

static void ignore_fact(void *arg, const hws_fact *fact)
{
}

static void ignore_counter(void *arg, const hws_counter *counter)
{
}

START_TEST(another_hwscope_never_wipes_a_recording)
{
    for (size_t release = 0; release < HWS_LENGTH(releases); release++) {
        simulate(release);
        rig_start(ACTIVE, 100 * MS);
        hws_sim_count(rig.sim, 5);
        hws_context *other;
        ck_assert_int_eq(hws_context_open(&(hws_context_options){.os = &rig.faults}, &other, NULL), HWS_OK);
        hws_describe(other, HWS_TOPIC_DEVICE, NULL, ignore_fact, NULL);
        hws_list_counters(other, NULL, ignore_counter, NULL);
        hws_sampler *sampler = NULL;
        hws_sampler_options options = {.counters = "gpu.checks"};
        hws_error error;
        bool wipes = releases[release].minor < 30;
        ck_assert_int_eq(hws_sampler_open(other, &options, &sampler, &error), wipes ? HWS_ERR_BUSY : HWS_OK);
        if (wipes)
            assert_contains(error.cause, "another hwscope");
        hws_sampler_close(sampler);
        rig_run(100 * MS);
        ck_assert_int_eq(rig_stored(ACTIVE, 0), 5);

        rig_close_sampler();
        ck_assert_int_eq(hws_sampler_open(other, &options, &sampler, &error), HWS_OK);
        hws_sampler_close(sampler);
        hws_context_close(other);
    }
    rig_close();
}
END_TEST

START_TEST(samples_that_another_program_wiped_are_a_gap_and_are_counted)
{
    for (int64_t interval_ms = 10; interval_ms <= 1000; interval_ms *= 10) {
        simulate(1);
        rig_link("proc/7/fd/3", "/dev/mali0");
        rig_start(ACTIVE, interval_ms * MS);
        count_for(1035);
        int fd = foreign_reader(0);
        rig_link("proc/42/fd/4", "anon_inode:[mali_kinstr_prfcnt_desc]");
        count_for(3000);
        close_foreign(fd);
        rig_link("proc/42/fd/4", "/dev/null");
        count_for(1965);
        rig_stop();
        for (size_t row = 0; row < rig_rows(ACTIVE); row++)
            ck_assert_int_eq(rig_stored(ACTIVE, row), interval_ms * 10);
        ck_assert_int_eq((int64_t)rig_rows(ACTIVE) + rig_lost(), 6000 / interval_ms);
        ck_assert_int_eq(rig_lost(), 2 * (100 / interval_ms + 1));
        assert_contains(rig.notes, "wipe counts");
    }
    rig_close();
}
END_TEST

TESTS(the_simulated_driver_wipes_counts_before_r49,
      the_simulated_driver_skips_an_overdue_tick_when_another_reader_starts,
      a_slow_recording_keeps_every_count_while_other_programs_readers_come_and_go,
      samplers_at_any_intervals_and_counters_each_get_every_count, another_hwscope_never_wipes_a_recording,
      samples_that_another_program_wiped_are_a_gap_and_are_counted)
