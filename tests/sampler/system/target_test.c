#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "support/fake_device.h"
#include "support/suite.h"

static hws_error refusal(const fake_device *device, hws_sampler_options options)
{
    hws_error error = {0};
    hws_sampler *sampler = NULL;
    ck_assert_int_ne(hws_sampler_open(device->context, &options, &sampler, &error), HWS_OK);
    ck_assert_int_eq(device->open_files, 0);
    return error;
}

START_TEST(a_missing_sensor_or_target_is_refused_with_its_cause)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, "proc/stat", "cpu0 0 0 0 0\n");
    ck_assert_str_eq(refusal(device, (hws_sampler_options){.counters = "sys.power"}).cause,
                     "sys.power cannot be measured: no battery or hwmon meter gives it");
    ck_assert_int_eq(refusal(device, (hws_sampler_options){.counters = "app.rss"}).status,
                     HWS_ERR_UNSUPPORTED);
    ck_assert_int_eq(refusal(device, (hws_sampler_options){.target = {HWS_TARGET_PROCESS, 77}}).status,
                     HWS_ERR_NO_TARGET);
    ck_assert_int_eq(refusal(device, (hws_sampler_options){.target = {HWS_TARGET_CGROUP, 0, "none"}}).status,
                     HWS_ERR_NO_TARGET);
}
END_TEST

START_TEST(a_cgroup_has_its_cpu_time)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, "sys/fs/cgroup/db.slice/cgroup.procs", "1\n");
    fake_write(device, "sys/fs/cgroup/db.slice/cpu.stat", "usage_usec 1000\n");
    fake_start(device, (hws_sampler_options){.counters = "app.cpu_util",
                                             .target = {HWS_TARGET_CGROUP, 0, "/db.slice"}});
    fake_write(device, "sys/fs/cgroup/db.slice/cpu.stat", "usage_usec 1501000\n");
    fake_step(device, 1000);
    assert_value(device, "app.cpu_util", 150);
    fake_stop(device);
}
END_TEST

/* Which processes an app's name takes, as a set of bits. Each has used that bit's ticks after one step. */
static int matched(const char *name)
{
    static const struct {
        const char *comm;
        const char *command;
    } processes[] = {
        {"game", "/usr/bin/launcher|game"},
        {"RenderThread", "/opt/game|--fast"},
        {"com.example.gam", "com.example.game2"},
        {"le.game2:remote", "com.example.game2:remote"},
        {"a-long-script-n", "/bin/sh|/opt/a-long-script-name.sh"},
        {"a) b (c", "odd"},
        {"python3.11", "/usr/bin/python3.11|-u|-W|ignore|./job.py|data.py"},
        {"python3", "python3|-m|http.server"},
        {"python3", "python3|-c|job.py"},
        {"vim", "vim|job.py"},
        {"java", "java|-cp|lib.jar|-jar|/srv/app.jar"},
        {"nginx", "nginx: worker process"},
    };
    fake_device *device = fake_device_new(NULL);
    for (int step = 0; step < 2; step++) {
        for (int at = 0; at < (int)(sizeof processes / sizeof *processes); at++)
            fake_process(device, at + 10, processes[at].comm, processes[at].command, step << at);
        if (step == 0)
            fake_start(device, (hws_sampler_options){.counters = "app.cpu_util",
                                                     .target = {HWS_TARGET_APP, 0, name}});
    }
    fake_step(device, 1000);
    double ticks = fake_value(device, "app.cpu_util");
    fake_stop(device);
    return isnan(ticks) ? 0 : (int)(ticks + 0.5);
}

START_TEST(an_app_is_every_process_of_a_program_script_or_package)
{
    ck_assert_int_eq(matched("game"), 1 << 0 | 1 << 1);
    ck_assert_int_eq(matched("Launcher"), 1 << 0);
    ck_assert_int_eq(matched("com.example.game2"), 1 << 2 | 1 << 3);
    ck_assert_int_eq(matched("com.example.game2:remote"), 1 << 3);
    ck_assert_int_eq(matched("com.example.game") + matched("com.example.gam"), 0);
    ck_assert_int_eq(matched("a-long-script-name.sh"), 1 << 4);
    ck_assert_int_eq(matched("a) b (c"), 1 << 5);
    ck_assert_int_eq(matched("job.py"), 1 << 6);
    ck_assert_int_eq(matched("data.py") + matched("ignore") + matched("lib.jar"), 0);
    ck_assert_int_eq(matched("http.server"), 1 << 7);
    ck_assert_int_eq(matched("app.jar"), 1 << 10);
    ck_assert_int_eq(matched("nginx"), 1 << 11);
}
END_TEST

