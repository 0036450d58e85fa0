/* The simulator against the mistakes and edge cases that were put to Arm's real driver. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/gpu_rig.h"
#include "support/mali_traces.h"
#include "support/suite.h"

enum { FIRST_COUNTER = 4 };

/* By the descriptor's number in the recording. */
static struct {
    int fd;
    unsigned char *mapping;
} files[16];

static char where[256];

#define assert_same(simulated, recorded, what)                                                               \
    ck_assert_msg((simulated) == (recorded), "%s: the %s is %lld, but was %lld", where, what,                \
                  (long long)(simulated), (long long)(recorded))

/* The recording kept the start of the sample's list and of its first block. */
static void compare_sample(const cJSON *call, const unsigned char *mapping, bool is_kinstr)
{
    size_t offset = (size_t)trace_number(MEMBER(call, "memory"), "offset");
    size_t size = offset + (size_t)trace_number(MEMBER(call, "memory"), "length");
    unsigned char *recorded = calloc(1, size);
    trace_memory(call, recorded, size);
    if (is_kinstr) {
        const kinstr_item *ours = (const void *)(mapping + offset);
        const kinstr_item *theirs = (const void *)(recorded + offset);
        assert_same(ours->as.sample.tag, theirs->as.sample.tag, "tag");
        assert_same(ours->as.sample.flags, theirs->as.sample.flags, "flags");
        assert_same(ours[2].as.block.offset, theirs[2].as.block.offset, "first block's offset");
        offset = ours[2].as.block.offset;
        assert_same(((const uint64_t *)(mapping + offset))[FIRST_COUNTER],
                    ((const uint64_t *)(recorded + offset))[FIRST_COUNTER], "count");
    } else {
        assert_same(((const uint32_t *)(mapping + offset))[FIRST_COUNTER],
                    ((const uint32_t *)(recorded + offset))[FIRST_COUNTER], "count");
    }
    free(recorded);
}

static long make_request(const hws_os *os, const cJSON *call, int64_t file)
{
    uint32_t request = (uint32_t)trace_number(call, "request");
    uint64_t argument[8] = {0};
    uint64_t recorded[8] = {0};
    uint64_t buffer[256];
    size_t size = trace_bytes(call, "in", argument, sizeof argument);
    trace_bytes(call, "out", recorded, sizeof recorded);
    if (trace_bytes(MEMBER(call, "buffer"), "in", buffer, sizeof buffer) > 0) {
        int64_t at = trace_number(MEMBER(call, "buffer"), "pointer_at") / 8;
        argument[at] = recorded[at] = (uintptr_t)buffer;
    }
    long result = os->ioctl(os, files[file].fd, request,
                            size > 0 ? (uintptr_t)argument : (uintptr_t)trace_number(call, "value"));
    if (result < 0 || trace_result(call) < 0)
        return result;
    if (request == VINSTR_GET || request == VINSTR_GET_WITH_CYCLES)
        assert_same(argument[1], recorded[1], "cause and buffer");
    else
        for (size_t at = 0; at < HWS_LENGTH(argument); at++)
            assert_same(argument[at], recorded[at], "reply");
    if (MEMBER(call, "memory") != NULL)
        compare_sample(call, files[file].mapping, request == KINSTR_GET);
    if (request == VINSTR_SETUP || request == KINSTR_SETUP)
        files[trace_result(call)].fd = (int)result;
    return trace_result(call); /* Descriptors and the lengths of texts differ. */
}

static long make_call(const hws_os *os, const cJSON *call)
{
    int64_t file = trace_number(call, "fd");
    size_t length = (size_t)trace_number(call, "length");
    if (trace_says(call, "call", "ioctl"))
        return make_request(os, call, file);
    if (trace_says(call, "call", "open")) {
        int fd = files[trace_result(call)].fd = os->open(os, "/dev/mali0", (int)trace_number(call, "flags"));
        return fd >= 0 ? trace_result(call) : fd;
    }
    if (trace_says(call, "call", "close"))
        return os->close(os, files[file].fd);
    if (trace_says(call, "call", "mmap"))
        return os->mmap(os, length, (int)trace_number(call, "prot"), (int)trace_number(call, "flags"),
                        files[file].fd, 0, (void **)&files[file].mapping);
    if (trace_says(call, "call", "munmap"))
        return os->munmap(os, files[file].mapping, length);
    if (trace_says(call, "call", "poll"))
        return os->poll(os, &(struct pollfd){files[file].fd, POLLIN}, 1,
                        trace_number(call, "timeout_ms") * MS);
    if (trace_says(call, "call", "gpu_counts"))
        hws_sim_count(rig.sim, (uint64_t)trace_number(call, "every_counter"));
    else
        ck_assert(trace_says(call, "call", "sleep"));
    rig.raw_ns += trace_number(call, "ms") * MS;
    return 0;
}

static void check_scenarios(const char *file, cJSON *trace)
{
    const cJSON *scenario, *call;
    ck_assert_int_gt(cJSON_GetArraySize(MEMBER(trace, "errors")), 0);
    cJSON_ArrayForEach (scenario, MEMBER(trace, "errors")) {
        rig_simulate(trace_model(trace));
        int index = 0;
        cJSON_ArrayForEach (call, MEMBER(scenario, "calls")) {
            snprintf(where, sizeof where, "%s, %s, call %d", file,
                     cJSON_GetStringValue(MEMBER(scenario, "name")), index++);
            long result = make_call(hws_sim_os(rig.sim), call);
            assert_same(result, trace_result(call), "result");
        }
    }
}

START_TEST(the_simulator_answers_each_scenario_as_the_real_driver_did)
{
    for_each_trace(check_scenarios);
}
END_TEST

CONFORMANCE_TESTS(the_simulator_answers_each_scenario_as_the_real_driver_did)
