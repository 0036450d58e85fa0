/* The mainline drivers, against a render node that answers as Linux does. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>

#include "gpu/mali/mainline_abi.h"
#include "support/gpu_rig.h"
#include "support/scratch.h"
#include "support/suite.h"

#define DEVICE "sys/class/drm/renderD129/device"
enum { DISPLAY_FD = 900, GPU_FD = 901 };

static struct {
    hws_os os;
    const char *driver;
    uint64_t parameters[PANFROST_THREAD_FEATURES + 1];
    unsigned blocks; /* In a dump. */
    bool unstable_ioctls;
    int opened, reader; /* `reader` is which of the opens has the counters enabled, or 0. */
    bool is_taken;      /* By another process. */
    uint32_t counted;
    unsigned enables;
} node;

static int node_open(const hws_os *os, const char *path, int flags)
{
    if (strcmp(path, "/dev/dri/renderD128") == 0)
        return DISPLAY_FD;
    if (strcmp(path, "/dev/dri/renderD129") == 0)
        return GPU_FD + node.opened++;
    if (strncmp(path, "/proc/self/fdinfo/", 18) == 0)
        path = "/proc/self/fdinfo/any";
    return os->inner->open(os->inner, path, flags);
}

static int node_close(const hws_os *os, int fd)
{
    node.reader = fd == node.reader ? 0 : node.reader;
    return fd >= DISPLAY_FD ? 0 : os->inner->close(os->inner, fd);
}

static long panfrost_request(int fd, uint32_t request, void *argument)
{
    if (request == PANFROST_GET_PARAMETER) {
        drm_parameter *asked = argument;
        asked->value = node.parameters[asked->parameter];
        return 0;
    }
    ck_assert(request == PANFROST_ENABLE || request == PANFROST_DUMP);
    if (!node.unstable_ioctls)
        return -ENOSYS;
    if (request == PANFROST_ENABLE) {
        if (node.is_taken || node.reader != 0)
            return -EBUSY;
        node.reader = fd;
        node.enables++;
        return 0;
    }
    if (node.reader != fd)
        return -EINVAL;
    uint32_t *values = (uint32_t *)(uintptr_t) * (const uint64_t *)argument;
    for (unsigned at = 0; at < node.blocks * 64; at++)
        values[at] = node.counted * (at / 64 + 1);
    node.counted = 0;
    return 0;
}

static long node_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    const char *driver = fd == DISPLAY_FD ? "rockchip" : node.driver;
    if (request == DRM_GET_VERSION) {
        drm_version *version = (void *)argument;
        memcpy(version->name.text, driver, version->name.length = strlen(driver));
        version->major = 1;
        version->minor = 2;
        return 0;
    }
    if (strcmp(driver, "panfrost") == 0)
        return panfrost_request(fd, request, (void *)argument);
    if (strcmp(driver, "panthor") == 0 && request == PANTHOR_QUERY) {
        *(panthor_gpu_info *)(uintptr_t)((const panthor_query *)argument)->address =
            (panthor_gpu_info){.gpu_id = 0xA8670005,
                               .l2_features = 0x07120306,
                               .mem_features = 0x301,
                               .shader_present = 0x50005};
        return 0;
    }
    ck_assert_msg(strcmp(driver, "lima") == 0 && request == LIMA_GET_PARAMETER, "%s got %x", driver, request);
    drm_parameter *asked = (void *)argument;
    asked->value = asked->parameter == LIMA_PRODUCT ? 2 : 3;
    return 0;
}

static void use_driver(const char *driver)
{
    rig_reset();
    memset(&node, 0, sizeof node);
    node.os = hws_os_layer(&rig.clock);
    node.os.open = node_open;
    node.os.close = node_close;
    node.os.ioctl = node_ioctl;
    node.driver = driver;
    rig_use(&node.os);
    scratch_write(rig.root, DEVICE "/devfreq/fb000000.gpu/cur_freq", "500000000\n");
}

/* A G52 with cores 0 and 2, and one slice. */
static void use_panfrost(void)
{
    use_driver("panfrost");
    node.parameters[PANFROST_PRODUCT] = 0x7402;
    node.parameters[PANFROST_SHADER_PRESENT] = 0x5;
    node.parameters[PANFROST_L2_PRESENT] = 1;
    node.parameters[PANFROST_L2_FEATURES] = 0x07110206;
    node.blocks = 6;
    node.unstable_ioctls = true;
}

