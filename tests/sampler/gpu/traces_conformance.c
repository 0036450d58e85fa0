/* The probe and the back ends against recordings of Arm's real driver.
 *
 * Every answer comes from the recording. A request that only asks must have the recorded argument. One that
 * acts also goes to the simulator, which refuses what the real driver does (see sim/errors_conformance.c),
 * and any such refusal fails the test. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/gpu_rig.h"
#include "support/mali_traces.h"
#include "support/suite.h"

static struct {
    hws_os os;
    const cJSON *trace, *calls;
    const cJSON *sample; /* The call that fetches the next sample. */
    bool has_enumerated;
    unsigned char *mapping;
    size_t mapping_size;
    unsigned char recorded_hold[32], simulated_hold[32];
} replay;

/* Where a request's argument has an address, which means nothing; or -1. */
static int pointer_in(uint32_t request)
{
    return request == KBASE_GET_PROPERTIES || request == KBASE_GET_RELEASE ? 0
           : request == KINSTR_ENUMERATE                                   ? 8
                                                                           : -1;
}

/* The last call with this request and, if one is given, this argument. */
static const cJSON *find_in(const cJSON *calls, uint32_t request, const unsigned char *argument)
{
    const cJSON *call, *found = NULL;
    cJSON_ArrayForEach (call, calls) {
        unsigned char in[64];
        if (!trace_says(call, "call", "ioctl") || trace_number(call, "request") != request)
            continue;
        size_t size = trace_bytes(call, "in", in, sizeof in);
        if (argument != NULL && pointer_in(request) >= 0)
            memcpy(in + pointer_in(request), argument + pointer_in(request), sizeof(uint64_t));
        if (argument == NULL || memcmp(in, argument, size) == 0)
            found = call;
    }
    return found;
}

/* Arm's library does not make every request, but the scenarios of errors do. */
static const cJSON *find(uint32_t request, const void *argument)
{
    const cJSON *scenario, *found = find_in(replay.calls, request, argument);
    cJSON_ArrayForEach (scenario, MEMBER(replay.trace, "errors"))
        found = found != NULL ? found : find_in(MEMBER(scenario, "calls"), request, argument);
    ck_assert_msg(found != NULL, "the request %x was never recorded with this argument", request);
    return found;
}

static long answer(const cJSON *call, uint32_t request, unsigned char *argument)
{
    uint64_t address = 0;
    if (pointer_in(request) >= 0)
        memcpy(&address, argument + pointer_in(request), sizeof address);
    trace_bytes(call, "out", argument, _IOC_SIZE(request));
    if (address != 0)
        trace_bytes(MEMBER(call, "buffer"), "out", (void *)(uintptr_t)address, SIZE_MAX);
    return trace_result(call);
}

static long allowed(int fd, uint32_t request, const void *argument)
{
    long result = replay.os.inner->ioctl(replay.os.inner, fd, request, (uintptr_t)argument);
    ck_assert_msg(result >= 0, "the driver refuses the request %x with errno %ld", request, -result);
    return result;
}

static long replay_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t address)
{
    void *argument = (void *)address;
    switch (request) {
    case KBASE_VERSION_JM:
    case KBASE_VERSION_CSF:
    case KBASE_SET_FLAGS: {
        const cJSON *call = find(request, argument);
        if (trace_result(call) >= 0)
            allowed(fd, request, argument);
        return answer(call, request, argument);
    }
    case KINSTR_SETUP: {
        ck_assert(replay.has_enumerated);
        long reader = allowed(fd, request, argument);
        answer(find(request, NULL), request, argument);
        return reader;
    }
    case KBASE_GET_RELEASE:
        allowed(fd, request, argument);
        return answer(find(request, NULL), request, argument);
    case VINSTR_GET:
    case VINSTR_GET_WITH_CYCLES:
    case KINSTR_GET:
        ck_assert_int_eq(trace_number(replay.sample, "request"), request);
        allowed(fd, request, replay.simulated_hold);
        trace_memory(replay.sample, replay.mapping, replay.mapping_size);
        answer(replay.sample, request, replay.recorded_hold);
        return answer(replay.sample, request, argument);
    case VINSTR_PUT:
    case KINSTR_PUT:
        ck_assert_mem_eq(argument, replay.recorded_hold, _IOC_SIZE(request));
        return allowed(fd, request, replay.simulated_hold);
    case VINSTR_SETUP:
    case VINSTR_CLEAR:
    case VINSTR_DUMP:
    case VINSTR_SET_INTERVAL:
    case KINSTR_COMMAND:
        return allowed(fd, request, argument);
    default:
        replay.has_enumerated |= request == KINSTR_ENUMERATE;
        return answer(find(request, argument), request, argument);
    }
}

