/* Adreno's counters, against a kgsl node that answers and refuses as Qualcomm's driver does. It takes its
 * arguments as words at the offsets of the kernel's header, and not through the library's own structs. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>

#include "support/gpu_rig.h"
#include "support/scratch.h"
#include "support/suite.h"

#define SYSFS "sys/class/kgsl/kgsl-3d0/"
enum { FIRST_FD = 900, MOST_FDS = 256, GROUPS = 0x37, SLOTS = 24, A650 = 0x06050002, A740 = 0x43050A01 };
enum {
    CP = 0,
    RBBM = 1,
    PC = 2,
    HLSQ = 4,
    TSE = 6,
    UCHE = 8,
    TP = 9,
    SP = 0xA,
    BUS = 0xD,
    BV_PC = 0x2D,
    BV_TP = 0x30
};

static const uint8_t a6xx_slots[GROUPS] = {14, 4,  8, 8,         6,          6, 4, 4, 12,
                                           12, 24, 8, [BUS] = 4, [0x17] = 2, 5, 4, 4, 1};
static const uint8_t a7xx_slots[GROUPS] = {
    14, 4, 8, 8, 6,          6, 4, 4, 12, 12, 24, 8,          [BUS] = 4, [0x17] = 2,
    5,  4, 4, 1, [0x2B] = 4, 7, 8, 8, 6,  6,  12, [0x33] = 4, [0x35] = 4};

typedef struct {
    uint32_t countable;
    unsigned kernel_users, users;
    uint64_t total;
} slot;

/* Like the older driver, it takes nothing back when a descriptor is closed. */
static struct {
    hws_os os;
    uint32_t chip_id;
    const uint8_t *slot_counts;
    slot slots[GROUPS][SLOTS];
    bool allows_reading;
    unsigned opened, wakings;
    bool carries; /* The next reading has a carry between the halves of each total that is about to. */
} kgsl;

static slot *slot_of(uint32_t group, uint32_t countable)
{
    for (slot *one = kgsl.slots[group]; one < kgsl.slots[group] + kgsl.slot_counts[group]; one++)
        if (one->users + one->kernel_users > 0 && one->countable == countable)
            return one;
    return NULL;
}

static long get(uint32_t group, uint32_t countable)
{
    kgsl.wakings++;
    if (group >= GROUPS)
        return -EINVAL;
    slot *found = slot_of(group, countable);
    for (slot *one = kgsl.slots[group]; found == NULL && one < kgsl.slots[group] + kgsl.slot_counts[group];
         one++)
        if (one->users + one->kernel_users == 0)
            *(found = one) = (slot){countable, .total = 777000};
    if (found == NULL)
        return -EBUSY;
    found->users++;
    return 0;
}

static long put(uint32_t group, uint32_t countable)
{
    slot *found = group < GROUPS ? slot_of(group, countable) : NULL;
    ck_assert_msg(found != NULL && found->users > 0, "%u/%u is given back but not held", group, countable);
    found->users--;
    return 0;
}

static long read_totals(uint32_t *entries, uint32_t count)
{
    if (!kgsl.allows_reading)
        return -EPERM;
    if (entries == NULL || count == 0 || count > 100)
        return -EINVAL;
    kgsl.wakings++;
    for (uint32_t *entry = entries; entry < entries + (size_t)4 * count; entry += 4) {
        if (entry[0] >= GROUPS)
            return -EINVAL;
        slot *found = slot_of(entry[0], entry[1]);
        uint64_t total = found != NULL ? found->total : 0;
        if (found != NULL && kgsl.carries && (uint32_t)total == UINT32_MAX) {
            total += UINT64_C(1) << 32;
            found->total++;
        }
        memcpy(entry + 2, &total, sizeof total);
    }
    kgsl.carries = false;
    return 0;
}

static long kgsl_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    const uint32_t *words = (const uint32_t *)argument;
    const uintptr_t *longs = (const uintptr_t *)argument;
    bool is_wide = sizeof(void *) == 8;
    if (request == (is_wide ? 0xC0180902 : 0xC00C0902)) {
        if (words[0] != 1)
            return -EINVAL;
        uint32_t info[10] = {1, kgsl.chip_id, 1};
        memcpy((void *)longs[1], info, longs[2] < sizeof info ? longs[2] : sizeof info);
        return 0;
    }
    if (request == (is_wide ? 0xC018093B : 0xC010093B))
        return read_totals((uint32_t *)longs[0], words[is_wide ? 2 : 1]);
    return request == 0xC0140938   ? get(words[0], words[1])
           : request == 0x40100939 ? put(words[0], words[1])
                                   : -ENOTTY;
}