static void write_process(const fake_device *device, int pid, int parent, int ticks, int reaped_ticks)
{
    char path[64];
    snprintf(path, sizeof path, "proc/%d/stat", pid);
    fake_write(device, path, "%d (job) S %d 0 0 0 -1 0 0 0 0 0 %d 0 %d 0 20 0 1 0 1 0 1000\n", pid, parent,
               ticks, reaped_ticks);
}

START_TEST(a_child_counts_once_and_time_that_nothing_tells_is_null)
{
    fake_device *device = fake_device_new(NULL);
    write_process(device, 30, 1, 500, 900);
    write_process(device, 20, 30, 700, 0);
    write_process(device, 10, 20, 300, 0);
    write_process(device, 40, 1, 0, 0);
    fake_start(device, (hws_sampler_options){.counters = "app.cpu_util,app.rss",
                                             .target = {HWS_TARGET_PROCESS, 30},
                                             .pids = (const int[]){40},
                                             .pid_count = 1});
    write_process(device, 10, 20, 330, 0);
    fake_step(device, 1000);
    assert_value(device, "app.cpu_util", 30);
    assert_null(device, "app.rss");
    ck_assert_int_eq(fake_logged(device, "what they share cannot be read"), 1);

    fake_exit(device, 10);
    fake_exit(device, 20);
    write_process(device, 30, 1, 500, 900 + 705 + 345);
    fake_step(device, 1000);
    assert_value(device, "app.cpu_util", 20);

    fake_exit(device, 40);
    fake_step(device, 1000);
    assert_null(device, "app.cpu_util");
    ck_assert_int_eq(fake_logged(device, "a process ended unseen"), 1);
    ck_assert(!hws_sampler_progress(device->sampler).finished);

    write_process(device, 30, 1, 510, 900 + 705 + 345);
    fake_step(device, 1000);
    assert_value(device, "app.cpu_util", 10);
    fake_stop(device);
}
END_TEST

START_TEST(a_shell_that_becomes_the_app_is_found_at_once)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, "proc/loadavg", "0 0 0 1/1 10\n");
    fake_process(device, 10, "sh", "sh|-c|sleep 9; exec game", 700);
    fake_start(device,
               (hws_sampler_options){.counters = "app.cpu_util", .target = {HWS_TARGET_APP, 0, "game"}});
    fake_step(device, 100);
    ck_assert(!hws_sampler_found_target(device->sampler));
    fake_process(device, 10, "game", "game", 706);
    fake_step(device, 100);
    assert_value(device, "app.cpu_util", 60);
    fake_stop(device);
}
END_TEST

START_TEST(a_parent_that_waits_for_no_child_has_no_time_without_a_counter)
{
    static const char line[] =
        "30 (job) S 1 0 0 0 -1 0 0 0 0 0 %d 0 0 0 20 0 1 0 1 0 1000 0 0 0 0 0 0 0 0 %d 0\n";
    for (int alone = 0; alone <= 1; alone++) {
        fake_device *device = fake_device_new(NULL);
        fake_write(device, "proc/30/stat", line, 0, 1 << (SIGCHLD - 1));
        fake_start(device, (hws_sampler_options){.counters = "app.cpu_util",
                                                 .target = {HWS_TARGET_PROCESS, 30},
                                                 .no_inherit = alone});
        fake_write(device, "proc/30/stat", line, 10, 1 << (SIGCHLD - 1));
        fake_step(device, 1000);
        if (alone)
            assert_value(device, "app.cpu_util", 10);
        else
            assert_null(device, "app.cpu_util");
        fake_stop(device);
    }
}
END_TEST

START_TEST(a_threads_total_has_what_it_did_before_it_was_noticed)
{
    fake_device *device = fake_device_new(NULL);
    fake_process(device, 10, "game", "game", 0);
    fake_write(device, "proc/10/task/10/schedstat", "5 0 0\n");
    fake_start(device, (hws_sampler_options){.counters = "app.process", .target = {HWS_TARGET_PROCESS, 10}});
    fake_write(device, "proc/10/task/10/schedstat", "10000005 0 0\n");
    fake_step(device, 1000);
    ck_assert(!fake_has_series(device, "app.cpu_time@tid10"));
    fake_write(device, "proc/10/task/10/schedstat", "100000005 0 0\n");
    fake_step(device, 1000);
    assert_value(device, "app.cpu_time@tid10", 1e8);
    assert_value(device, "app.cpu_util@tid10", 5);
    fake_stop(device);
}
END_TEST

