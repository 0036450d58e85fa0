#include "gpu/adreno/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gpu/adreno/catalog.h"
#include "gpu/adreno/kgsl_abi.h"
#include "os/files.h"

/* The most that a count can grow in a nanosecond: one that counts the whole GPU's cycles, and any other. */
enum { MOST_CYCLES = 4, MOST_EVENTS = 10000 };
/* The driver reads the counters a moment before the time is taken. */
#define SLACK_NS INT64_C(20000000)
/* A total whose low half is above this may have carried between the reading of its halves. */
#define NEAR_CARRY UINT32_C(0xF0000000)
enum { NOT_HELD = UINT16_MAX };

typedef struct {
    int fd;
    long failure; /* From taking a counter. The next sample reports it. */
    bool is_started;
    int64_t read_ns;
    kgsl_reading held[HWS_GPU_MAX_COUNTS]; /* With their totals at the last sample. */
    unsigned held_count;
    uint16_t places[HWS_GPU_MAX_COUNTS]; /* Of each chosen counter in `held`. */
    unsigned width;
} adreno_reader;

/* The driver refuses a reading while they are switched off, and only then finds this one empty. */
hws_status hws_adreno_check_reading(const hws_os *os, const hws_gpu *gpu, int fd, hws_error *error)
{
    long result = os->ioctl(os, fd, KGSL_COUNTER_READ, (uintptr_t) & (kgsl_counter_read){0});
    if (result >= 0 || result == -EINVAL)
        return HWS_OK;
    if (result != -EPERM)
        return hws_gpu_fail(gpu, result, "read counters from", error);
    hws_set_error(error, HWS_ERR_DENIED, 0, "the Adreno's driver has the reading of counters switched off");
    hws_set_remedy(
        error,
        "run `echo 1 > %s/perfcounter` in `adb shell` or as root. Until you write 0 or reboot, every "
        "app can then read the counters, which reveal what other apps draw",
        gpu->sysfs);
    return HWS_ERR_DENIED;
}

static hws_status adreno_open(const hws_os *os, const hws_gpu *gpu, void **self, hws_gpu_abilities *abilities,
                              hws_error *error)
{
    adreno_reader *reader = *self = calloc(1, sizeof *reader);
    if (reader == NULL)
        return hws_fail_memory(error);
    if ((reader->fd = os->open(os, gpu->node, O_RDWR)) < 0)
        return hws_gpu_fail(gpu, reader->fd, "open", error);
    *abilities = (hws_gpu_abilities){.interface = gpu->interface};
    return hws_adreno_check_reading(os, gpu, reader->fd, error);
}

static long read_once(const hws_os *os, int fd, kgsl_reading *readings, unsigned count)
{
    long result = 0;
    for (unsigned at = 0; result >= 0 && at < count; at += KGSL_MOST_READ) {
        kgsl_counter_read read = {readings + at, count - at < KGSL_MOST_READ ? count - at : KGSL_MOST_READ};
        result = os->ioctl(os, fd, KGSL_COUNTER_READ, (uintptr_t)&read);
    }
    return result;
}

/* The driver reads a total's low half and then its high one, so a carry between them gives 2^32 too much. A
 * second reading is then the lower. */
static long read_totals(const hws_os *os, int fd, kgsl_reading *readings, unsigned count)
{
    long result = read_once(os, fd, readings, count);
    for (kgsl_reading *one = readings; result >= 0 && one < readings + count; one++) {
        kgsl_reading again = *one;
        if ((uint32_t)one->total >= NEAR_CARRY && (result = read_once(os, fd, &again, 1)) >= 0 &&
            again.total < one->total)
            *one = again;
    }
    return result;
}

static uint32_t id_of(const kgsl_reading *reading)
{
    return reading->group * HWS_ADRENO_GROUP_STEP + reading->countable;
}

/* Older drivers do not take counters back when the node is closed. If this fails, there is one more try. */
static void give_back(const hws_os *os, int fd, const kgsl_reading *held)
{
    kgsl_counter_put put = {held->group, held->countable};
    if (os->ioctl(os, fd, KGSL_COUNTER_PUT, (uintptr_t)&put) < 0)
        os->ioctl(os, fd, KGSL_COUNTER_PUT, (uintptr_t)&put);
}

static void keep_only(const hws_os *os, adreno_reader *reader, const uint32_t *ids, unsigned count)
{
    unsigned kept = 0;
    for (const kgsl_reading *held = reader->held; held < reader->held + reader->held_count; held++) {
        unsigned at = 0;
        while (at < count && ids[at] != id_of(held))
            at++;
        if (at < count)
            reader->held[kept++] = *held;
        else
            give_back(os, reader->fd, held);
    }
    reader->held_count = kept;
}

