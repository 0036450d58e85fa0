/* The frames and heat sources against a SurfaceFlinger whose every present time the test chooses. */
#include <inttypes.h>
#include <stdio.h>

#include "android/simpleperf_text.h"
#include "android/tools.h"
#include "support/fake_device.h"
#include "support/suite.h"

#define GAME "com.example.game"
#define WINDOW GAME "/" GAME ".Main#7"
#define SURFACE(id) "SurfaceView[" GAME "/" GAME ".Main](BLAST)#" #id
#define MS INT64_C(1000000)

static fake_device *device;
static const char *layers;
static const char *drawn_layer;
static int64_t presents[4096];
static int present_count;
static bool has_latency = true;
static const char *everything; /* If set, the answer to anything. */
static int thermal_status;

static const char *latency_of(const char *layer)
{
    static char text[16384];
    int length = snprintf(text, sizeof text, "8333333\n");
    for (int at = present_count - 127; at < present_count && strstr(layers, layer) != NULL; at++) {
        bool is_used = at >= 0 && has_latency && strcmp(layer, drawn_layer) == 0;
        length += snprintf(text + length, 64, "1\t%" PRId64 "\t1\n", is_used ? presents[at] : 0);
    }
    return text;
}

static const char *answer(const char *command)
{
    static char text[1024];
    const char *latency = "dumpsys SurfaceFlinger --latency ";
    if (everything != NULL)
        return everything;
    if (strncmp(command, latency, strlen(latency)) == 0)
        return latency_of(command + strlen(latency));
    if (strcmp(command, "dumpsys SurfaceFlinger --list") == 0)
        return layers;
    if (strstr(command, "-dump") != NULL)
        snprintf(
            text, sizeof text,
            "totalFrames = 9999\nlayerName = %s\ntotalFrames = %d\npresent2present histogram is as below:\n"
            "50ms=5 54ms=%d\npost2present histogram is as below:\n90ms=%d\n",
            drawn_layer, present_count, present_count / 10, present_count);
    else
        snprintf(text, sizeof text,
                 "Thermal Status: %d\nCached temperatures:\n\tTemperature{mValue=99.0, mType=0, mName=BIG}\n"
                 "Current temperatures from HAL:\n\tTemperature{mValue=61.5, mType=0, mName=BIG, mStatus=0}\n"
                 "\tTemperature{mValue=98.0, mType=8, mName=soc, mStatus=0}\nUSB powered: "
                 "true\nversionName=1.2 b\n",
                 thermal_status);
    return text;
}

static void begin(const char *counters)
{
    device = fake_device_new(answer);
    layers = WINDOW "\n" SURFACE(8) "\n";
    drawn_layer = SURFACE(8);
    presents[0] = device->monotonic_ns;
    present_count = 1;
    fake_process(device, 10, "game", GAME, 0);
    fake_start(device, (hws_sampler_options){.counters = counters, .target = {HWS_TARGET_APP, 0, GAME}});
}

/* Lets time pass while frames are shown. */
static void draw(int frames, int64_t ms)
{
    for (int frame = 0; frame < frames; frame++)
        presents[present_count++] = device->monotonic_ns += ms * MS;
}

START_TEST(each_frame_is_counted_once_with_its_own_time)
{
    begin("frame.pacing");
    for (int poll = 0; poll < 6; poll++) {
        draw(50, 10);
        fake_step(device, 0);
        assert_value(device, "frame.count", 50);
        assert_value(device, "frame.fps", 100);
        assert_value(device, "frame.time", 10);
    }
    ck_assert_int_eq(fake_logged(device, "condition: display_hz = 120"), 1);
    ck_assert_int_eq(fake_logged(device, "--list"), 1);
    fake_stop(device);
}
END_TEST

START_TEST(jank_is_long_both_in_itself_and_against_the_frames_before)
{
    begin("frame.pacing");
    const int times[] = {10, 10, 10, 83, 10, 10, 10, 84, 10, 10, 10, 126, 60, 60, 60, 120, 317};
    for (int at = 0; at < 17; at++)
        draw(1, times[at]);
    fake_step(device, 0);
    assert_value(device, "frame.jank", 3);
    assert_value(device, "frame.big_jank", 2);
    assert_value(device, "frame.stutter", 52.7);
    assert_value(device, "frame.over_50ms", 8);
    fake_stop(device);
}
END_TEST