START_TEST(panfrost_is_dumped_at_each_interval_and_its_holes_are_skipped)
{
    use_panfrost();
    assert_contains(rig_describe(), "gpus/0/name=Mali-G52\n");
    assert_contains(rig.facts, "gpus/0/interface=panfrost\n");
    node.counted = 999; /* Before the start. */
    rig_start("MaliFragTile,MaliExtBusRdBy,gpu.util", 10 * MS);
    node.counted = 1000000;
    rig_run(30 * MS);
    ck_assert_uint_eq(rig_rows("MaliFragTile"), 3);
    ck_assert_int_eq(rig_stored("MaliFragTile", 0), (4 + 6) * 1000000);
    ck_assert_double_eq(rig_whole("MaliExtBusRdBt").total, 3000000);
    ck_assert_double_eq_tol(rig_value("gpu.util", 0), 20, 0.02);
    ck_assert_int_eq(rig_row("MaliFragTile", 0)[HWS_ROW_END], rig.sampler->start_ns + 10 * MS);

    rig_start("MaliFragTile", 2 * SECOND);
    rig_run(4 * SECOND);
    ck_assert_uint_eq(rig_rows("MaliFragTile"), 2);
    rig_close();
    ck_assert_int_eq(node.reader, 0);
}
END_TEST

START_TEST(panfrost_gives_a_t600_its_own_id_and_a_v4_dump)
{
    use_panfrost();
    node.parameters[PANFROST_PRODUCT] = 0x0600;
    node.parameters[PANFROST_SHADER_PRESENT] = 0x3;
    node.blocks = 8;
    rig_start("MaliGPUActiveCy,MaliFragTile", 0);
    node.counted = 1;
    rig.raw_ns += MS;
    rig_poll();
    ck_assert_int_eq(rig_stored("MaliGPUActiveCy", 0), 8);
    ck_assert_int_eq(rig_stored("MaliFragTile", 0), 1 + 2);
    rig_close();
}
END_TEST

START_TEST(panfrost_without_unstable_ioctls_gives_the_command_and_still_the_clock)
{
    use_panfrost();
    node.unstable_ioctls = false;
    ck_assert_int_eq(rig_try("MaliFragTile", MS), HWS_ERR_DENIED);
    assert_contains(rig.error.remedy, "`echo 1 | sudo tee /sys/module/panfrost/parameters/unstable_ioctls`");
    rig_start("gpu.overview", 100 * MS);
    rig_run(100 * MS);
    ck_assert_double_eq(rig_value("gpu.freq", 0), 500e6);
    assert_contains(rig.notes, "unstable_ioctls");
    rig_close();
}
END_TEST

START_TEST(panfrost_held_by_another_program_is_busy)
{
    use_panfrost();
    node.is_taken = true;
    ck_assert_int_eq(rig_try("MaliFragTile", MS), HWS_ERR_BUSY);
    assert_contains(rig.error.remedy, "other program");
    rig_close();
}
END_TEST

START_TEST(a_panfrost_dump_that_times_out_is_a_gap)
{
    use_panfrost();
    rig_start("MaliFragTile", 100 * MS);
    rig.refused_request = PANFROST_DUMP;
    rig.refusal = ETIMEDOUT;
    rig_run(100 * MS);
    rig.refused_request = 0;
    rig_run(2 * SECOND);
    ck_assert_int_gt(rig_row("MaliFragTile", 0)[HWS_ROW_START], rig.sampler->start_ns);
    ck_assert_int_gt(rig_lost(), 0);
    rig_close();
}
END_TEST

START_TEST(drivers_without_counters_are_named_and_give_their_clock)
{
    static const char *const cases[][3] = {
        {"panthor", "name=Mali-G610\n", "cores=4\ngpus/0/core_mask=0x50005\ngpus/0/l2_slices=4\n"},
        {"lima", "name=Mali-450\n", "cores=3\n"},
        {"etnaviv", "name=etnaviv GPU\n", "driver_version=1.2.0\n"},
    };
    for (size_t at = 0; at < HWS_LENGTH(cases); at++) {
        use_driver(cases[at][0]);
        assert_contains(rig_describe(), cases[at][1]);
        assert_contains(rig.facts, cases[at][2]);
        ck_assert_ptr_null(strstr(rig.facts, "gpus/1"));
        ck_assert_int_eq(rig_try("MaliGPUActiveCy", 0), HWS_ERR_UNSUPPORTED);
        assert_contains(rig.error.cause, cases[at][0]);
        rig_start("gpu.all", 100 * MS);
        rig_run(100 * MS);
        ck_assert_double_eq(rig_value("gpu.freq", 0), 500e6);
    }
    rig_close();
}
END_TEST

