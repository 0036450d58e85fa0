/* Sensors as vendors really ship them. Each case is a small tree, and the values that it must give. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/fake_device.h"
#include "support/suite.h"

#define CPU "sys/devices/system/cpu/"
#define SUPPLY "sys/class/power_supply/"
#define HWMON "sys/class/hwmon/"
#define THERMAL "sys/class/thermal/"
#define DEVFREQ "sys/class/devfreq/"
#define PI "sys/devices/platform/soc/soc:firmware/"
#define METER HWMON "hwmon9/ name=ina226 power1_input=5000000 "
#define ON_BATTERY SUPPLY "battery/ status=Discharging "
#define ONE_CPU CPU " present=0 online=0 " CPU "cpu0/cpufreq/ cpuinfo_max_freq=1500000 "

/* Words that end in "/" name a folder, and the others are its FILE=CONTENT, with "~" for a space. */
static void write_tree(const fake_device *device, const char *tree)
{
    char words[2048];
    snprintf(words, sizeof words, "%s", tree);
    const char *folder = "";
    char *rest;
    for (char *word = strtok_r(words, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest)) {
        char *content = strchr(word, '=');
        if (content == NULL) {
            folder = word;
            continue;
        }
        *content++ = '\0';
        for (char *space = content; (space = strchr(space, '~')) != NULL;)
            *space = ' ';
        char path[256];
        snprintf(path, sizeof path, "%s%s", folder, word);
        fake_write(device, path, "%s\n", content);
    }
}

typedef struct {
    const char *tree;
    const char *series;
    double value; /* NAN for null. */
    const char *logged;
    const char *then; /* Written after the start. */
} reading_case;

