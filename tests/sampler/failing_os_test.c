/* Every call through the seam fails in turn, under every source at once. */
#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "hwscope/hwscope.h"
#include "hwscope/sim.h"
#include "support/suite.h"

typedef struct {
    hws_os os;
    long calls_left; /* The call that brings this to zero fails. */
    bool keeps_failing;
    int failure;
    long mappings;
    long children;
} failing_os;

static failing_os *state_of(const hws_os *os)
{
    return (failing_os *)os;
}

static bool fails(const hws_os *os)
{
    long left = __atomic_sub_fetch(&state_of(os)->calls_left, 1, __ATOMIC_RELAXED);
    return left == 0 || (left < 0 && state_of(os)->keeps_failing);
}

static int count(long *held, int result, long change)
{
    if (result >= 0)
        __atomic_add_fetch(held, change, __ATOMIC_RELAXED);
    return result;
}

#define CALL(name, ...) (fails(os) ? -state_of(os)->failure : os->inner->name(os->inner, __VA_ARGS__))

static int do_open(const hws_os *os, const char *path, int flags)
{
    return CALL(open, path, flags);
}

static int do_close(const hws_os *os, int fd)
{
    int result = os->inner->close(os->inner, fd);
    if (result == -EBADF)
        ck_abort_msg("descriptor %d was closed twice", fd);
    return result;
}

static long do_read(const hws_os *os, int fd, void *buffer, size_t size)
{
    return CALL(read, fd, buffer, size);
}

static long do_pread(const hws_os *os, int fd, void *buffer, size_t size, int64_t offset)
{
    return CALL(pread, fd, buffer, size, offset);
}

static long do_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    return CALL(ioctl, fd, request, argument);
}

static int do_mmap(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t offset,
                   void **out)
{
    return count(&state_of(os)->mappings, CALL(mmap, size, protection, flags, fd, offset, out), 1);
}

static int do_munmap(const hws_os *os, void *address, size_t size)
{
    return count(&state_of(os)->mappings, os->inner->munmap(os->inner, address, size), -1);
}

static int do_poll(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns)
{
    return CALL(poll, fds, count, timeout_ns);
}

static int do_list(const hws_os *os, const char *path, hws_entry_visitor visit, void *arg)
{
    return CALL(list_directory, path, visit, arg);
}

static long do_read_link(const hws_os *os, const char *path, char *buffer, size_t size)
{
    return CALL(read_link, path, buffer, size);
}

static int do_event_fd(const hws_os *os)
{
    return fails(os) ? -state_of(os)->failure : os->inner->event_fd(os->inner);
}

static int do_memory_fd(const hws_os *os, size_t size)
{
    return CALL(memory_fd, size);
}

static int do_perf(const hws_os *os, struct perf_event_attr *attr, int pid, int cpu, int group,
                   unsigned long flags)
{
    /* Closing a tracepoint takes the kernel tens of ms. */
    if (attr->type == PERF_TYPE_TRACEPOINT)
        return -EACCES;
    return CALL(perf_event_open, attr, pid, cpu, group, flags);
}

static int do_spawn(const hws_os *os, const char *const *argv, hws_child *child)
{
    return count(&state_of(os)->children, CALL(spawn, argv, child), 1);
}

static int do_reap(const hws_os *os, hws_child *child, int64_t grace_ns)
{
    return count(&state_of(os)->children, os->inner->reap(os->inner, child, grace_ns), -1);
}

static hws_os failing_layer(const hws_os *inner)
{
    hws_os os = hws_os_layer(inner);
    os.open = do_open;
    os.close = do_close;
    os.read = do_read;
    os.pread = do_pread;
    os.ioctl = do_ioctl;
    os.mmap = do_mmap;
    os.munmap = do_munmap;
    os.poll = do_poll;
    os.list_directory = do_list;
    os.read_link = do_read_link;
    os.event_fd = do_event_fd;
    os.memory_fd = do_memory_fd;
    os.perf_event_open = do_perf;
    os.spawn = do_spawn;
    os.reap = do_reap;
    return os;
}

