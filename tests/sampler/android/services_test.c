/* Heat, the battery and GPU time from Android's services, and what simpleperf prints. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "android/cpu/simpleperf_text.h"
#include "android/schedule/ftrace_packet.h"
#include "android/tools.h"
#include "programs/android_protobuf.h"
#include "support/fake_device.h"
#include "support/suite.h"

#define GAME "com.example.game"
#define BATTERY(usb, more)                                                                                   \
    "Current Battery Service state:\n" more "  AC powered: false\n  USB powered: " usb "\n"                  \
    "  Max charging voltage: 5000000\n  status: 3\n  level: 80\n  scale: 100\n  voltage: 3900\n  "           \
    "temperature: 315\n"
#define GPU_WORK "GPU work information.\ngpu_id uid total_active_duration_ns total_inactive_duration_ns\n"

static fake_device *device;
static int thermal_status;
static const char *battery = BATTERY("true", "");
static const char *current = "";
static const char *gpu_work = "GPU work information is not available.\n";

static const char *answer(const char *command)
{
    static char text[1024];
    if (strstr(command, "perfetto") != NULL)
        return NULL;
    if (strstr(command, "battery") != NULL)
        return strstr(command, "get -f current_now") != NULL ? current : battery;
    if (strstr(command, "--gpuwork") != NULL)
        return gpu_work;
    snprintf(text, sizeof text,
             "Thermal Status: %d\nCached temperatures:\n\tTemperature{mValue=99.0, mType=0, mName=BIG}\n"
             "Current temperatures from HAL:\n\tTemperature{mValue=61.5, mType=0, mName=BIG, mStatus=0}\n"
             "\tTemperature{mValue=125.0, mType=0, mName=unwired, mStatus=0}\n"
             "\tTemperature{mValue=98.0, mType=8, mName=soc, mStatus=0}\nversionName=1.2 b\n",
             thermal_status);
    return text;
}

static hws_sampler_options options_for(const char *counters)
{
    device = fake_device_new(answer);
    setenv("TMPDIR", device->os.sysroot, 1);
    fake_process(device, 10, "game", GAME, 0);
    fake_write(device, "proc/10/status", "Name:\tgame\nUid:\t10234\t10234\t10234\t10234\n");
    return (hws_sampler_options){.counters = counters, .target = {HWS_TARGET_APP, 0, GAME}};
}

static void begin(const char *counters)
{
    hws_sampler_options options = options_for(counters);
    fake_start(device, options);
}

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

START_TEST(the_battery_service_gives_power_in_any_unit_and_sign_but_not_on_a_charger)
{
    const char *const currents[] = {"-850000\n", "850000\n", "-850\n"};
    for (size_t at = 0; at < HWS_LENGTH(currents); at++) {
        battery = BATTERY("false", "");
        current = currents[at];
        begin("sys.battery");
        fake_step(device, 1000);
        assert_null(device, "sys.power");
        fake_step(device, 2000);
        assert_value(device, "sys.power", 3.315);
        assert_value(device, "sys.energy", 6.63);
        assert_value(device, "sys.battery_current", at == 1 ? 0.85 : -0.85);
        assert_value(device, "sys.battery_voltage", 3.9);
        assert_value(device, "sys.battery_temp", 31.5);
        assert_value(device, "sys.battery_level", 80);
        const char *const no_power[] = {BATTERY("true", ""), BATTERY("false", "  present: false\n"),
                                        BATTERY("false", "  (UPDATES STOPPED -- use 'reset' to restart)\n")};
        for (size_t state = 0; state < HWS_LENGTH(no_power); state++) {
            battery = no_power[state];
            fake_step(device, 1000);
            assert_null(device, "sys.power");
        }
        battery = BATTERY("false", "");
        fake_step(device, 1000);
        assert_null(device, "sys.energy");
        current = "-2147483648\n";
        fake_step(device, 1000);
        assert_null(device, "sys.power");
        fake_stop(device);
    }
}
END_TEST

START_TEST(a_battery_whose_current_nothing_tells_has_no_power_and_a_reason)
{
    battery = BATTERY("false", "");
    current = "Unknown get option: current_now\n";
    begin("sys.battery");
    for (int poll = 0; poll < 3; poll++)
        fake_step(device, 1000);
    assert_null(device, "sys.power");
    assert_value(device, "sys.battery_level", 80);
    ck_assert_int_eq(fake_logged(device, "No power: neither"), 1);
    ck_assert_int_eq(fake_logged(device, "get -f"), 1);
    fake_stop(device);
}
END_TEST

START_TEST(gpu_time_is_the_apps_own_and_null_across_a_clearing_or_an_error)
{
    static const struct {
        const char *table;
        int ns; /* Negative if it is not measured. */
    } polls[] = {
        {GPU_WORK "0 1000 50 1\n", -1},
        {GPU_WORK "0 1000 90 1\n0 10234 700 1\n", 700},
        {GPU_WORK "0 1000 9000 1\n0 10234 900 1\n1 10234 5 1\n0 102340 70 1\n\n", 205},
        {GPU_WORK "0 1000 10 1\n0 10234 1000 1\n", -1},
        {GPU_WORK "0 1000 10 1\n[errors:3]0 10234 1200 1\n", -1},
        {GPU_WORK "0 1000 20 1\n[errors:3]0 10234 1200 1\n", 0},
    };
    hws_sampler_options options = options_for("app.gpu_time");
    hws_error error;
    ck_assert_int_eq(hws_sampler_check(device->context, &options, &error), HWS_ERR_UNSUPPORTED);
    ck_assert_ptr_nonnull(strstr(error.cause, "where the driver reports it"));
    gpu_work = GPU_WORK;
    fake_start(device, options);
    for (size_t at = 0; at < HWS_LENGTH(polls); at++) {
        gpu_work = polls[at].table;
        fake_step(device, 1000);
        if (polls[at].ns < 0)
            assert_null(device, "app.gpu_time");
        else
            assert_value(device, "app.gpu_time", polls[at].ns);
    }
    fake_stop(device);
}
END_TEST