START_TEST(a_still_screen_is_no_frames_and_no_jank)
{
    begin("frame.pacing");
    draw(50, 10);
    fake_step(device, 0);
    for (int poll = 0; poll < 3; poll++)
        fake_step(device, 600);
    assert_value(device, "frame.fps", 0);
    assert_null(device, "frame.time");
    draw(50, 10);
    fake_step(device, 0);
    assert_value(device, "frame.count", 50);
    assert_value(device, "frame.jank", 0);
    assert_value(device, "frame.time", 10);
    fake_stop(device);
}
END_TEST

START_TEST(a_missed_poll_is_a_gap_and_not_a_long_frame)
{
    begin("frame.pacing");
    draw(50, 5);
    fake_step(device, 0);
    draw(200, 5);
    fake_step(device, 0);
    assert_value(device, "frame.count", 126);
    assert_value(device, "frame.fps", 200);
    assert_value(device, "frame.jank", 0);
    fake_stop(device);
}
END_TEST

START_TEST(a_recreated_layer_is_found_again_under_a_new_name_or_the_old)
{
    begin("frame.pacing");
    for (int round = 0; round < 3; round++) {
        draw(30, 10);
        fake_step(device, 0);
        assert_value(device, "frame.fps", 100);
        assert_value(device, "frame.jank", 0);
        layers = drawn_layer = SURFACE(9);
        present_count = 0;
        device->monotonic_ns += 300 * MS;
    }
    fake_stop(device);
}
END_TEST

START_TEST(a_window_is_followed_only_until_the_surface_is_drawn)
{
    begin("frame.fps");
    drawn_layer = WINDOW;
    draw(25, 20);
    fake_step(device, 0);
    assert_value(device, "frame.fps", 50);
    drawn_layer = SURFACE(8);
    present_count = 0;
    draw(50, 10);
    fake_step(device, 0);
    assert_value(device, "frame.fps", 100);
    fake_stop(device);
}
END_TEST

static void keep_first_end(void *end_ns, int32_t stream, const int64_t *rows, size_t count)
{
    *(int64_t *)end_ns = rows[HWS_ROW_END];
}

START_TEST(frames_land_on_the_boot_clock_before_and_after_a_suspend)
{
    begin("frame.count");
    draw(50, 10);
    fake_step(device, 0);
    device->asleep_ns = 60000 * MS;
    draw(10, 10);
    fake_step(device, 0);
    assert_null(device, "frame.count");
    draw(2, 10);
    hws_sampler_stop(device->sampler);
    int64_t end_ns = 0;
    hws_sampler_drain(device->sampler, &(hws_sink){.self = &end_ns, .rows = keep_first_end});
    ck_assert_int_eq(end_ns, presents[present_count - 1] + device->asleep_ns);
    fake_stop(device);
}
END_TEST

START_TEST(empty_latency_falls_back_to_timestats_which_are_switched_off_again)
{
    has_latency = false;
    begin("frame.pacing");
    for (int poll = 0; poll < 9; poll++) {
        draw(50, 10);
        fake_step(device, 0);
        if (poll < 3)
            assert_null(device, "frame.fps");
        else
            assert_value(device, "frame.fps", 100);
    }
    assert_value(device, "frame.slow", 10);
    assert_null(device, "frame.jank");
    ck_assert_int_eq(fake_logged(device, "--timestats -clear -enable"), 1);
    ck_assert_int_eq(fake_logged(device, "--timestats -disable"), 0);
    fake_stop(device);
    ck_assert_int_eq(fake_logged(device, "--timestats -disable"), 1);
}
END_TEST

START_TEST(timestats_give_way_when_present_times_come_after_all)
{
    begin("frame.pacing");
    present_count = 0;
    for (int poll = 0; poll < 5; poll++)
        fake_step(device, 500);
    assert_null(device, "frame.fps");
    ck_assert_int_eq(fake_logged(device, "while its layers have had no frame"), 1);
    draw(50, 10);
    fake_step(device, 0);
    assert_value(device, "frame.jank", 0);
    ck_assert_int_eq(fake_logged(device, "--timestats -disable"), 1);
    fake_stop(device);
}
END_TEST

