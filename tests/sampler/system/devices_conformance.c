/* Real devices' files, through `hwscope info --json --sysroot`, and real sensor readings. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "android/tools.h"
#include "os/files.h"
#include "support/fake_device.h"
#include "support/json.h"
#include "support/suite.h"

static cJSON *read_json(const char *path)
{
    hws_os os = hws_os_native();
    char *content = hws_read_whole_file(&os, "%s", path);
    cJSON *document = cJSON_Parse(content);
    ck_assert_msg(document != NULL, "cannot read %s", path);
    free(content);
    return document;
}

static fake_device *device_with(const cJSON *files)
{
    fake_device *device = fake_device_new(NULL);
    for (const cJSON *file = files->child; file != NULL; file = file->next)
        fake_write(device, file->string, "%s", file->valuestring);
    return device;
}

static void check_device(const char *path)
{
    cJSON *dump = read_json(path);
    const fake_device *device = device_with(json_get(dump, "files"));
    const char *binary = HWSCOPE_BUILD_DIR "/hwscope";
    hws_tool tool;
    ck_assert_int_eq(hws_tool_start(&tool, &device->native,
                                    HWS_ARGV(binary, "info", "--json", "--sysroot", device->os.sysroot)),
                     0);
    while (hws_tool_read(&tool, INT64_MAX) == 0)
        continue;
    cJSON *info = cJSON_Parse(tool.text);
    ck_assert_int_eq(hws_tool_close(&tool, INT64_MAX / 2), 0);

    const cJSON *expected = json_get(dump, "expected");
    const cJSON *clusters = json_get(json_get(info, "cpu"), "clusters");
    ck_assert_msg(
        cJSON_Compare(json_get(json_get(info, "cpu"), "online"), json_get(expected, "online"), true), "%s",
        path);
    ck_assert_msg(cJSON_GetArraySize(clusters) == cJSON_GetArraySize(json_get(expected, "clusters")), "%s",
                  path);
    for (int at = 0; at < cJSON_GetArraySize(clusters); at++) {
        const cJSON *cluster = cJSON_GetArrayItem(clusters, at);
        ck_assert_msg(cJSON_Compare(json_get(cluster, "cpus"),
                                    cJSON_GetArrayItem(json_get(expected, "clusters"), at), true),
                      "%s: cluster %d", path, at);
        /* A name that the files do not give may be missing, but never wrong. */
        const char *name = cJSON_GetArrayItem(json_get(expected, "core_names"), at)->valuestring;
        bool is_required = cJSON_IsTrue(cJSON_GetArrayItem(json_get(expected, "name_in_files"), at));
        ck_assert_str_eq(json_text(cluster, "core", is_required ? "" : name), name);
    }
    cJSON_Delete(info);
    cJSON_Delete(dump);
}

START_TEST(every_device_has_its_clusters_names_and_online_cpus)
{
    char pattern[HWS_PATH_SIZE];
    snprintf(pattern, sizeof pattern, "%s/devices/*.json", reference_data());
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t at = 0; at < found.gl_pathc; at++)
        check_device(found.gl_pathv[at]);
    globfree(&found);
}
END_TEST

START_TEST(real_sensor_readings_come_out_in_their_units)
{
    char path[HWS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/devices/fragments/sensors.json", reference_data());
    cJSON *fragments = read_json(path);
    for (const cJSON *fragment = fragments->child; fragment != NULL; fragment = fragment->next) {
        fake_device *device = device_with(json_get(fragment, "files"));
        const cJSON *expected = json_get(fragment, "expected");
        bool is_battery = json_get(expected, "volts") != NULL;
        fake_start(device, (hws_sampler_options){.counters = "sys.battery, sys.heat"});
        fake_step(device, 1000);
        assert_value(device, is_battery ? "sys.battery_temp" : "sys.temp", json_number(expected, "celsius"));
        if (is_battery) {
            assert_value(device, "sys.battery_voltage", json_number(expected, "volts"));
            assert_value(device, "sys.battery_current", json_number(expected, "amps"));
            ck_assert_int_eq(fake_value(device, "sys.power") > 0,
                             json_flag(expected, "battery_power_is_device_power"));
        }
        fake_stop(device);
    }
    cJSON_Delete(fragments);
}
END_TEST

CONFORMANCE_TESTS(every_device_has_its_clusters_names_and_online_cpus,
                  real_sensor_readings_come_out_in_their_units)
