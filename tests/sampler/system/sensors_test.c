#include <stdio.h>

#include "support/fake_device.h"
#include "support/suite.h"

#define CPU "sys/devices/system/cpu/"
#define THERMAL "sys/class/thermal/"
#define BATTERY "sys/class/power_supply/battery/"

static void write_cpu(const fake_device *device, int cpu, const char *file, const char *content)
{
    char path[128];
    snprintf(path, sizeof path, CPU "cpu%d/%s", cpu, file);
    fake_write(device, path, "%s\n", content);
}

/* CPUs 0 and 1 are big, 2 is little. */
static fake_device *phone(void)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, CPU "present", "0-2\n");
    fake_write(device, CPU "online", "0-2\n");
    for (int cpu = 0; cpu < 3; cpu++) {
        write_cpu(device, cpu, "cpufreq/related_cpus", cpu < 2 ? "0 1" : "2");
        write_cpu(device, cpu, "cpufreq/cpuinfo_max_freq", cpu < 2 ? "3000000" : "1000000");
        write_cpu(device, cpu, "cpufreq/scaling_max_freq", cpu < 2 ? "2800000" : "1000000");
        write_cpu(device, cpu, "cpufreq/scaling_cur_freq", cpu < 2 ? "2000000" : "500000");
        write_cpu(device, cpu, "cpufreq/scaling_governor", "schedutil");
    }
    return device;
}

static hws_topology topology_of(const fake_device *device)
{
    hws_topology topology;
    ck_assert_int_eq(hws_topology_read(device->context, &topology, NULL), HWS_OK);
    return topology;
}

START_TEST(clusters_come_slowest_first_and_keep_their_offline_cpus)
{
    fake_device *device = phone();
    fake_write(device, CPU "present", "0-5\n");
    write_cpu(device, 2, "cpufreq/related_cpus", "2 3");
    hws_topology topology = topology_of(device);
    ck_assert_uint_eq(topology.cluster_count, 3);
    ck_assert_mem_eq(topology.cluster_of, ((int8_t[]){1, 1, 0, 0, 2, 2, -1}), 7);
    ck_assert_uint_eq(topology.clusters[2].max_khz, 0);
    ck_assert(!topology.online[3]);
}
END_TEST

START_TEST(a_little_core_comes_first_even_at_a_higher_clock)
{
    fake_device *device = phone();
    write_cpu(device, 0, "regs/identification/midr_el1", "0x00000000410fd034");
    write_cpu(device, 2, "regs/identification/midr_el1", "0x00000000410fd092");
    hws_topology topology = topology_of(device);
    ck_assert_mem_eq(topology.cluster_of, ((int8_t[]){0, 0, 1, -1}), 4);
    ck_assert_str_eq(topology.clusters[0].core, "Cortex-A53");
    ck_assert_str_eq(topology.clusters[1].core, "Cortex-A73");
}
END_TEST

START_TEST(with_no_clocks_capacity_makes_the_clusters_and_places_an_offline_cpu)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, CPU "present", "0-3\n");
    fake_write(device, CPU "online", "0-1,3\n");
    for (int cpu = 0; cpu < 4; cpu++) {
        write_cpu(device, cpu, "cpu_capacity", cpu < 2 ? "1024" : "400");
        if (cpu != 2)
            write_cpu(device, cpu, "regs/identification/midr_el1", "0x414fd0b1");
    }
    hws_topology topology = topology_of(device);
    ck_assert_mem_eq(topology.cluster_of, ((int8_t[]){1, 1, 0, 0}), 4);
}
END_TEST

START_TEST(a_cluster_that_is_wholly_offline_is_told_apart_by_its_pmu)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, CPU "present", "0-3\n");
    fake_write(device, CPU "online", "0\n");
    write_cpu(device, 0, "cpu_capacity", "400");
    fake_write(device, "sys/bus/event_source/devices/little/cpus", "0-1\n");
    fake_write(device, "sys/bus/event_source/devices/big/cpus", "2-3\n");
    hws_topology topology = topology_of(device);
    ck_assert_mem_eq(topology.cluster_of, ((int8_t[]){0, 0, 1, 1}), 4);
}
END_TEST