static const reading_case readings[] = {
    /* A vendor's other unit. */
    {ON_BATTERY "voltage_now=3900000 current_now=-850", "sys.power", 3.315},
    {ON_BATTERY "voltage_now=3900000 current_now=-850", "sys.battery_current", -0.85},
    {ON_BATTERY "voltage_now=3900 current_now=850000", "sys.power", 3.315},
    {ON_BATTERY "voltage_now=3900 current_now=850", "sys.battery_voltage", 3.9},
    {ON_BATTERY "power_now=8000", "sys.power", 8},
    {ON_BATTERY "temp=31500", "sys.battery_temp", 31.5},
    {ON_BATTERY "temp=31", "sys.battery_temp", 31},
    {ON_BATTERY "temp=-52", "sys.battery_temp", -5.2},
    {ON_BATTERY "temp=70", "sys.battery_temp", 4.5, .then = SUPPLY "battery/ temp=45"},
    {SUPPLY "battery/ status=Charging voltage_now=4300000 current_now=2000", "sys.battery_current", 0.002},
    {ON_BATTERY "voltage_now=4300000 current_now=-850", "sys.battery_current", 1.5,
     .then = SUPPLY "battery/ status=Charging current_now=1500"},
    {ON_BATTERY "voltage_now=4000000 current_now=2000", "sys.power", 2,
     .then = SUPPLY "battery/ current_now=500000"},
    {THERMAL "thermal_zone0/ temp=65", "sys.temp", 65, "start_temperature_c = 65.0"},
    {THERMAL "thermal_zone0/ temp=655", "sys.temp", 65.5},
    {THERMAL "thermal_zone0/ temp=2000", "sys.temp", 0.065, .then = THERMAL "thermal_zone0/ temp=65"},
    {ONE_CPU "scaling_cur_freq=1200", "sys.cpu_freq", 1.2e9},
    {ONE_CPU "scaling_cur_freq=1200000000", "sys.cpu_freq", 1.2e9},
    {DEVFREQ "dmc/ cur_freq=1560", "sys.bus_freq", 1.56e9},
    {HWMON "hwmon0/ power1_label=Total power1_input=5000", "sys.power", 5},
    {METER HWMON "hwmon1/ power1_label=GPU power1_input=5000", "sys.power@GPU", 0.005},

    /* Sentinels and impossible values. */
    {THERMAL
     " thermal_zone0/temp=29000 thermal_zone1/temp=38000 thermal_zone2/temp=33000 thermal_zone3/temp=125000",
     "sys.temp", 38, "start_temperature_c = 38.0"},
    {THERMAL " thermal_zone0/temp=29000 thermal_zone1/temp=-40000", "sys.temp@thermal_zone1", NAN},
    {THERMAL " thermal_zone0/temp=29000 thermal_zone1/temp=0", "sys.temp@thermal_zone1", NAN},
    {THERMAL " thermal_zone0/temp=29000", "sys.temp", NAN, .then = THERMAL " thermal_zone0/temp=0"},
    {THERMAL " thermal_zone0/temp=29000", "sys.temp", NAN, .then = THERMAL " thermal_zone0/temp=127000"},
    {THERMAL " thermal_zone0/temp=119000", "sys.temp", 126, .then = THERMAL " thermal_zone0/temp=126000"},
    {THERMAL "thermal_zone0/ type=soc temp=85 " THERMAL "thermal_zone1/ type=vbat temp=3900 " THERMAL
             "thermal_zone2/ type=cpu temp=41000",
     "sys.temp", 41},
    {THERMAL " cooling_device0/cur_state=0 cooling_device1/cur_state=-1 cooling_device2/cur_state=9 "
             "cooling_device2/max_state=3",
     "sys.cooling", 0},
    {ON_BATTERY "voltage_now=4000000 current_now=500000", "sys.power", NAN,
     .then = SUPPLY "battery/ current_now=0"},
    {ON_BATTERY "voltage_now=4000000 current_now=500000", "sys.power", NAN,
     .then = SUPPLY "battery/ current_now=750"},
    {ON_BATTERY "voltage_now=4000000 current_now=500000", "sys.battery_current", NAN,
     .then = SUPPLY "battery/ current_now=-2147483648"},
    {ON_BATTERY "power_now=8000000", "sys.power", NAN, .then = SUPPLY "battery/ power_now=65535000"},
    {ON_BATTERY "capacity=50", "sys.battery_level", NAN, .then = SUPPLY "battery/ capacity=255"},
    {ON_BATTERY "temp=300", "sys.battery_temp", NAN, .then = SUPPLY "battery/ temp=-2731"},
    {METER, "sys.power", NAN, .then = HWMON "hwmon9/ power1_input=4294967295"},
    {METER, "sys.energy", NAN, .then = HWMON "hwmon9/ power1_input=-1"},
    {ONE_CPU "scaling_cur_freq=600000", "sys.cpu_freq", NAN,
     .then = CPU "cpu0/cpufreq/ scaling_cur_freq=4294967295"},
    {DEVFREQ "dmc/ cur_freq=528000000", "sys.bus_freq", NAN, .then = DEVFREQ "dmc/ cur_freq=0"},

    /* Supplies and meters that are absent, pretend or not the machine's. */
    {SUPPLY "BAT0/ type=Battery status=Unknown power_now=0 " SUPPLY "BAT1/ type=Battery status=Discharging "
            "power_now=8000000 " SUPPLY "AC/ type=Mains online=0",
     "sys.power", 8, "charging = no"},
    {SUPPLY "BAT0/ status=Discharging power_now=3000000 " SUPPLY "BAT1/ status=Discharging power_now=8000000",
     "sys.power", 11},
    {SUPPLY "BAT0/ status=Full capacity=100 energy_full=20000000 " SUPPLY
            "BAT1/ status=Discharging capacity=20 "
            "energy_full=60000000",
     "sys.battery_level", 40},
    {SUPPLY "BAT0/ status=Unknown power_now=8000000 " SUPPLY "AC/ type=Mains online=0", "sys.power", 8},
    {ON_BATTERY "power_now=3000000 " SUPPLY "maxfg/ type=Battery status=Discharging power_now=3000000",
     "sys.power", 3},
    {ON_BATTERY "voltage_now=4000000 " SUPPLY "bms/ type=BMS current_now=500000", "sys.power", 2},
    {ON_BATTERY "present=0 voltage_now=0 current_now=0 " METER, "sys.power", 5,
     "power_meter = ina226_power1"},
    {SUPPLY "battery/ status=Unknown voltage_now=0 current_now=0 " METER, "sys.power", 5},
    {ON_BATTERY "present=1 power_now=3000000", "sys.power", NAN, .then = SUPPLY "battery/ present=0"},
    {SUPPLY "test_battery/ type=Battery status=Discharging voltage_now=3300 current_now=-1600 " METER,
     "sys.power", 5},
    {SUPPLY "mouse/ type=Battery scope=Device status=Discharging power_now=90000 " METER, "sys.power", 5},
    {SUPPLY "hidpp_battery_0/ type=Battery status=Discharging power_now=90000 " METER, "sys.power", 5},
    {ON_BATTERY "power_now=3000000 " SUPPLY "otg/ type=USB online=1 " SUPPLY "test_ac/ type=Mains online=1",
     "sys.power", 3},
    {HWMON "hwmon0/ name=amdgpu power1_average=90000000 " METER, "sys.power", 5},
    {HWMON "hwmon0/ name=amdgpu power1_average=90000000", "sys.power", NAN,
     "each meter measures one component"},
    {HWMON "hwmon0/ name=ina226 power1_input=0 " METER, "sys.power", 5},
    {HWMON "hwmon0/ name=ina226 power1_input=7000000 power1_enable=0 " METER, "sys.power", 5},
    {HWMON "hwmon0/ name=ups power1_input=70000000 " SUPPLY "ups/ type=UPS " METER, "sys.power", 5},
    {DEVFREQ " fdab0000.npu/cur_freq=1000000000 fb000000.gpu/cur_freq=300000000", "sys.bus_freq", NAN,
     "no device in devfreq is a memory controller"},
    {DEVFREQ " soc:qcom,cpu0-llcc-ddr-lat/cur_freq=762 1d84000.ufshc/cur_freq=75000000", "sys.bus_freq", NAN},

    /* Every attribute that the ABI has for a quantity. */
    {ON_BATTERY "voltage_avg=4000000 current_avg=500000", "sys.power", 2},
    {ON_BATTERY "voltage_now=4000000 current_now=0 current_avg=500000", "sys.power", 2},
    {ON_BATTERY "voltage_now=4000000 current_now=0 power_now=2000000", "sys.power", 2},
    {ON_BATTERY "power_avg=2000000", "sys.power", 2},
    {ON_BATTERY "energy_now=30000000 energy_full=40000000", "sys.battery_level", 75},
    {ON_BATTERY "charge_now=1000000 charge_full=4000000", "sys.battery_level", 25},
    {HWMON "hwmon0/ name=power_meter device/power1_average=310000000", "sys.power", 310},
    {HWMON
     "hwmon0/ name=ina3221 in1_label=VDD_SOC in1_input=5000 curr1_input=200 in2_label=VDD_IN in2_input=5000 "
     "curr2_input=1200",
     "sys.power", 6},
    {HWMON "hwmon0/ name=xgene temp1_input=47000 temp2_input=99000 temp2_fault=1", "sys.temp", 47},
    {ONE_CPU "cpuinfo_cur_freq=900000", "sys.cpu_freq", 9e8},
    {ONE_CPU "scaling_cur_freq=<unknown> cpuinfo_avg_freq=900000", "sys.cpu_freq", 9e8},
    {CPU " present=0 online=0 cpufreq/policy0/scaling_cur_freq=900000", "sys.cpu_freq", 9e8},
    {DEVFREQ "devfreq0/ name=ff9a0000.gpu cur_freq=200000000 " DEVFREQ
             "devfreq1/ name=dmc target_freq=800000000",
     "sys.bus_freq", 8e8},

    /* Totals that step back or leap. */
    {HWMON "hwmon0/ energy1_input=9000000", "sys.energy", NAN, .then = HWMON "hwmon0/ energy1_input=4000"},
    {HWMON "hwmon0/ energy1_input=9000000", "sys.energy", NAN,
     .then = HWMON "hwmon0/ energy1_input=900000000000000"},
    {"proc/ stat=cpu0~100~0~0~500~0", "sys.cpu_util", NAN, .then = "proc/ stat=cpu0~110~0~0~490~0"},
    {"proc/ stat=cpu0~100~0~0~500~0", "sys.cpu_util", NAN, .then = "proc/ stat=cpu0~90~0~0~600~0"},
    {"proc/ stat=cpu0~100~0~0~500~20", "sys.cpu_util", 50, .then = "proc/ stat=cpu0~150~0~0~560~10"},

    /* Caps and throttling. */
    {ONE_CPU "scaling_max_freq=1500000", "sys.cpu_freq_cap", 1.5e9, "start_cpu_cap = none"},
    {ONE_CPU "scaling_max_freq=900000", "sys.cpu_freq_cap", 9e8, "start_cpu_cap = cluster0 900 of 1500 MHz"},
    {PI " get_throttled=70007", "sys.cooling", 1, "throttling began"},
    {ONE_CPU "scaling_cur_freq=1500000 " PI " get_throttled=0", "sys.cpu_freq", NAN, "throttling began",
     PI " get_throttled=70007"},
    {ONE_CPU "scaling_cur_freq=1500000 " PI " get_throttled=e0000", "sys.cpu_freq", 1.5e9},
    {HWMON "hwmon0/ name=rpi_volt in0_lcrit_alarm=1", "sys.cooling", 1, "throttling began"},
};