START_TEST(a_restarted_app_is_found_at_once_without_loadavg_as_in_the_relay)
{
    begin("app.cpu_time");
    fake_step(device, 100);
    fake_exit(device, 10);
    fake_step(device, 100);
    fake_process(device, 11, "main", "zygote64", 0);
    fake_step(device, 100);
    ck_assert_int_eq(fake_logged(device, GAME " started"), 0);
    fake_process(device, 11, "game", GAME, 0);
    fake_step(device, 100);
    ck_assert_int_eq(fake_logged(device, GAME " started"), 1);
    fake_stop(device);
}
END_TEST

static void keep_waker(void *digits, const hws_ftrace_event *event)
{
    *(int64_t *)digits = *(int64_t *)digits * 10 + 1 + event->detail;
}

/* 2 for each wake-up that the running thread made, and 1 for any other. */
static int64_t wakers_of(const char *flags)
{
    static message compact, bundle, packet;
    compact.size = bundle.size = packet.size = 0;
    add_text(&compact, 7, "\1\1\1");
    add_text(&compact, 8, "\7\7\7");
    add_text(&compact, 12, flags);
    add_number(&bundle, 1, 0);
    add_part(&bundle, 4, &compact);
    add_part(&packet, 1, &bundle);
    int64_t digits = 0;
    ck_assert(hws_read_ftrace_packet((hws_proto){packet.bytes, packet.bytes + packet.size},
                                     &(hws_ftrace_bundle){0}, keep_waker, &digits));
    return digits;
}

START_TEST(an_interrupts_wake_up_is_never_put_down_to_the_thread_that_it_interrupted)
{
    ck_assert_int_eq(wakers_of("\x01\x09\x11"), 211);
    ck_assert_int_eq(wakers_of(""), 111);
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

START_TEST(simpleperf_reports_are_read_in_both_layouts_and_a_part_never_passes_for_the_whole)
{
    static const struct {
        const char *line;
        int64_t total;
    } reports[] = {
        {"9007199254740993,cpu-cycles:u,1.2,GHz,(100%),", INT64_C(9007199254740993)},
        {"15000000,cpu-cycles:u,1.200000,GHz,", 15000000},
        {"15000000,cpu-cycles:u,1.2,GHz,(75%),", HWS_NOT_MEASURED},
        {"0,cpu-cycles:u,,(0%),", HWS_NOT_MEASURED},
        {"9000000,cpu-cycles:u,1.200000,GHz,", HWS_NOT_MEASURED},
        {"9000,cpu-cycles:u,1.200,M/sec,", HWS_NOT_MEASURED},
    };
    hws_simpleperf_report report = {{"cpu-cycles:u", "task-clock", "r11:u"}, {true, false, true}, 3};
    for (size_t at = 0; at < HWS_LENGTH(reports); at++) {
        const char *const lines[] = {"Performance counter statistics,", reports[at].line,
                                     "12.500000(ms),task-clock,0.12,cpus used,", "5,r110:u,,"};
        for (size_t line = 0; line < HWS_LENGTH(lines); line++)
            ck_assert(!hws_parse_simpleperf_line(lines[line], &report));
        ck_assert(hws_parse_simpleperf_line("Total test time,0.100250,seconds,", &report));
        ck_assert_int_eq(report.totals[0], reports[at].total);
        ck_assert_int_eq(report.totals[1], 12500000);
        ck_assert_int_eq(report.totals[2], HWS_NOT_MEASURED);
        ck_assert_int_eq(report.elapsed_ns, 100250000);
    }
}
END_TEST

TESTS(an_interrupts_wake_up_is_never_put_down_to_the_thread_that_it_interrupted,
      a_restarted_app_is_found_at_once_without_loadavg_as_in_the_relay,
      the_thermal_service_stands_in_for_sysfs_and_marks_throttling,
      the_battery_service_gives_power_in_any_unit_and_sign_but_not_on_a_charger,
      a_battery_whose_current_nothing_tells_has_no_power_and_a_reason,
      gpu_time_is_the_apps_own_and_null_across_a_clearing_or_an_error, only_a_valid_package_name_is_a_package,
      simpleperf_reports_are_read_in_both_layouts_and_a_part_never_passes_for_the_whole)