START_TEST(utilisation_is_split_by_cpu_and_cluster_and_an_offline_cpu_is_a_gap)
{
    fake_device *device = phone();
    fake_write(device, "proc/stat", "cpu  9 9 9 9\ncpu0 0 0 0 0 0\ncpu1 0 0 0 0 0\ncpu2 5 0 0 5 0\nintr 1\n");
    fake_start(device, (hws_sampler_options){.counters = "sys.cpu_util", .per_cpu = true});
    fake_write(device, "proc/stat", "cpu  9 9 9 9\ncpu0 60 10 30 0 0\ncpu1 50 0 0 40 10\ncpu2 5 0 0 105 0\n");
    fake_step(device, 1000);
    assert_value(device, "sys.cpu_util", 50);
    assert_value(device, "sys.cpu_util@cpu0", 100);
    assert_value(device, "sys.cpu_util@cluster0", 0);
    assert_value(device, "sys.cpu_util@cluster1", 75);

    fake_write(device, "proc/stat", "cpu  9 9 9 9\ncpu0 80 10 30 80 0\ncpu1 70 0 0 120 10\n");
    fake_step(device, 1000);
    assert_value(device, "sys.cpu_util", 20);
    assert_null(device, "sys.cpu_util@cpu2");
    fake_write(device, "proc/stat",
               "cpu  9 9 9 9\ncpu0 80 10 30 180 0\ncpu1 70 0 0 220 10\ncpu2 900 0 0 105 0\n");
    fake_step(device, 1000);
    assert_value(device, "sys.cpu_util", 0);
    assert_null(device, "sys.cpu_util@cluster0");
    fake_stop(device);
}
END_TEST

START_TEST(a_sample_too_short_for_ticks_has_no_utilisation_but_has_its_levels)
{
    fake_device *device = phone();
    fake_write(device, "proc/stat", "cpu0 0 0 0 0\n");
    fake_write(device, "proc/meminfo", "MemTotal:  1000 kB\nMemFree: 100 kB\nMemAvailable:    400 kB\n");
    fake_start(device, (hws_sampler_options){.counters = "sys.load"});
    fake_write(device, "proc/stat", "cpu0 0 0 0 1\n");
    fake_step(device, 5);
    assert_null(device, "sys.cpu_util");
    assert_value(device, "sys.mem_used", 600 * 1024);
    assert_value(device, "sys.mem_available", 400 * 1024);
    fake_stop(device);
}
END_TEST

START_TEST(pressure_is_the_share_of_the_interval_that_was_stalled)
{
    fake_device *device = phone();
    fake_write(device, "proc/pressure/io", "some avg10=9.00 total=1000000\nfull avg10=0.00 total=5\n");
    fake_start(device, (hws_sampler_options){.counters = "sys.pressure_io"});
    fake_write(device, "proc/pressure/io", "some avg10=9.00 total=1125000\nfull avg10=0.00 total=5\n");
    fake_step(device, 500);
    assert_value(device, "sys.pressure_io", 25);
    fake_stop(device);
}
END_TEST

START_TEST(clocks_are_per_cluster_and_the_memory_bus_is_told_from_the_gpu)
{
    fake_device *device = phone();
    fake_write(device, "sys/class/devfreq/13000000.mali/cur_freq", "850000000\n");
    fake_write(device, "sys/class/devfreq/int/cur_freq", "400000000\n");
    fake_write(device, "sys/class/devfreq/17000010.devfreq_mif/cur_freq", "1539000\n");
    fake_start(device, (hws_sampler_options){.counters = "sys.clocks"});
    fake_step(device, 100);
    assert_value(device, "sys.cpu_freq@cluster0", 0.5e9);
    assert_value(device, "sys.cpu_freq@cluster1", 2e9);
    assert_value(device, "sys.cpu_freq", 1.5e9);
    assert_value(device, "sys.cpu_freq_cap@cluster1", 2.8e9);
    assert_value(device, "sys.bus_freq", 1.539e9);
    assert_value(device, "sys.bus_freq@int", 4e8);
    ck_assert(!fake_has_series(device, "sys.bus_freq@13000000_mali"));
    ck_assert_int_eq(fake_logged(device, "condition: governor = schedutil"), 1);
    fake_stop(device);
}
END_TEST

static void write_thermal(const fake_device *device, const char *folder, const char *type, const char *file,
                          int value)
{
    char path[128];
    snprintf(path, sizeof path, THERMAL "%s/type", folder);
    fake_write(device, path, "%s\n", type);
    snprintf(path, sizeof path, THERMAL "%s/%s", folder, file);
    fake_write(device, path, "%d\n", value);
}

START_TEST(every_zone_has_a_series_and_the_hottest_is_a_real_temperature)
{
    fake_device *device = phone();
    write_thermal(device, "thermal_zone0", "soc max", "temp", 48500);
    write_thermal(device, "thermal_zone2", "soc max", "temp", -2500);
    write_thermal(device, "thermal_zone10", "modem", "temp", -273000);
    write_thermal(device, "thermal_zone11", "pm8150b-ibat-lvl0", "temp", 150000);
    fake_start(device, (hws_sampler_options){.counters = "sys.temp"});
    ck_assert_int_eq(fake_logged(device, "condition: start_temperature_c = 48.5"), 1);
    unsigned opens = device->opens;
    write_thermal(device, "thermal_zone0", "soc max", "temp", 51000);
    fake_step(device, 1000);
    assert_value(device, "sys.temp", 51);
    assert_value(device, "sys.temp@soc_max", 51);
    assert_value(device, "sys.temp@soc_max_2", -2.5);
    assert_null(device, "sys.temp@modem");
    ck_assert_uint_eq(device->opens, opens);
    fake_stop(device);
}
END_TEST

