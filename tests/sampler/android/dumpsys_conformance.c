/* Every sample in android/expected.json. Present times go through the whole frames source. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "android/frames/surface_flinger.h"
#include "android/thermal_service.h"
#include "os/files.h"
#include "support/fake_device.h"
#include "support/json.h"
#include "support/suite.h"

#define GAME "com.example.game"

static const char *latency_text;

static char *read_sample(const char *name)
{
    hws_os os = hws_os_native();
    char *content = hws_read_whole_file(&os, "%s/android/%s", reference_data(), name);
    ck_assert_msg(content != NULL, "cannot read %s", name);
    return content;
}

static const char *answer(const char *command)
{
    return strstr(command, "--latency") != NULL ? latency_text : GAME "/.Main#0\n";
}

/* Serves `sample` at the time of its last frame. The session starts before the first sample's first. */
static void poll_sample(fake_device *device, const char *sample, hws_latency *latency)
{
    latency_text = sample;
    ck_assert(hws_parse_latency(sample, latency));
    if (device->sampler == NULL) {
        device->monotonic_ns = latency->count > 0 ? latency->presents[0] - 1 : device->monotonic_ns;
        fake_process(device, 10, "game", GAME, 0);
        fake_start(device,
                   (hws_sampler_options){.counters = "frame.pacing", .target = {HWS_TARGET_APP, 0, GAME}});
    }
    device->monotonic_ns = latency->count > 0 ? latency->presents[latency->count - 1] : device->monotonic_ns;
    fake_step(device, 1);
}

static int compare_times(const void *left, const void *right)
{
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

static void check_latency(const char *sample, const cJSON *expected)
{
    fake_device *device = fake_device_new(answer);
    hws_latency latency;
    poll_sample(device, sample, &latency);
    ck_assert_int_eq(latency.refresh_ns, json_integer(expected, "refresh_ns", -1));
    ck_assert_int_eq(latency.count, json_integer(expected, "frames", -1));
    if (latency.count == 0) {
        assert_null(device, "frame.fps");
    } else {
        ck_assert_double_eq_tol(fake_value(device, "frame.fps"), json_number(expected, "fps"), 0.001);
        assert_value(device, "frame.jank", json_number(expected, "jank"));
        assert_value(device, "frame.big_jank", json_number(expected, "big_jank"));
        assert_value(device, "frame.over_50ms", json_number(expected, "over_50ms"));
        size_t count = latency.count - 1;
        int64_t *times = latency.presents;
        for (size_t at = 0; at < count; at++)
            times[at] = times[at + 1] - times[at];
        qsort(times, count, sizeof *times, compare_times);
        const char *const keys[] = {"p50_ms", "p99_ms", "max_ms"};
        const size_t ranks[] = {(count * 50 + 99) / 100, (count * 99 + 99) / 100, count};
        for (size_t at = 0; at < HWS_LENGTH(keys); at++)
            ck_assert_double_eq_tol((double)times[ranks[at] - 1] / 1e6, json_number(expected, keys[at]),
                                    0.001);
    }
    fake_stop(device);
}

/* A frame that opens the session or follows a gap has no frame before it, and so no row. */
static void check_polls(const cJSON *expected)
{
    fake_device *device = fake_device_new(answer);
    for (int poll = 0; poll < cJSON_GetArraySize(json_get(expected, "new_frames")); poll++) {
        char name[64];
        snprintf(name, sizeof name, "made-up/latency-120fps-poll%d.txt", poll + 1);
        char *sample = read_sample(name);
        poll_sample(device, sample, &(hws_latency){0});
        bool opens = poll == 0 || cJSON_IsTrue(cJSON_GetArrayItem(json_get(expected, "gap_before"), poll));
        assert_value(device, "frame.count",
                     cJSON_GetArrayItem(json_get(expected, "new_frames"), poll)->valueint - opens);
        assert_value(device, "frame.jank", json_number(expected, "jank"));
        free(sample);
    }
    latency_text = "";
    fake_stop(device);
}

/* The averageFPS that SurfaceFlinger prints is biased, and is not read. */
static void check_timestats(const char *sample, const cJSON *expected)
{
    hws_layer layers[HWS_MAX_LAYERS];
    ck_assert_uint_eq(hws_parse_layers(json_text(expected, "layer", ""), GAME, layers), 1);
    hws_layer_totals totals;
    ck_assert(hws_parse_timestats(sample, GAME, &totals));
    size_t at = hws_find_layer_total(&totals, hws_counter_id(layers[0].name));
    ck_assert_uint_lt(at, totals.count);
    ck_assert_int_eq(totals.layers[at].counts.count, json_integer(expected, "total_frames", -1));
    ck_assert_int_eq(totals.layers[at].counts.over_34ms, json_integer(expected, "over_34ms", -1));
    ck_assert_int_eq(totals.layers[at].counts.over_50ms, json_integer(expected, "over_50ms", -1));
}

static void check_list(const char *sample, const cJSON *expected)
{
    hws_layer layers[HWS_MAX_LAYERS];
    ck_assert_uint_gt(hws_parse_layers(sample, json_text(expected, "package", ""), layers), 0);
    ck_assert_str_eq(layers[0].name, json_text(expected, "layer", ""));
}

static void check_thermal(const char *sample, const cJSON *expected)
{
    hws_thermal_report report;
    ck_assert(hws_parse_thermal_service(sample, &report));
    ck_assert_int_eq(report.status, json_integer(expected, "status", -1));
    ck_assert_int_eq(report.count, cJSON_GetArraySize(json_get(expected, "celsius")));
    for (const cJSON *zone = json_get(expected, "celsius")->child; zone != NULL; zone = zone->next) {
        const hws_temperature *found = hws_find_temperature(&report, zone->string);
        ck_assert_msg(found != NULL && fabs((double)found->millidegrees / 1000 - zone->valuedouble) < 0.001,
                      "%s", zone->string);
    }
}

START_TEST(every_sample_gives_its_expected_answer)
{
    char *content = read_sample("expected.json");
    cJSON *answers = cJSON_Parse(content);
    free(content);
    ck_assert_int_gt(cJSON_GetArraySize(answers), 0);
    for (const cJSON *expected = answers->child; expected != NULL; expected = expected->next) {
        if (json_get(expected, "new_frames") != NULL) {
            check_polls(expected);
            continue;
        }
        char *sample = read_sample(expected->string);
        if (json_get(expected, "package") != NULL)
            check_list(sample, expected);
        else if (json_get(expected, "refresh_ns") != NULL)
            check_latency(sample, expected);
        else if (json_get(expected, "total_frames") != NULL)
            check_timestats(sample, expected);
        else
            check_thermal(sample, expected);
        free(sample);
    }
    cJSON_Delete(answers);
}
END_TEST

CONFORMANCE_TESTS(every_sample_gives_its_expected_answer)