START_TEST(a_node_closed_to_this_user_is_still_named)
{
    use_panfrost();
    rig_link(DEVICE "/driver", "../../../bus/platform/drivers/panfrost");
    rig.refused_path = "/dev/dri/renderD129";
    rig.refusal = EACCES;
    assert_contains(rig_describe(), "gpus/0/driver=panfrost\n");
    ck_assert_int_eq(rig_try("MaliFragTile", 0), HWS_ERR_DENIED);
    assert_contains(rig.error.remedy, "`ls -l /dev/dri/renderD129`");
    rig_close();
}
END_TEST

static void write_client(const char *path, int id, long long fragment_ms, long long vertex_ms,
                         const char *memory)
{
    char text[512];
    snprintf(text, sizeof text,
             "pos:\t0\ndrm-driver:\tpanfrost\ndrm-client-id:\t%d\ndrm-engine-fragment:\t%lld ns\n"
             "drm-curfreq-fragment:\t799999987 Hz\ndrm-engine-vertex-tiler:\t%lld ns\n"
             "drm-total-memory:\t99 MiB\ndrm-resident-memory:\t%s\n",
             id, fragment_ms * MS, vertex_ms * MS, memory);
    scratch_write(rig.root, path, text);
}

/* A client with no buffers has no line for resident memory. */
static void write_fresh_client(const char *driver, const char *engines)
{
    char text[512];
    snprintf(text, sizeof text,
             "pos:\t0\ndrm-driver:\t%s\ndrm-client-id:\t1\n%sdrm-total-memory:\t0\ndrm-shared-memory:\t0\n"
             "drm-active-memory:\t0\n",
             driver, engines);
    scratch_write(rig.root, "proc/self/fdinfo/any", text);
}

START_TEST(fdinfo_counts_each_client_once_and_follows_the_busiest_engine)
{
    use_panfrost();
    node.unstable_ioctls = false;
    write_fresh_client("panfrost", "drm-engine-fragment:\t0 ns\n");
    rig_link("proc/10/fd/5", "/dev/dri/renderD129");
    rig_link("proc/10/fd/6", "/dev/dri/renderD129");
    rig_link("proc/20/fd/3", "/dev/dri/card1");
    write_client("proc/10/fdinfo/5", 7, 1000, 1000, "2 MiB");
    write_client("proc/10/fdinfo/6", 7, 1000, 1000, "2 MiB");
    write_client("proc/20/fdinfo/3", 8, 500, 500, "4 KiB");
    rig_start("gpu.util,gpu.mem_allocated", 100 * MS);
    write_client("proc/10/fdinfo/5", 7, 1030, 1020, "2048 KiB");
    write_client("proc/10/fdinfo/6", 7, 1030, 1020, "2048 KiB");
    write_client("proc/20/fdinfo/3", 8, 520, 505, "4096");
    rig_run(100 * MS);
    ck_assert_double_eq_tol(rig_value("gpu.util", 0), 50, 0.02);
    ck_assert_int_eq(rig_stored("gpu.mem_allocated", 0), (2 << 20) + 4096);

    ck_assert(rig_is_estimate("gpu.util") && rig_is_estimate("gpu.mem_allocated"));

    write_client("proc/10/fdinfo/5", 7, 990, 1030, "1 MiB"); /* Its fragment time dips. */
    write_client("proc/10/fdinfo/6", 7, 990, 1030, "1 MiB");
    scratch_write(rig.root, "proc/20/fdinfo/3", "pos:\t0\n");
    rig_run(100 * MS);
    ck_assert_double_eq_tol(rig_value("gpu.util", 1), 10, 0.02);
    ck_assert_int_eq(rig_stored("gpu.mem_allocated", 1), 1 << 20);

    /* Then it catches up, overflows, and goes on. */
    static const int fragment_ms[] = {1045, 3, 33};
    for (size_t at = 0; at < HWS_LENGTH(fragment_ms); at++) {
        write_client("proc/10/fdinfo/5", 7, fragment_ms[at], 1030, "1 MiB");
        write_client("proc/10/fdinfo/6", 7, fragment_ms[at], 1030, "1 MiB");
        rig_run(100 * MS);
    }
    ck_assert_double_eq_tol(rig_value("gpu.util", 2), 15, 0.02);
    ck_assert(isnan(rig_value("gpu.util", 3)));
    ck_assert_double_eq_tol(rig_value("gpu.util", 4), 30, 0.02);
    rig_close();
}
END_TEST

START_TEST(panthor_without_profiling_says_how_to_turn_it_on)
{
    use_driver("panthor");
    scratch_write(rig.root, "proc/self/fdinfo/any", "drm-driver:\tpanthor\ndrm-client-id:\t4\n");
    ck_assert_int_eq(rig_try("gpu.util", 0), HWS_ERR_DENIED);
    assert_contains(rig.error.remedy, "`echo 3 | sudo tee /" DEVICE "/profiling`");
    rig_close();
}
END_TEST