START_TEST(one_spell_of_throttling_has_one_pair_of_markers_whatever_shows_it)
{
    fake_device *device = phone();
    write_thermal(device, "cooling_device0", "pwm-fan", "cur_state", 3);
    write_thermal(device, "cooling_device1", "thermal-cpufreq-0", "cur_state", 0);
    fake_start(device, (hws_sampler_options){.counters = "sys.heat"});
    fake_step(device, 1000);
    assert_value(device, "sys.cooling", 0);
    assert_value(device, "sys.cooling@pwm-fan", 3);
    ck_assert_int_eq(fake_logged(device, "marker"), 0);

    write_cpu(device, 0, "cpufreq/scaling_max_freq", "1800000");
    fake_step(device, 1000);
    ck_assert_int_eq(fake_logged(device, "marker: throttling began"), 1);
    write_thermal(device, "cooling_device1", "thermal-cpufreq-0", "cur_state", 2);
    fake_step(device, 1000);
    assert_value(device, "sys.cooling", 1);
    write_cpu(device, 0, "cpufreq/scaling_max_freq", "2800000");
    fake_step(device, 1000);
    ck_assert_int_eq(fake_logged(device, "marker"), 1);
    write_thermal(device, "cooling_device1", "thermal-cpufreq-0", "cur_state", 0);
    fake_step(device, 1000);
    ck_assert_int_eq(fake_logged(device, "marker: throttling ended"), 1);
    fake_stop(device);
}
END_TEST

START_TEST(battery_power_is_measured_only_while_nothing_charges_it)
{
    fake_device *device = phone();
    fake_write(device, BATTERY "status", "Discharging\n");
    fake_write(device, BATTERY "voltage_now", "4000000\n");
    fake_write(device, BATTERY "current_now", "-750000\n");
    fake_write(device, "sys/class/power_supply/usb/type", "USB\n");
    fake_write(device, "sys/class/power_supply/usb/online", "0\n");
    fake_start(device, (hws_sampler_options){.counters = "sys.battery"});
    ck_assert_int_eq(fake_logged(device, "condition: charging = no"), 1);
    fake_step(device, 2000);
    assert_value(device, "sys.power", 3);
    assert_value(device, "sys.energy", 6);

    fake_write(device, "sys/class/power_supply/usb/online", "1\n");
    fake_step(device, 500);
    assert_null(device, "sys.power");
    fake_write(device, "sys/class/power_supply/usb/online", "0\n");
    fake_write(device, BATTERY "status", "Charging\n");
    fake_step(device, 500);
    assert_null(device, "sys.energy");
    assert_value(device, "sys.battery_current", -0.75);
    ck_assert_int_eq(fake_logged(device, "while a charger is connected"), 1);
    fake_stop(device);
}
END_TEST

START_TEST(hwmon_meters_give_power_and_energy_and_a_reset_is_a_gap)
{
    fake_device *device = phone();
    fake_write(device, "sys/class/hwmon/hwmon0/name", "scmi\n");
    fake_write(device, "sys/class/hwmon/hwmon0/energy1_label", "SYS\n");
    fake_write(device, "sys/class/hwmon/hwmon0/energy1_input", "9000000\n");
    fake_write(device, "sys/class/hwmon/hwmon0/power1_input", "1500000\n");
    fake_start(device, (hws_sampler_options){.counters = "sys.power, sys.energy"});
    fake_write(device, "sys/class/hwmon/hwmon0/energy1_input", "19000000\n");
    fake_step(device, 2000);
    assert_value(device, "sys.energy", 10);
    assert_value(device, "sys.power@SYS", 5);
    assert_value(device, "sys.energy@scmi_power1", 3);
    fake_write(device, "sys/class/hwmon/hwmon0/energy1_input", "7\n");
    fake_step(device, 2000);
    assert_null(device, "sys.energy");
    fake_stop(device);
}
END_TEST

TESTS(a_cluster_that_is_wholly_offline_is_told_apart_by_its_pmu,
      clusters_come_slowest_first_and_keep_their_offline_cpus,
      a_little_core_comes_first_even_at_a_higher_clock,
      with_no_clocks_capacity_makes_the_clusters_and_places_an_offline_cpu,
      utilisation_is_split_by_cpu_and_cluster_and_an_offline_cpu_is_a_gap,
      a_sample_too_short_for_ticks_has_no_utilisation_but_has_its_levels,
      pressure_is_the_share_of_the_interval_that_was_stalled,
      clocks_are_per_cluster_and_the_memory_bus_is_told_from_the_gpu,
      every_zone_has_a_series_and_the_hottest_is_a_real_temperature,
      one_spell_of_throttling_has_one_pair_of_markers_whatever_shows_it,
      battery_power_is_measured_only_while_nothing_charges_it,
      hwmon_meters_give_power_and_energy_and_a_reset_is_a_gap)