START_TEST(unknown_text_is_no_data_with_a_reason)
{
    begin("frame.fps, sys.thermal_status");
    draw(50, 10);
    fake_step(device, 0);
    everything = "16666666\nCan't find service: 1 2 3\n";
    for (int poll = 0; poll < 4; poll++) {
        fake_step(device, 600);
        assert_null(device, "frame.fps");
        assert_null(device, "sys.thermal_status");
    }
    ck_assert_int_eq(fake_logged(device, "prints text that hwscope does not know"), 1);
    ck_assert_int_eq(fake_logged(device, "No thermal status"), 1);
    fake_stop(device);
}
END_TEST

START_TEST(the_thermal_service_stands_in_for_sysfs_and_marks_throttling)
{
    begin("sys.heat");
    const int statuses[] = {0, 2, 3, 0};
    for (int poll = 0; poll < 4; poll++) {
        thermal_status = statuses[poll];
        fake_step(device, 1000);
        assert_value(device, "sys.thermal_status", thermal_status);
        assert_value(device, "sys.temp", 61.5);
        assert_value(device, "sys.temp@BIG", 61.5);
    }
    ck_assert_int_eq(fake_logged(device, "marker: throttling began"), 1);
    ck_assert_int_eq(fake_logged(device, "marker: throttling ended"), 1);
    ck_assert_int_eq(fake_logged(device, "condition: start_temperature_c = 61.5"), 1);
    ck_assert_int_eq(fake_logged(device, "condition: charging = yes"), 1);
    ck_assert_int_eq(fake_logged(device, "condition: app_version = 1.2 b"), 1);
    fake_stop(device);
}
END_TEST

START_TEST(only_a_valid_package_name_is_a_package)
{
    hws_os os = hws_os_native();
    char package[HWS_PACKAGE_SIZE];
    const char *const invalid[] = {"game", "a.b;id", "a.b c", "-a.b", "a..b", "a.b.",
                                   "a.1b", "../a.b", "a.b\n", "",     ":a.b"};
    for (size_t at = 0; at < HWS_LENGTH(invalid); at++)
        ck_assert_msg(!hws_target_package(&os, &(hws_target){HWS_TARGET_APP, 0, invalid[at]}, package), "%s",
                      invalid[at]);
    ck_assert(hws_target_package(&os, &(hws_target){HWS_TARGET_APP, 0, "com.My_game.x2:render"}, package));
    ck_assert_str_eq(package, "com.My_game.x2");
}
END_TEST

START_TEST(simpleperf_reports_are_read_in_the_old_layout_and_the_new)
{
    hws_simpleperf_report report = {{"cpu-cycles:u", "task-clock:u", "r11:u"}, 3};
    const char *const lines[] = {"Performance counter statistics,",
                                 "9007199254740993,cpu-cycles:u,1.2,GHz,(100%),",
                                 "12.500000(ms),task-clock:u,0.12,cpus used,", "5,r110:u,,"};
    for (size_t at = 0; at < HWS_LENGTH(lines); at++)
        ck_assert(!hws_parse_simpleperf_line(lines[at], &report));
    ck_assert(hws_parse_simpleperf_line("Total test time,0.100250,seconds,", &report));
    ck_assert_int_eq(report.totals[0], INT64_C(9007199254740993));
    ck_assert_int_eq(report.totals[1], 12500000);
    ck_assert_int_eq(report.totals[2], HWS_NOT_MEASURED);
    ck_assert_int_eq(report.elapsed_ns, 100250000);
}
END_TEST

TESTS(each_frame_is_counted_once_with_its_own_time, jank_is_long_both_in_itself_and_against_the_frames_before,
      a_still_screen_is_no_frames_and_no_jank, a_missed_poll_is_a_gap_and_not_a_long_frame,
      a_recreated_layer_is_found_again_under_a_new_name_or_the_old,
      a_window_is_followed_only_until_the_surface_is_drawn,
      frames_land_on_the_boot_clock_before_and_after_a_suspend,
      empty_latency_falls_back_to_timestats_which_are_switched_off_again,
      timestats_give_way_when_present_times_come_after_all, unknown_text_is_no_data_with_a_reason,
      the_thermal_service_stands_in_for_sysfs_and_marks_throttling, only_a_valid_package_name_is_a_package,
      simpleperf_reports_are_read_in_the_old_layout_and_the_new)