START_TEST(memory_is_offered_by_drivers_whose_fresh_clients_have_only_totals)
{
    static const char *const drivers[] = {"panthor", "msm", "etnaviv"};
    for (size_t at = 0; at < HWS_LENGTH(drivers); at++) {
        use_driver(drivers[at]);
        write_fresh_client(drivers[at], "");
        char text[128];
        snprintf(text, sizeof text,
                 "drm-driver:\t%s\ndrm-client-id:\t9\ndrm-total-cycles-rcs:\t77\ndrm-total-memory:\t3 MiB\n",
                 drivers[at]);
        rig_link("proc/10/fd/5", "/dev/dri/renderD129");
        scratch_write(rig.root, "proc/10/fdinfo/5", text);
        rig_start("gpu.mem_allocated", 100 * MS);
        rig_run(100 * MS);
        ck_assert_int_eq(rig_stored("gpu.mem_allocated", 0), 3 << 20);
    }
    rig_close();
}
END_TEST

START_TEST(no_default_turns_panfrosts_counters_on)
{
    use_panfrost();
    rig_describe();
    ck_assert_int_eq(rig_try("gpu.util", 100 * MS), HWS_ERR_DENIED);
    assert_contains(rig.error.remedy, "`echo 1 | sudo tee /" DEVICE "/profiling`");
    rig_start("overview", 100 * MS);
    write_fresh_client("panfrost", "drm-engine-fragment:\t0 ns\n");
    rig_start("overview", 100 * MS);
    ck_assert(rig_is_estimate("gpu.util"));
    ck_assert_uint_eq(node.enables, 0);

    rig_start("gpu.overview", 100 * MS);
    ck_assert_uint_eq(node.enables, 1);
    ck_assert(!rig_is_estimate("gpu.util"));
    rig_close();
}
END_TEST

START_TEST(samplers_share_panfrosts_one_reader)
{
    use_panfrost();
    rig_start("MaliFragTile", 100 * MS);
    for (int request = 0; request < 20; request++) {
        node.counted = 1;
        rig_run_all(7 * MS);
        rig_select(1);
        rig_start("MaliExtBusRdBt", 10 * MS);
        node.counted = 2;
        rig_run_all(13 * MS);
        rig_stop();
        ck_assert_double_eq(rig_whole("MaliExtBusRdBt").total, 2 * 3);
        rig_close_sampler();
        rig_select(0);
    }
    ck_assert_uint_eq(rig_rows("MaliFragTile"), 4);
    ck_assert_double_eq(rig_whole("MaliFragTile").total, 20 * 3 * (4 + 6));
    ck_assert_uint_eq(node.enables, 1);
    rig_close();
    ck_assert_int_eq(node.reader, 0);
}
END_TEST

START_TEST(panfrost_powers_only_the_first_core_group_of_a_t628_mp6)
{
    use_panfrost();
    node.parameters[PANFROST_PRODUCT] = 0x0620;
    node.parameters[PANFROST_SHADER_PRESENT] = 0x3F;
    node.parameters[PANFROST_L2_PRESENT] = 0x11;
    node.blocks = 16;
    assert_contains(rig_describe(), "cores=4\ngpus/0/core_mask=0xf\n");
    rig_start("MaliFragTile,MaliExtBusRdBt,x=MaliFragTile/MaliConfigCoreCount", SECOND);
    node.counted = 2;
    rig_run(SECOND);
    ck_assert_int_eq(rig_stored("MaliFragTile", 0), 2 * (1 + 2 + 3 + 4));
    ck_assert_int_eq(rig_stored("MaliExtBusRdBt", 0), 2 * 6);
    ck_assert_double_eq(rig_value("x", 0), 5);
    rig_close();
}
END_TEST

TESTS(memory_is_offered_by_drivers_whose_fresh_clients_have_only_totals,
      no_default_turns_panfrosts_counters_on, samplers_share_panfrosts_one_reader,
      panfrost_powers_only_the_first_core_group_of_a_t628_mp6,
      panfrost_is_dumped_at_each_interval_and_its_holes_are_skipped,
      panfrost_gives_a_t600_its_own_id_and_a_v4_dump,
      panfrost_without_unstable_ioctls_gives_the_command_and_still_the_clock,
      panfrost_held_by_another_program_is_busy, a_panfrost_dump_that_times_out_is_a_gap,
      drivers_without_counters_are_named_and_give_their_clock, a_node_closed_to_this_user_is_still_named,
      fdinfo_counts_each_client_once_and_follows_the_busiest_engine,
      panthor_without_profiling_says_how_to_turn_it_on)