static int replay_mmap(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t at,
                       void **out)
{
    const cJSON *call, *recorded = NULL;
    cJSON_ArrayForEach (call, replay.calls)
        recorded = trace_says(call, "call", "mmap") ? call : recorded;
    ck_assert(at == 0 && protection == trace_number(recorded, "prot") &&
              flags == trace_number(recorded, "flags"));
    ck_assert_uint_eq(size, trace_number(recorded, "length"));
    replay.mapping_size = size;
    *out = replay.mapping = calloc(1, size);
    return 0;
}

static int replay_munmap(const hws_os *os, void *address, size_t size)
{
    free(address);
    return 0;
}

static void begin(const cJSON *trace, const cJSON *capture)
{
    rig_simulate(trace_model(trace));
    memset(&replay, 0, sizeof replay);
    replay.os = hws_os_layer(hws_sim_os(rig.sim));
    replay.os.ioctl = replay_ioctl;
    replay.os.mmap = replay_mmap;
    replay.os.munmap = replay_munmap;
    replay.trace = trace;
    replay.calls = MEMBER(capture, "calls");
    rig_use(&replay.os);
    /* Where the driver has both interfaces, the one that was not recorded is made to fail. */
    rig.refused_request = trace_says(trace, "interface", "vinstr") ? KINSTR_ENUMERATE : VINSTR_SETUP;
    rig.refusal = ENOTTY;
}

static bool has_difference(const hws_series *series)
{
    hws_formula *formula = NULL;
    bool has = strstr(series->formula, ", 0)") != NULL;
    if (series->kind == HWS_DERIVED)
        ck_assert_int_eq(hws_formula_parse(series->formula, &formula, NULL), HWS_OK);
    for (size_t at = 0; !has && formula != NULL && at < hws_formula_input_count(formula); at++)
        has = has_difference(
            hws_series_set_get(rig.series, hws_series_set_find(rig.series, hws_formula_input(formula, at))));
    hws_formula_free(formula);
    return has;
}

static bool is_as_expected(const cJSON *expected, size_t row)
{
    const char *name = expected->string;
    /* Arm's library takes the L2's size for its number of slices. */
    if (strcmp(name, "MaliExtBusRdStallRate") == 0 || strcmp(name, "MaliExtBusWrStallRate") == 0)
        return true;
    ck_assert_msg(rig_has(name), "there is no %s", name);
    const hws_series *series = hws_series_set_get(rig.series, hws_series_set_find(rig.series, name));
    if (series->kind == HWS_COUNT)
        return (double)rig_stored(name, row) == expected->valuedouble;
    double wanted = cJSON_IsString(expected) ? strtod(expected->valuestring, NULL) : expected->valuedouble;
    double got = rig_value(name, row);
    if (hws_series_is_rate(series))
        got *= (double)(rig_row(name, row)[HWS_ROW_END] - rig_row(name, row)[HWS_ROW_START]) / 1e9;
    /* Random counts give negative differences, which are 0 here. The vectors test those formulas as Arm has
     * them. */
    return got == wanted || fabs(got - wanted) <= fabs(wanted) * 1e-9 || (has_difference(series) && got >= 0);
}