static bool count_entry(void *entries, const char *name)
{
    ++*(int *)entries;
    return true;
}

static int open_descriptors(void)
{
    hws_os native = hws_os_native();
    int entries = 0;
    ck_assert_int_eq(native.list_directory(&native, "/proc/self/fd", count_entry, &entries), 0);
    return entries;
}

static void ignore_fact(void *arg, const hws_fact *fact)
{
}

static hws_status use_library(const hws_os *os, const hws_sampler_options *options, hws_error *error)
{
    hws_context *context = NULL;
    hws_sampler *sampler = NULL;
    hws_status status = hws_context_open(&(hws_context_options){.os = os}, &context, error);
    if (status == HWS_OK && options == NULL)
        hws_describe(context, HWS_TOPIC_DEVICE, NULL, ignore_fact, NULL);
    if (status == HWS_OK && options != NULL)
        status = hws_sampler_open(context, options, &sampler, error);
    if (sampler != NULL && (status = hws_sampler_start(sampler, error)) == HWS_OK) {
        if (options->interval_ns == 0)
            status = hws_sampler_sample(sampler, error);
        hws_sampler_stop(sampler);
        hws_sampler_drain(sampler, &(hws_sink){0});
    }
    hws_sampler_close(sampler);
    hws_context_close(context);
    return status;
}

/* Gives whether the run got as far as that call. */
static bool survives(const hws_sim *sim, const hws_sampler_options *options, long nth, bool lasts)
{
    int before = open_descriptors();
    failing_os failing = {failing_layer(hws_sim_os(sim)), nth, lasts, lasts ? EMFILE : EIO};
    hws_error error = {0};
    hws_status status = use_library(&failing.os, options, &error);
    bool reached = failing.calls_left <= 0;
    ck_assert_msg(status == HWS_OK || (reached && error.cause[0] != '\0'), "call %ld: \"%s\"", nth,
                  error.cause);
    ck_assert_msg(open_descriptors() == before && failing.mappings == 0 && failing.children == 0,
                  "something is still held after call %ld failed", nth);
    return reached;
}

static void fail_each_call(const char *gpu, const hws_sampler_options *options)
{
    /* Every folder on it would be searched for Android's tools, which only repeats one call. */
    setenv("PATH", "/bin", 1);
    hws_os native = hws_os_native();
    hws_sim *sim = NULL;
    ck_assert_int_eq(hws_sim_open(&native, gpu, &sim, NULL), HWS_OK);
    long nth = 1;
    for (; survives(sim, options, nth, false); nth++)
        if (nth % 8 == 0)
            survives(sim, options, nth, true);
    ck_assert_int_gt(nth, 20);
    hws_sim_close(sim);
}

START_TEST(describing_the_device_survives_any_failure)
{
    fail_each_call("G52", NULL);
}
END_TEST

START_TEST(sampling_the_system_survives_any_failure)
{
    fail_each_call("G720", &(hws_sampler_options){.interval_ns = 1000000});
}
END_TEST

START_TEST(sampling_a_process_by_hand_survives_any_failure)
{
    fail_each_call("G52",
                   &(hws_sampler_options){.target = {HWS_TARGET_PROCESS, getpid()}, .per_thread = true});
}
END_TEST

START_TEST(sampling_a_command_survives_any_failure)
{
    fail_each_call(
        "T880", &(hws_sampler_options){.target = {HWS_TARGET_COMMAND, getpid()}, .interval_ns = 100000000});
}
END_TEST

START_TEST(recording_the_scheduler_survives_any_failure)
{
    fail_each_call("T880", &(hws_sampler_options){.counters = "app.io, app.runnable_time",
                                                  .explain = true,
                                                  .target = {HWS_TARGET_PROCESS, getpid()},
                                                  .interval_ns = 100000000});
}
END_TEST

TESTS(recording_the_scheduler_survives_any_failure, describing_the_device_survives_any_failure,
      sampling_the_system_survives_any_failure, sampling_a_process_by_hand_survives_any_failure,
      sampling_a_command_survives_any_failure)