START_TEST(each_tree_gives_its_right_value)
{
    for (const reading_case *c = readings; c < readings + sizeof readings / sizeof *readings; c++) {
        fake_device *device = fake_device_new(NULL);
        write_tree(device, c->tree);
        char counter[64];
        snprintf(counter, sizeof counter, "%.*s", (int)strcspn(c->series, "@"), c->series);
        hws_sampler_options options = {.counters = counter};
        hws_error error = {0};
        ck_assert_msg(hws_sampler_check(device->context, &options, &error) == HWS_OK, "%s: %s", c->tree,
                      error.cause);
        fake_start(device, options);
        write_tree(device, c->then != NULL ? c->then : "");
        fake_step(device, 1000);
        double value = fake_value(device, c->series);
        ck_assert_msg(isnan(c->value) ? isnan(value) : fabs(value - c->value) < 1e-6 * fabs(c->value) + 1e-9,
                      "%s: %s is %g, not %g", c->tree, c->series, value, c->value);
        ck_assert_msg(c->logged == NULL || fake_logged(device, c->logged) == 1, "%s: %s", c->tree,
                      device->log);
        fake_stop(device);
    }
}
END_TEST

/* A folder in a file's place opens, and fails to be read. */
static const struct {
    const char *tree;
    const char *counter;
    const char *reason;
} unavailable[] = {
    {THERMAL "thermal_zone0/ temp/x=", "sys.temp", "cannot be read: Is a directory"},
    {THERMAL "thermal_zone0/ temp=", "sys.temp", "cannot be read"},
    {THERMAL "thermal_zone0/ temp=-273000", "sys.temp", "no value that can be true"},
    {THERMAL "cooling_device0/ cur_state/x=", "sys.cooling", "cannot be read"},
    {ON_BATTERY "voltage_now/x= current_now/x=", "sys.power", "cannot be read"},
    {ON_BATTERY "voltage_now=4000000 temp/x=", "sys.battery_temp", "cannot be read"},
    {ON_BATTERY "present=0 capacity=0", "sys.battery_level", "no battery"},
    {HWMON "hwmon0/ power1_input/x=", "sys.power", "cannot be read"},
    {HWMON "hwmon0/ energy1_input/x=", "sys.energy", "cannot be read"},
    {ONE_CPU "scaling_cur_freq/x=", "sys.cpu_freq", "cannot be read"},
    {DEVFREQ "dmc/ cur_freq/x=", "sys.bus_freq", "cannot be read"},
    {DEVFREQ "soc:qcom,cpu4-cpu-ddr-latfloor/ cur_freq=762", "sys.bus_freq", "there is no bus"},
    {"proc/ stat/x=", "sys.cpu_util", "cannot be read"},
    {"proc/ meminfo/x=", "sys.mem_used", "cannot be read"},
    {"proc/ pressure/cpu/x=", "sys.pressure_cpu", "does not track pressure"},
};