/* Gives the name of a counter that differs, or "". */
static const char *play(const cJSON *trace, const cJSON *capture)
{
    begin(trace, capture);
    const cJSON *sample, *expected, *samples = MEMBER(capture, "expected");
    rig.raw_ns = trace_number(samples->child, "timestamp_ns_begin");
    rig_start("gpu.all", 0);
    size_t row = 0;
    cJSON_ArrayForEach (sample, samples) {
        replay.sample = cJSON_GetArrayItem(replay.calls, (int)trace_number(sample, "call_index"));
        rig.raw_ns = trace_number(sample, "timestamp_ns_end");
        rig_poll();
        const int64_t *times = rig_row("MaliFragTile", row);
        ck_assert_int_eq(times[HWS_ROW_START] - rig.offset_ns, trace_number(sample, "timestamp_ns_begin"));
        ck_assert_int_eq(times[HWS_ROW_END] - rig.offset_ns, rig.raw_ns);
        for (int derived = 0; derived < 2; derived++)
            cJSON_ArrayForEach (expected, MEMBER(sample, derived ? "derived" : "hardware"))
                if (!is_as_expected(expected, row))
                    return expected->string;
        row++;
    }
    ck_assert_uint_gt(row, 0);
    ck_assert_int_eq(rig_lost(), 0);
    return "";
}

static void check_samples(const char *file, cJSON *trace)
{
    const cJSON *capture;
    ck_assert_int_gt(cJSON_GetArraySize(MEMBER(trace, "captures")), 0);
    cJSON_ArrayForEach (capture, MEMBER(trace, "captures")) {
        const char *wrong = play(trace, capture);
        ck_assert_msg(*wrong == '\0', "%s: %s differs", file, wrong);
        rig_close();
    }
}

START_TEST(every_recorded_sample_gives_the_values_of_arms_library)
{
    for_each_trace(check_samples);
}
END_TEST

static void check_changed_values(const char *file, cJSON *trace)
{
    const cJSON *capture = MEMBER(trace, "captures")->child;
    const cJSON *sample = MEMBER(capture, "expected")->child;
    cJSON *raw = MEMBER(MEMBER(sample, "hardware"), "MaliFragTile");
    raw->valuedouble++;
    ck_assert_str_eq(play(trace, capture), raw->string);
    raw->valuedouble--;
    cJSON *derived = MEMBER(MEMBER(sample, "derived"), "MaliGPUIRQUtil");
    derived->valuedouble *= 1 + 1e-8;
    ck_assert_str_eq(play(trace, capture), derived->string);
    rig_close();
}

START_TEST(one_changed_value_is_noticed)
{
    for_each_trace(check_changed_values);
}
END_TEST

static void check_facts(const char *file, cJSON *trace)
{
    begin(trace, MEMBER(trace, "captures")->child);
    const cJSON *constants = MEMBER(MEMBER(trace, "expected"), "constants");
    int64_t slices = trace_number(constants, "num_l2_slices");
    char facts[512];
    snprintf(facts, sizeof facts, "gpus/0/id=0x%" PRIx64 "\ngpus/0/driver=kbase\ngpus/0/driver_version=%s-",
             trace_number(constants, "gpu_id"),
             cJSON_GetStringValue(MEMBER(MEMBER(trace, "driver"), "release")));
    assert_contains(rig_describe(), facts);
    snprintf(facts, sizeof facts,
             " %s\ngpus/0/interface=%s\ngpus/0/node=/dev/mali0\ngpus/0/cores=%" PRId64
             "\ngpus/0/core_mask=0x%" PRIx64 "\ngpus/0/l2_slices=%" PRId64 "\ngpus/0/l2_bytes=%" PRId64
             "\ngpus/0/bus_bytes=%" PRId64 "\n",
             cJSON_GetStringValue(MEMBER(MEMBER(trace, "driver"), "abi")),
             cJSON_GetStringValue(MEMBER(trace, "interface")), trace_number(constants, "num_shader_cores"),
             trace_number(constants, "shader_core_mask"), slices,
             slices * trace_number(constants, "l2_slice_size"), trace_number(constants, "axi_bus_width") / 8);
    assert_contains(rig.facts, facts);
}

START_TEST(the_probe_finds_each_recorded_gpus_facts)
{
    for_each_trace(check_facts);
}
END_TEST

CONFORMANCE_TESTS(every_recorded_sample_gives_the_values_of_arms_library, one_changed_value_is_noticed,
                  the_probe_finds_each_recorded_gpus_facts)