/* One that nobody holds would read 0 with no error, so one that finds its group full is never read. */
static uint16_t hold(const hws_os *os, adreno_reader *reader, uint32_t id)
{
    for (unsigned at = 0; at < reader->held_count; at++)
        if (id_of(&reader->held[at]) == id)
            return (uint16_t)at;
    kgsl_counter_get get = {id / HWS_ADRENO_GROUP_STEP, id % HWS_ADRENO_GROUP_STEP};
    long result = os->ioctl(os, reader->fd, KGSL_COUNTER_GET, (uintptr_t)&get);
    if (result < 0 && result != -EBUSY && result != -EINVAL)
        reader->failure = result;
    if (result < 0)
        return NOT_HELD;
    reader->held[reader->held_count] = (kgsl_reading){get.group, get.countable};
    return (uint16_t)reader->held_count++;
}

static void adreno_choose(const hws_os *os, void *self, const uint32_t *ids, unsigned count)
{
    adreno_reader *reader = self;
    keep_only(os, reader, ids, count);
    unsigned old = reader->held_count;
    for (reader->width = 0; reader->width < count; reader->width++)
        reader->places[reader->width] = hold(os, reader, ids[reader->width]);
    if (reader->is_started && reader->failure == 0)
        reader->failure = read_totals(os, reader->fd, reader->held + old, reader->held_count - old);
}

static long adreno_start(const hws_os *os, void *self)
{
    adreno_reader *reader = self;
    long result =
        reader->failure < 0 ? reader->failure : read_totals(os, reader->fd, reader->held, reader->held_count);
    reader->read_ns = os->now(os, CLOCK_MONOTONIC_RAW);
    reader->is_started = true;
    return result;
}

static bool is_on_bus(const kgsl_reading *reading)
{
    return reading->group == KGSL_GROUP_BUS;
}

/* A total falls when the GPU loses its counters, which the others then did too, even if they have caught up.
 * The bus has its own power, so its counters are lost apart from the rest. */
static void write_counts(const adreno_reader *reader, const kgsl_reading *now, hws_gpu_sample *out)
{
    bool were_lost[2] = {false, false};
    for (unsigned at = 0; at < reader->held_count; at++)
        were_lost[is_on_bus(&now[at])] |= now[at].total < reader->held[at].total;
    for (unsigned at = 0; at < reader->width; at++) {
        unsigned place = reader->places[at];
        out->counts[at] = HWS_NOT_MEASURED;
        if (place == NOT_HELD) {
            out->flaws |= HWS_GPU_NO_ROOM;
            continue;
        }
        uint64_t count = now[place].total - reader->held[place].total;
        bool counts_cycles = now[place].group == KGSL_GROUP_CP || now[place].group == KGSL_GROUP_RBBM;
        if (were_lost[is_on_bus(&now[place])] || count / (counts_cycles ? MOST_CYCLES : MOST_EVENTS) >
                                                     (uint64_t)(out->end_ns - out->start_ns + SLACK_NS))
            out->flaws |= HWS_GPU_IMPOSSIBLE;
        else
            out->counts[at] = (int64_t)count;
    }
}

static long adreno_sample(const hws_os *os, void *self, hws_gpu_sample *out)
{
    adreno_reader *reader = self;
    if (reader->failure < 0)
        return reader->failure;
    kgsl_reading now[HWS_GPU_MAX_COUNTS];
    size_t size = reader->held_count * sizeof now[0];
    memcpy(now, reader->held, size);
    long result = read_totals(os, reader->fd, now, reader->held_count);
    if (result < 0)
        return result == -EPERM ? result : -EAGAIN;
    out->start_ns = reader->read_ns;
    out->end_ns = reader->read_ns = os->now(os, CLOCK_MONOTONIC_RAW);
    write_counts(reader, now, out);
    memcpy(reader->held, now, size);
    return 0;
}

static void adreno_close(const hws_os *os, void *self)
{
    adreno_reader *reader = self;
    keep_only(os, reader, NULL, 0);
    hws_close_file(os, &reader->fd);
    free(reader);
}

const hws_gpu_reader_calls hws_adreno_reader_calls = {
    .open = adreno_open,
    .choose = adreno_choose,
    .start = adreno_start,
    .sample = adreno_sample,
    .close = adreno_close,
};