START_TEST(a_sensor_that_gives_no_value_is_unavailable_with_the_reason)
{
    for (size_t at = 0; at < sizeof unavailable / sizeof *unavailable; at++) {
        fake_device *device = fake_device_new(NULL);
        write_tree(device, unavailable[at].tree);
        hws_error error = {0};
        hws_sampler_check(device->context, &(hws_sampler_options){.counters = unavailable[at].counter},
                          &error);
        ck_assert_msg(strstr(error.cause, unavailable[at].reason) != NULL, "%s: \"%s\"", unavailable[at].tree,
                      error.cause);
        ck_assert_int_eq(device->open_files, 0);
    }
}
END_TEST

static void write_domain(const fake_device *device, int first, int last, int khz, int top_khz)
{
    for (int cpu = first; cpu <= last; cpu++) {
        char tree[256];
        snprintf(
            tree, sizeof tree,
            CPU
            "cpu%d/cpufreq/ related_cpus=%d-%d scaling_cur_freq=%d scaling_max_freq=%d cpuinfo_max_freq=%d",
            cpu, first, last, khz, top_khz, top_khz);
        write_tree(device, tree);
    }
}

START_TEST(the_mean_clock_is_over_the_cpus_that_are_online_at_each_reading)
{
    fake_device *device = fake_device_new(NULL);
    write_tree(device, CPU " present=0-7 online=0-4");
    write_domain(device, 0, 3, 600000, 1800000);
    write_domain(device, 4, 7, 2400000, 2400000);
    fake_start(device, (hws_sampler_options){.counters = "sys.clocks"});
    fake_step(device, 100);
    assert_value(device, "sys.cpu_freq", 960e6);
    write_tree(device, CPU " online=0-3");
    fake_step(device, 100);
    assert_value(device, "sys.cpu_freq", 600e6);
    assert_null(device, "sys.cpu_freq@cluster1");
    write_tree(device, CPU " online=0-7");
    fake_step(device, 100);
    assert_value(device, "sys.cpu_freq", 1500e6);
    ck_assert_int_eq(fake_logged(device, "marker"), 0);
    fake_stop(device);
}
END_TEST

