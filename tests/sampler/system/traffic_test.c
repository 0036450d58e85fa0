#include <stdio.h>
#include <string.h>

#include "support/fake_device.h"
#include "support/suite.h"

static void write_disks(const fake_device *device, int sectors)
{
    static const char *const names[] = {"loop0",   "sda",       "sda1",     "sdaa", "nvme0c0n1",
                                        "nvme0n1", "nvme0n1p2", "nvme0n10", "dm-0", "zram0"};
    char text[1024] = "";
    for (size_t at = 0; at < sizeof names / sizeof *names; at++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "   8 %zu %s 5 0 %d 9 7 0 %d 9 0 0 0\n", at,
                 names[at], sectors, 2 * sectors);
    fake_write(device, "proc/diskstats", "%s", text);
}

START_TEST(each_byte_of_a_disk_counts_once)
{
    fake_device *device = fake_device_new(NULL);
    write_disks(device, 1000);
    fake_start(device, (hws_sampler_options){.counters = "sys.disk_read, sys.disk_written"});
    write_disks(device, 1010);
    fake_step(device, 1000);
    assert_value(device, "sys.disk_read", 4 * 10 * 512);
    assert_value(device, "sys.disk_written", 4 * 20 * 512);
    assert_value(device, "sys.disk_read@nvme0n10", 10 * 512);
    write_disks(device, 3);
    fake_step(device, 1000);
    assert_null(device, "sys.disk_read");
    fake_stop(device);
}
END_TEST

#define HEADING "Inter-|   Receive   |  Transmit\n face |bytes    packets errs|bytes\n"
#define ROW(name, in, out) name ":" in " 1 0 0 0 0 0 0 " out " 1 0 0 0 0 0 0\n"

START_TEST(the_network_is_the_real_interfaces_and_one_that_is_plugged_in_later)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, "proc/net/dev",
               HEADING ROW("    lo", " 10", "10") ROW("  eth0", "100", "200") ROW("docker0", " 5", "5"));
    fake_start(device, (hws_sampler_options){.counters = "sys.net_received, sys.net_sent"});
    fake_write(device, "proc/net/dev",
               HEADING ROW("    lo", " 90", "90") ROW("  eth0", "1100", "500") ROW("docker0", " 900", "900")
                   ROW("eth0.7", " 50", "50") ROW("usb0", " 7", "9"));
    fake_step(device, 1000);
    assert_value(device, "sys.net_received", 1007);
    assert_value(device, "sys.net_sent", 309);
    assert_value(device, "sys.net_sent@lo", 80);
    fake_stop(device);
}
END_TEST

START_TEST(iowait_and_steal_are_shares_of_all_time)
{
    fake_device *device = fake_device_new(NULL);
    fake_write(device, "proc/stat", "cpu  10 0 10 10 10 0 0 10 5 0\n");
    fake_start(device, (hws_sampler_options){.counters = "sys.iowait, sys.steal"});
    fake_write(device, "proc/stat", "cpu  110 0 10 50 60 0 0 20 95 0\n");
    fake_step(device, 1000);
    assert_value(device, "sys.iowait", 25);
    assert_value(device, "sys.steal", 5);
    fake_write(device, "proc/stat", "cpu  210 0 10 160 50 0 0 20 95 0\n");
    fake_step(device, 1000);
    assert_null(device, "sys.iowait");
    assert_value(device, "sys.steal", 0);
    fake_stop(device);
}
END_TEST

TESTS(each_byte_of_a_disk_counts_once, the_network_is_the_real_interfaces_and_one_that_is_plugged_in_later,
      iowait_and_steal_are_shares_of_all_time)