START_TEST(an_app_is_waited_for_and_followed_through_a_restart)
{
    fake_device *device = fake_device_new(NULL);
    fake_start(device,
               (hws_sampler_options){.counters = "app.process", .target = {HWS_TARGET_APP, 0, "game"}});
    fake_step(device, 1000);
    assert_null(device, "app.cpu_util");
    ck_assert_int_eq(fake_logged(device, "note: Waiting for game"), 1);
    for (int pid = 10; pid <= 11; pid++) {
        fake_process(device, pid, "game", "game", 5000);
        fake_step(device, 1000);
        assert_null(device, "app.cpu_util");
        fake_process(device, pid, "game", "game", 5040);
        fake_step(device, 1000);
        assert_value(device, "app.cpu_util", 40);
        assert_value(device, "app.rss", 1000 * sysconf(_SC_PAGESIZE));
        fake_exit(device, pid);
        fake_step(device, 1000);
        assert_null(device, "app.rss");
    }
    ck_assert_int_eq(fake_logged(device, "marker: game started\nmarker: game exited\n"), 2);
    ck_assert(!hws_sampler_progress(device->sampler).finished);
    fake_stop(device);
}
END_TEST

START_TEST(only_busy_threads_get_a_series_unless_all_are_asked_for)
{
    for (int per_thread = 0; per_thread < 2; per_thread++) {
        fake_device *device = fake_device_new(NULL);
        fake_process(device, 10, "game", "game", 0);
        fake_write(device, "proc/10/task/10/schedstat", "5 0 0\n");
        fake_write(device, "proc/10/task/12/schedstat", "5 0 0\n");
        fake_start(device, (hws_sampler_options){.counters = "app.process",
                                                 .target = {HWS_TARGET_PROCESS, 10},
                                                 .per_thread = per_thread});
        fake_write(device, "proc/10/task/10/schedstat", "10000005 0 0\n");
        fake_write(device, "proc/10/task/12/schedstat", "900000005 0 0\n");
        fake_step(device, 1000);
        assert_value(device, "app.busiest_thread", 90);
        assert_value(device, "app.cpu_util@tid12", 90);
        ck_assert_int_eq(fake_has_series(device, "app.cpu_time@tid10"), per_thread);
        fake_exit(device, 10);
        fake_step(device, 1000);
        ck_assert(hws_sampler_progress(device->sampler).finished);
        fake_stop(device);
    }
}
END_TEST

static void log_app(void *device, const hws_fact *fact)
{
    char *log = ((fake_device *)device)->log;
    if (fact->type == HWS_FACT_TEXT)
        snprintf(log + strlen(log), 200, "%s ", fact->text);
}

START_TEST(every_process_is_listed_with_the_foreground_one_first)
{
    fake_device *device = fake_device_new(NULL);
    fake_process(device, 1, "init", "/system/bin/init", 0);
    fake_process(device, 2, "init", "/system/bin/init", 0);
    fake_process(device, 3, "ndroid.systemui", "com.android.systemui", 0);
    fake_process(device, 4, "org.zoo.game", "org.zoo.game", 0);
    fake_write(device, "proc/3/cgroup", "3:cpuset:/top-app\n");
    fake_write(device, "proc/3/oom_score_adj", "-800\n");
    fake_write(device, "proc/4/cgroup", "3:cpuset:/top-app\n");
    hws_describe(device->context, HWS_TOPIC_APPS, NULL, log_app, device);
    ck_assert_str_eq(device->log, "org.zoo.game com.android.systemui init init ");
}
END_TEST

TESTS(a_shell_that_becomes_the_app_is_found_at_once, a_missing_sensor_or_target_is_refused_with_its_cause,
      a_cgroup_has_its_cpu_time, an_app_is_every_process_of_a_program_script_or_package,
      a_child_counts_once_and_time_that_nothing_tells_is_null,
      a_parent_that_waits_for_no_child_has_no_time_without_a_counter,
      a_threads_total_has_what_it_did_before_it_was_noticed,
      an_app_is_waited_for_and_followed_through_a_restart,
      only_busy_threads_get_a_series_unless_all_are_asked_for,
      every_process_is_listed_with_the_foreground_one_first)
