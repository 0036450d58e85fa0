/* The Raspberry Pi's GPU, against a render node that answers and refuses as the v3d driver does. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "gpu/v3d/v3d_abi.h"
#include "support/gpu_rig.h"
#include "support/scratch.h"
#include "support/suite.h"

#define STATS "sys/class/drm/renderD128/device/gpu_stats"
#define RENDERING "V3D-CLE-render-thread-active-cycles"
enum { FIRST_FD = 900, COUNTERS = 87, MONITORS = 16, FOREIGN = MONITORS };

typedef struct {
    int fd; /* 0 while it is free. */
    v3d_monitor_create counters;
    uint64_t totals[V3D_MONITOR_SLOTS];
} monitor;

static struct {
    hws_os os;
    bool has_global;
    unsigned first_named; /* Each version of the GPU numbers its counters in its own way. */
    int opened;
    monitor monitors[MONITORS]; /* From 1. */
    uint32_t global;
    unsigned made;
} node;

static const char *const names[] = {"cycle-count", "CLE-bin-thread-active-cycles",
                                    "CLE-render-thread-active-cycles", "PTB-primitives-binned",
                                    "AXI-max-outstanding-reads"};

static monitor *find(int fd, uint32_t id)
{
    return id < MONITORS && node.monitors[id].fd == fd ? &node.monitors[id] : NULL;
}

static long get_counter(v3d_counter *counter)
{
    if (memcmp(counter->zeros, "\0\0\0\0\0\0", sizeof counter->zeros) != 0 || counter->number >= COUNTERS)
        return -EINVAL;
    unsigned named = counter->number - node.first_named;
    snprintf(counter->name, sizeof counter->name, "other-%u", counter->number);
    if (named < HWS_LENGTH(names))
        snprintf(counter->name, sizeof counter->name, "%s", names[named]);
    snprintf(counter->description, sizeof counter->description, "What the driver says of %u",
             counter->number);
    return 0;
}

static long create(int fd, v3d_monitor_create *wanted)
{
    if (wanted->count == 0 || wanted->count > V3D_MONITOR_SLOTS)
        return -EINVAL;
    for (unsigned at = 0; at < wanted->count; at++)
        if (wanted->counters[at] >= COUNTERS)
            return -EINVAL;
    for (wanted->id = 1; node.monitors[wanted->id].fd != 0;)
        wanted->id++;
    node.monitors[wanted->id] = (monitor){fd, *wanted};
    node.made++;
    return 0;
}

static long set_global(int fd, const v3d_set_global *asked)
{
    if (asked->flags > V3D_CLEAR_GLOBAL || find(fd, asked->id) == NULL ||
        (asked->flags != 0 && node.global == 0))
        return -EINVAL;
    if (asked->flags == 0 && node.global != 0)
        return -EBUSY;
    node.global = asked->flags != 0 ? 0 : asked->id;
    return 0;
}

static long node_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t address)
{
    void *argument = (void *)address;
    if (request == V3D_MONITOR_SET_GLOBAL && !node.has_global)
        return -EINVAL;
    if (argument == NULL)
        return -EFAULT;
    switch (request) {
    case DRM_GET_VERSION:
        memcpy(((drm_version *)argument)->name.text, "v3d", 3);
        return 0;
    case V3D_GET_PARAMETER:
        ((drm_parameter *)argument)->value = COUNTERS;
        return ((drm_parameter *)argument)->parameter == 13 ? 0 : -EINVAL;
    case V3D_GET_COUNTER:
        return get_counter(argument);
    case V3D_MONITOR_CREATE:
        return create(fd, argument);
    case V3D_MONITOR_SET_GLOBAL:
        return set_global(fd, argument);
    default:
        break;
    }
    monitor *found = find(fd, *(const uint32_t *)argument);
    const v3d_monitor_read *read = argument;
    if (found != NULL && request == V3D_MONITOR_DESTROY) {
        ck_assert_msg(found->counters.id != node.global,
                      "the global monitor is destroyed before it is cleared");
        found->fd = 0;
        return 0;
    }
    if (found == NULL || request != V3D_MONITOR_READ || read->padding != 0)
        return -EINVAL;
    memcpy((void *)(uintptr_t)read->totals, found->totals, found->counters.count * sizeof found->totals[0]);
    return 0;
}

static int node_open(const hws_os *os, const char *path, int flags)
{
    return strcmp(path, "/dev/dri/renderD128") == 0 ? FIRST_FD + node.opened++
                                                    : os->inner->open(os->inner, path, flags);
}

static int node_close(const hws_os *os, int fd)
{
    for (uint32_t id = 1; id < MONITORS; id++) {
        if (node.monitors[id].fd != fd)
            continue;
        node.monitors[id].fd = 0;
        node.global = node.global == id ? 0 : node.global;
    }
    return fd >= FIRST_FD ? 0 : os->inner->close(os->inner, fd);
}

static void write_stats(long long bin_ms, long long render_ms)
{
    char text[256];
    snprintf(text, sizeof text,
             "queue\ttimestamp\tjobs\truntime\nbin\t5000000000000\t22620\t%"
             "lld\nrender\t5000000000000\t22619\t%lld\n"
             "tfu\t5000000000000\t8763\t394592566\ncsd\t5000000000000\t0\t0\n",
             bin_ms * MS, render_ms * MS);
    scratch_write(rig.root, STATS, text);
}

static void use_v3d(unsigned first_named)
{
    rig_reset();
    memset(&node, 0, sizeof node);
    node.os = hws_os_layer(&rig.clock);
    node.os.open = node_open;
    node.os.close = node_close;
    node.os.ioctl = node_ioctl;
    node.has_global = true;
    node.first_named = first_named;
    rig_use(&node.os);
    write_stats(2000000, 3000000);
}