START_TEST(a_cluster_that_had_no_folder_at_the_start_gets_its_clock_when_it_returns)
{
    fake_device *device = fake_device_new(NULL);
    write_tree(device, CPU " present=0-5 online=0-3");
    write_domain(device, 0, 3, 600000, 1400000);
    fake_start(device, (hws_sampler_options){.counters = "sys.clocks"});
    fake_step(device, 100);
    assert_null(device, "sys.cpu_freq@cluster1");
    write_domain(device, 4, 5, 1800000, 1800000);
    write_tree(device, CPU " online=0-5");
    fake_step(device, 100);
    assert_value(device, "sys.cpu_freq@cluster1", 1800e6);
    assert_value(device, "sys.cpu_freq", 1000e6);
    fake_stop(device);
}
END_TEST

START_TEST(every_cpu_of_a_server_is_in_the_mean_and_few_files_stay_open)
{
    fake_device *device = fake_device_new(NULL);
    write_tree(device, CPU " present=0-159 online=0-159");
    for (int cpu = 0; cpu < 160; cpu++)
        write_domain(device, cpu, cpu, cpu < 120 ? 1000000 : 3000000, 3000000);
    fake_start(device, (hws_sampler_options){.counters = "sys.clocks"});
    write_tree(device, CPU " cpu159/cpufreq/scaling_max_freq=1400000");
    fake_step(device, 100);
    assert_value(device, "sys.cpu_freq", 1500e6);
    assert_value(device, "sys.cpu_freq_cap", 2990e6);
    ck_assert_int_eq(fake_logged(device, "throttling began"), 1);
    ck_assert_int_lt(device->open_files, 160);
    fake_stop(device);
}
END_TEST

TESTS(each_tree_gives_its_right_value, a_sensor_that_gives_no_value_is_unavailable_with_the_reason,
      the_mean_clock_is_over_the_cpus_that_are_online_at_each_reading,
      a_cluster_that_had_no_folder_at_the_start_gets_its_clock_when_it_returns,
      every_cpu_of_a_server_is_in_the_mean_and_few_files_stay_open)