static int kgsl_open(const hws_os *os, const char *path, int flags)
{
    return strcmp(path, "/dev/kgsl-3d0") == 0 ? FIRST_FD + (int)(kgsl.opened++ % MOST_FDS)
                                              : os->inner->open(os->inner, path, flags);
}

static int kgsl_close(const hws_os *os, int fd)
{
    return fd >= FIRST_FD ? 0 : os->inner->close(os->inner, fd);
}

static unsigned held_by_users(void)
{
    unsigned held = 0;
    for (unsigned at = 0; at < GROUPS * SLOTS; at++)
        held += kgsl.slots[at / SLOTS][at % SLOTS].users;
    return held;
}

static void use_chip(uint32_t chip_id)
{
    rig_reset();
    memset(&kgsl, 0, sizeof kgsl);
    kgsl.os = hws_os_layer(&rig.clock);
    kgsl.os.open = kgsl_open;
    kgsl.os.close = kgsl_close;
    kgsl.os.ioctl = kgsl_ioctl;
    kgsl.chip_id = chip_id;
    kgsl.slot_counts = chip_id >> 24 == 6 || chip_id >> 8 == 0x070002 ? a6xx_slots : a7xx_slots;
    kgsl.allows_reading = true;
    /* The kernel holds the bus's slots, to scale its clock. */
    static const uint32_t beats[] = {34, 35, 46, 47};
    for (unsigned at = 0; at < HWS_LENGTH(beats); at++)
        kgsl.slots[BUS][at] = (slot){beats[at], .kernel_users = 1, .total = 5000000000};
    rig_use(&kgsl.os);
    scratch_write(rig.root, SYSFS "gpuclk", "500000000\n");
    scratch_write(rig.root, SYSFS "gpu_available_frequencies", "800000000 500000000 \n");
    scratch_write(rig.root, SYSFS "gpubusy", " 300000 1000000\n");
}

static void count(uint32_t group, uint32_t countable, uint64_t amount)
{
    slot *found = slot_of(group, countable);
    if (found != NULL)
        found->total += amount;
}

/* 100 ms of work. A number that is right for only one generation counts something else on the other. */
static void work(void)
{
    bool is_a7xx = kgsl.slot_counts == a7xx_slots;
    count(CP, 0, 50000000);
    count(CP, 2, is_a7xx ? 1 : 20000000);
    count(RBBM, 6, is_a7xx ? 20000000 : 1);
    count(PC, 26, is_a7xx ? 1 : 3000);
    count(PC, 25, is_a7xx ? 1000 : 1);
    count(BV_PC, 25, 2000);
    count(HLSQ, 8, is_a7xx ? 1 : 25000);
    count(SP, 101, is_a7xx ? 100000 : 1);
    count(TSE, 6, 1500);
    count(TSE, 8, 300);
    count(SP, 0, 1000000);
    count(SP, 1, 1200000);
    count(TP, 6, is_a7xx ? 600 : 1000);
    count(TP, 7, is_a7xx ? 10 : 50);
    count(BV_TP, 6, 400);
    count(BV_TP, 7, 40);
    count(UCHE, 4, 20);
    count(BUS, 34, 10);
    count(BUS, 35, 20);
    count(BUS, 46, 3);
    count(BUS, 47, 4);
    rig_run(100 * MS);
}

START_TEST(both_generations_give_the_same_figures_from_their_own_numbers)
{
    static const struct {
        const char *name;
        double total, value;
    } figures[] = {
        {"gpu.cycles", 20000000},
        {"gpu.vertices", 3000},
        {"gpu.fragments", 100000},
        {"AdrenoPrimitives", 1500},
        {"gpu.read_bytes", 30 * 32},
        {"gpu.written_bytes", 7 * 32},
        {"gpu.bandwidth", 0, 37 * 320},
        {"AdrenoClock", 0, 500e6},
        {"AdrenoLoad", 0, 25},
        {"gpu.util", 0, 40},
        {"AdrenoRejectedPrimitives", 0, 20},
        {"AdrenoALUUse", 0, 60},
        {"AdrenoTextureMisses", 0, 5},
    };
    for (uint32_t chip = A650; chip != 0; chip = chip == A650 ? A740 : 0) {
        use_chip(chip);
        assert_contains(rig_describe(), chip == A650 ? "name=Adreno 650\n" : "name=Adreno 740\n");
        assert_contains(rig.facts,
                        "notice=hwscope's counters for this GPU have not yet run on real hardware");
        rig_start("gpu.all", 100 * MS);
        work();
        for (size_t at = 0; at < HWS_LENGTH(figures); at++) {
            hws_reading got = rig_whole(figures[at].name);
            double error =
                figures[at].total != 0 ? got.total / figures[at].total : got.value / figures[at].value;
            ck_assert_msg(fabs(error - 1) < 1e-6, "%s is %g times what it should be", figures[at].name,
                          error);
        }
        ck_assert(!rig_is_estimate("gpu.util"));
        assert_contains(rig.notes, "check --bundle");
        rig_close();
        ck_assert_uint_eq(held_by_users(), 0);
    }
}
END_TEST

