/* Event codes and top-down formulas against the reference's cpu/events.json. */
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/files.h"
#include "support/cpu_rig.h"

static const cJSON *reference(const char *key)
{
    static cJSON *document;
    hws_os os = hws_os_native();
    char *text = hws_read_whole_file(&os, "%s/cpu/events.json", reference_data());
    document = cJSON_Parse(text);
    free(text);
    ck_assert_int_gt(cJSON_GetArraySize(cJSON_GetObjectItem(document, key)), 0);
    return cJSON_GetObjectItem(document, key);
}

static const char *text_of(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static uint64_t number_of(const cJSON *object, const char *key)
{
    return (uint64_t)cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static void check_code(const char *name, uint64_t type, uint64_t config)
{
    listed_counter found = cpu_rig_find(HWS_TARGET_SYSTEM, 0, name);
    ck_assert_msg(found.status != HWS_ERR_UNKNOWN_COUNTER && found.type == type && found.config == config,
                  "%s", name);
}

START_TEST(every_named_event_has_its_type_and_config)
{
    fake_perf_reset((const fake_cluster[]){{0x481fd010, 1, 13}, {0}});
    const cJSON *events = reference("named_events");
    const cJSON *event;
    cJSON_ArrayForEach (event, events) {
        check_code(text_of(event, "symbol"), number_of(event, "type"), number_of(event, "config"));
        check_code(text_of(event, "name"), number_of(event, "type"), number_of(event, "config"));
        listed_counter found = cpu_rig_find(HWS_TARGET_SYSTEM, 0, text_of(event, "name"));
        ck_assert_msg(found.status == HWS_OK && strstr(found.text, "lacks") == NULL, "%s", found.name);
    }
}
END_TEST

START_TEST(every_arm_event_has_its_code)
{
    fake_perf_reset((const fake_cluster[]){{0x411fd401, 1, 7, 8}, {0}});
    const cJSON *events = reference("armv8_events");
    const cJSON *event;
    cJSON_ArrayForEach (event, events) {
        const char *name = text_of(event, "name");
        bool is_generic = strcmp(name, "CPU_CYCLES") == 0 || strcmp(name, "BUS_CYCLES") == 0;
        if (!is_generic)
            check_code(name, PERF_TYPE_RAW, number_of(event, "code"));
    }
}
END_TEST

static double uneven_rate(uint64_t config)
{
    /* The generic cycles and instructions are Arm's 0x11 and 0x08. */
    uint64_t code = config == 0 ? 0x11 : config == 1 ? 0x08 : config;
    return code == 0x11 ? 100 : (double)(3 + code % 37);
}

static double expected_share(const cJSON *core, const char *text, double slots)
{
    hws_formula *formula;
    ck_assert_int_eq(hws_formula_parse(text, &formula, NULL), HWS_OK);
    double inputs[16];
    for (size_t at = 0; at < hws_formula_input_count(formula); at++) {
        const char *code = text_of(cJSON_GetObjectItem(core, "events"), hws_formula_input(formula, at));
        inputs[at] = code != NULL ? uneven_rate(strtoull(code, NULL, 16)) : slots;
    }
    double share = hws_formula_evaluate(formula, inputs, 1);
    hws_formula_free(formula);
    return share;
}

static void check_topdown(const cJSON *core, const char *id)
{
    char *part;
    const cJSON *revisions = cJSON_GetObjectItem(core, "revisions");
    const char *revision =
        cJSON_GetStringValue(cJSON_GetArrayItem(revisions, cJSON_GetArraySize(revisions) - 1));
    uint32_t midr = (uint32_t)strtoul(id, &part, 16) << 24 | 0xf0000;
    midr |=
        (uint32_t)strtoul(part + 1, NULL, 16) << 4 | (revision != NULL ? (uint32_t)(revision[3] - '0') : 0);
    fake_perf_reset((const fake_cluster[]){{midr, 1, 13, 6}, {0}});
    fake.rate = uneven_rate;
    cpu_rig_start((hws_sampler_options){.counters = "cpu.topdown", .target = {HWS_TARGET_SYSTEM}});
    cpu_rig_run(1000, FAKE_ASLEEP);
    const cJSON *share;
    cJSON_ArrayForEach (share, cJSON_GetObjectItem(core, "percent")) {
        char name[64];
        snprintf(name, sizeof name, "topdown_%s", share->string);
        double expected = expected_share(core, share->valuestring, 6);
        ck_assert_msg(fabs(cpu_rig_read(name).value - expected) < 1e-9, "%s of %s", name,
                      text_of(core, "core"));
    }
    cpu_rig_close();
}

START_TEST(topdown_agrees_with_each_cores_formulas)
{
    const cJSON *cores = reference("topdown_level1");
    const cJSON *core;
    cJSON_ArrayForEach (core, cores) {
        const cJSON *ids = cJSON_GetObjectItem(core, "ids");
        if (!cJSON_HasObjectItem(cJSON_GetObjectItem(core, "percent"), "retiring"))
            continue;
        if (cJSON_GetArraySize(ids) == 0)
            check_topdown(core, "0x41/0xd41");
        const cJSON *id;
        cJSON_ArrayForEach (id, ids)
            check_topdown(core, id->valuestring);
    }
}
END_TEST

CONFORMANCE_TESTS(every_named_event_has_its_type_and_config, every_arm_event_has_its_code,
                  topdown_agrees_with_each_cores_formulas)