/* cycle-count counts 1000, the next 900, and so on; all others 1. Only the global monitor sees it. */
static void work(int64_t ns)
{
    monitor *global = &node.monitors[node.global % MONITORS];
    for (unsigned at = 0; global->fd != 0 && at < global->counters.count; at++) {
        unsigned named = global->counters.counters[at] - node.first_named;
        global->totals[at] += named < HWS_LENGTH(names) ? 1000 - 100 * named : 1;
    }
    rig_run_all(ns);
}

START_TEST(the_load_is_the_busiest_queues_and_no_default_takes_the_monitor)
{
    use_v3d(0);
    assert_contains(rig_describe(), "gpus/0/name=V3D\n");
    assert_contains(rig.facts, "not yet run on real hardware");
    rig_start("overview", 100 * MS);
    write_stats(2000020, 3000065);
    rig_run(100 * MS);
    ck_assert_double_eq_tol(rig_value("gpu.util", 0), 65, 0.02);
    ck_assert(!rig_is_estimate("gpu.util"));
    ck_assert_uint_eq(node.made, 0);
    rig_close();
}
END_TEST

START_TEST(counters_are_found_by_the_drivers_names_whatever_their_numbers)
{
    for (unsigned first = 0; first <= 32; first += 32) {
        use_v3d(first);
        rig_start("gpu.overview,gpu.checks,v3d_cycle_count", SECOND);
        for (int step = 0; step < 10; step++)
            work(100 * MS);
        ck_assert_int_eq(rig_stored("V3D-cycle-count", 0), 10000);
        ck_assert_int_eq(rig_stored("V3D-PTB-primitives-binned", 0), 7000);
        ck_assert_double_eq(rig_value("gpu.check_rendering", 0), 80);
        ck_assert(rig_is_estimate(RENDERING));
        ck_assert_int_eq(rig_try("V3D-AXI-max-outstanding-reads", 0), HWS_ERR_UNSUPPORTED);
        rig_close();
        ck_assert_uint_eq(node.global, 0);
    }
}
END_TEST

START_TEST(a_kernel_without_the_global_monitor_says_so_and_still_gives_the_load)
{
    use_v3d(0);
    node.has_global = false;
    ck_assert_int_eq(rig_try(RENDERING, 0), HWS_ERR_UNSUPPORTED);
    assert_contains(rig.error.cause, "no global monitor");
    rig_start("gpu.util", 0);
    rig_close();
}
END_TEST

START_TEST(another_programs_global_monitor_is_left_alone)
{
    use_v3d(0);
    node.global = FOREIGN;
    ck_assert_int_eq(rig_try(RENDERING, 0), HWS_ERR_BUSY);
    rig_close();
    ck_assert_uint_eq(node.global, FOREIGN);
}
END_TEST

START_TEST(samplers_share_the_monitor_and_the_first_keeps_its_slots)
{
    use_v3d(0);
    rig_start(RENDERING, 100 * MS);
    work(30 * MS);
    char many[1024] = "";
    for (unsigned number = 40; number < 40 + V3D_MONITOR_SLOTS; number++)
        snprintf(many + strlen(many), sizeof many - strlen(many), "V3D-other-%u,", number);
    rig_select(1);
    rig_start(many, 10 * MS);
    work(10 * MS);
    ck_assert_int_eq(rig_stored("V3D-other-70", 0), 1);
    ck_assert_int_eq(rig_stored("V3D-other-71", 0), HWS_NOT_MEASURED);
    rig_close_sampler();
    rig_select(0);
    work(60 * MS);
    ck_assert_int_eq(rig_stored(RENDERING, 0), 3 * 800);
    rig_close();
}
END_TEST

START_TEST(a_sample_so_long_that_a_counter_may_have_wrapped_is_not_measured)
{
    use_v3d(0);
    rig_start(RENDERING, 0);
    rig.raw_ns += SECOND;
    rig_poll();
    ck_assert(isnan(rig_value(RENDERING, 0)));
    ck_assert_int_eq(rig_lost(), 1);
    rig_close();
}
END_TEST

START_TEST(whichever_call_fails_the_monitor_is_given_up_and_no_count_is_wrong)
{
    for (int nth = 1, left = 0; left == 0; nth++) {
        use_v3d(0);
        rig.calls_to_failure = nth;
        if (rig_try(RENDERING, 100 * MS) == HWS_OK) {
            work(100 * MS);
            work(100 * MS);
            ck_assert_msg(rig_whole(RENDERING).total == 1600 || rig_lost() > 0, "call %d", nth);
        } else {
            ck_assert_str_ne(rig.error.cause, "");
        }
        rig_close();
        left = rig.calls_to_failure;
        ck_assert_uint_eq(node.global, 0);
    }
}
END_TEST

static void work_for_a_sample(void)
{
    work(100 * MS);
}

START_TEST(a_bundle_holds_the_drivers_answers)
{
    use_v3d(32);
    ck_assert_double_eq(rig_replay(&node.os, RENDERING, work_for_a_sample), 800);
    rig_close();
}
END_TEST

TESTS(a_bundle_holds_the_drivers_answers, the_load_is_the_busiest_queues_and_no_default_takes_the_monitor,
      counters_are_found_by_the_drivers_names_whatever_their_numbers,
      a_kernel_without_the_global_monitor_says_so_and_still_gives_the_load,
      another_programs_global_monitor_is_left_alone, samplers_share_the_monitor_and_the_first_keeps_its_slots,
      a_sample_so_long_that_a_counter_may_have_wrapped_is_not_measured,
      whichever_call_fails_the_monitor_is_given_up_and_no_count_is_wrong)