START_TEST(a_countable_is_read_by_its_name_where_the_chip_has_it)
{
    use_chip(A740);
    rig_start("perf-sp-pixels,gpu.PERF_BV_PC_VS_INVOCATIONS", 100 * MS);
    work();
    ck_assert_int_eq(rig_stored("PERF_SP_PIXELS", 0), 100000);
    ck_assert_int_eq(rig_stored("PERF_BV_PC_VS_INVOCATIONS", 0), 2000);
    use_chip(A650);
    ck_assert_int_eq(rig_try("PERF_SP_PIXELS", 0), HWS_ERR_UNSUPPORTED);
    assert_contains(rig.error.cause, "the Adreno 650 has no such counter");
    ck_assert_int_eq(rig_try("PERF_SP_NOTHING", 0), HWS_ERR_UNKNOWN_COUNTER);
    rig_close();
}
END_TEST

START_TEST(the_702_and_the_630_have_their_own_bus)
{
    use_chip(0x07000200);
    rig_start("gpu.read_bytes,gpu.vertices", 100 * MS);
    work();
    ck_assert_double_eq(rig_whole("gpu.read_bytes").total, 30 * 16);
    ck_assert_double_eq(rig_whole("gpu.vertices").total, 3000);
    use_chip(0x06030001);
    ck_assert_int_eq(rig_try("gpu.read_bytes", 0), HWS_ERR_UNSUPPORTED);
    rig_start("gpu.all", 0);
    rig_close();
}
END_TEST

START_TEST(an_unknown_chip_gets_its_gauges_and_the_reason)
{
    use_chip(0x44050001);
    scratch_write(rig.root, SYSFS "gpu_model", "Adreno830v2\n");
    assert_contains(rig_describe(), "name=Adreno830v2\ngpus/0/product=null\n");
    ck_assert_int_eq(rig_try("gpu.cycles", 0), HWS_ERR_UNSUPPORTED);
    assert_contains(rig.error.cause, "0x44050001");
    rig_start("gpu.overview", 100 * MS);
    rig_run(100 * MS);
    ck_assert_double_eq(rig_value("gpu.freq", 0), 500e6);
    ck_assert_uint_eq(kgsl.wakings, 0);
    rig_close();
}
END_TEST

static int open_nothing_for_writing(const hws_os *os, const char *path, int flags)
{
    ck_assert_msg((flags & O_ACCMODE) == O_RDONLY || strncmp(path, "/dev/", 5) == 0, "%s is opened to write",
                  path);
    return kgsl_open(os, path, flags);
}

START_TEST(reading_that_is_switched_off_gives_the_command_and_stays_off)
{
    use_chip(A740);
    kgsl.allows_reading = false;
    kgsl.os.open = open_nothing_for_writing;
    scratch_write(rig.root, SYSFS "perfcounter", "0\n");
    ck_assert_int_eq(rig_try("gpu.cycles", 0), HWS_ERR_DENIED);
    assert_contains(rig.error.remedy, "`echo 1 > /" SYSFS "perfcounter`");
    assert_contains(rig.error.remedy, "reveal what other apps draw");
    rig_start("gpu.overview", 100 * MS);
    rig_run(100 * MS);
    ck_assert_double_eq(rig_value("gpu.util", 0), 30);
    assert_contains(rig.notes, "switched off");
    rig_close();
}
END_TEST

static void ignore(void *arg, const hws_counter *counter)
{
}

START_TEST(no_default_wakes_the_gpu)
{
    use_chip(A740);
    rig_describe();
    hws_list_counters(rig.context, NULL, ignore, NULL);
    rig_start("overview", 10 * MS);
    rig_run(SECOND);
    ck_assert(rig_has("gpu.util") && rig_has("gpu.freq"));
    ck_assert_uint_eq(kgsl.wakings, 0);
    rig_close();
}
END_TEST

START_TEST(a_counter_that_finds_its_group_full_is_not_measured)
{
    use_chip(A650);
    for (uint32_t countable = 15; countable < 18; countable++)
        get(TSE, countable);
    rig_start("AdrenoPrimitives,AdrenoRejectedPrimitives", 100 * MS);
    work();
    ck_assert_double_eq(rig_whole("AdrenoPrimitives").total, 1500);
    ck_assert(isnan(rig_value("AdrenoRejectedPrimitives", 0)));
    assert_contains(rig.notes, "no free counter");
    rig_close();
    ck_assert_uint_eq(held_by_users(), 3);
}
END_TEST

START_TEST(a_count_that_falls_or_jumps_is_not_measured)
{
    use_chip(A740);
    rig_start("gpu.cycles,gpu.vertices,gpu.read_bytes", 100 * MS);
    slot_of(BUS, 34)->total = 0;
    work();
    ck_assert(isnan(rig_value("gpu.read_bytes", 0)) && rig_value("gpu.cycles", 0) == 200e6);
    slot_of(PC, 25)->total = 0;
    work();
    ck_assert(isnan(rig_value("gpu.vertices", 1)) && isnan(rig_value("gpu.cycles", 1)));
    count(RBBM, 6, UINT64_C(1) << 32);
    work();
    ck_assert(isnan(rig_value("gpu.cycles", 2)) && rig_value("gpu.vertices", 2) == 30000);
    work();
    ck_assert(rig_value("gpu.cycles", 3) == 200e6 && rig_value("gpu.read_bytes", 3) == 30 * 320);
    ck_assert_int_eq(rig_lost(), 3);
    rig_close();
}
END_TEST

START_TEST(a_carry_between_the_halves_of_a_total_adds_nothing)
{
    use_chip(A740);
    rig_start("PERF_SP_PIXELS", 100 * MS);
    uint64_t counted = UINT32_MAX - slot_of(SP, 101)->total;
    count(SP, 101, counted);
    kgsl.carries = true;
    rig_run(200 * MS);
    ck_assert_int_eq(rig_stored("PERF_SP_PIXELS", 0), counted + 1);
    ck_assert_int_eq(rig_stored("PERF_SP_PIXELS", 1), 0);
    rig_close();
}
END_TEST

START_TEST(a_sampler_that_leaves_gives_back_only_its_own_counters)
{
    use_chip(A650);
    rig_start("gpu.cycles", 100 * MS);
    count(CP, 2, 5);
    rig_select(1);
    rig_start("gpu.vertices,gpu.cycles", 100 * MS);
    work();
    ck_assert_double_eq(rig_whole("gpu.vertices").total, 3000);
    ck_assert_double_eq(rig_whole("gpu.cycles").total, 20000000);
    rig_close_sampler();
    ck_assert_uint_eq(held_by_users(), 1);
    rig_select(0);
    rig_poll();
    ck_assert_double_eq(rig_whole("gpu.cycles").total, 20000005);
    rig_close();
}
END_TEST

START_TEST(the_invariants_hold_and_a_dead_bus_breaks_one)
{
    use_chip(A740);
    rig_start("gpu.checks", 100 * MS);
    work();
    static const char *const names[] = {"check_clock",   "check_busy",       "check_alu",
                                        "check_texture", "check_primitives", "check_bus"};
    for (size_t at = 0; at < HWS_LENGTH(names); at++)
        ck_assert_msg(rig_value(names[at], 0) > 0 && rig_value(names[at], 0) < 100, "%s", names[at]);
    count(UCHE, 4, 20);
    rig_run(100 * MS);
    ck_assert_double_gt(rig_value("check_bus", 1), 100);
    rig_close();
}
END_TEST

START_TEST(whichever_call_fails_every_counter_is_given_back_and_no_count_is_wrong)
{
    for (int nth = 1, left = 0; left == 0; nth++) {
        use_chip(A650);
        rig.calls_to_failure = nth;
        if (rig_try("gpu.vertices,gpu.cycles", 100 * MS) == HWS_OK) {
            work();
            work();
            rig_stop();
            double total = rig_whole("gpu.vertices").total;
            ck_assert_msg(total == 6000 || rig_lost() > 0, "call %d: %g", nth, total);
        } else {
            ck_assert_str_ne(rig.error.cause, "");
        }
        rig_close();
        left = rig.calls_to_failure;
        ck_assert_uint_eq(held_by_users(), 0);
    }
}
END_TEST

START_TEST(a_bundle_holds_the_drivers_answers)
{
    use_chip(A740);
    ck_assert_double_eq(rig_replay(&kgsl.os, "gpu.vertices", work), 3000);
    rig_close();
}
END_TEST

TESTS(a_bundle_holds_the_drivers_answers, both_generations_give_the_same_figures_from_their_own_numbers,
      a_countable_is_read_by_its_name_where_the_chip_has_it, the_702_and_the_630_have_their_own_bus,
      an_unknown_chip_gets_its_gauges_and_the_reason,
      reading_that_is_switched_off_gives_the_command_and_stays_off, no_default_wakes_the_gpu,
      a_counter_that_finds_its_group_full_is_not_measured, a_count_that_falls_or_jumps_is_not_measured,
      a_carry_between_the_halves_of_a_total_adds_nothing,
      a_sampler_that_leaves_gives_back_only_its_own_counters, the_invariants_hold_and_a_dead_bus_breaks_one,
      whichever_call_fails_every_counter_is_given_back_and_no_count_is_wrong)
