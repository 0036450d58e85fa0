#include "support/fake_device.h"

#include <check.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/scratch.h"

static void log_line(fake_device *device, const char *kind, const char *name, const char *detail)
{
    size_t used = strlen(device->log);
    snprintf(device->log + used, sizeof device->log - used, "%s: %s%s%s\n", kind, name,
             *detail != '\0' ? " = " : "", detail);
}

static int64_t fake_now(const hws_os *os, int clock)
{
    const fake_device *device = (const fake_device *)os;
    return device->monotonic_ns + (clock == CLOCK_BOOTTIME ? device->asleep_ns : 0);
}

static int count_file(const hws_os *os, int fd)
{
    ((fake_device *)os)->open_files += fd >= 0;
    return fd;
}

static int fake_open(const hws_os *os, const char *path, int flags)
{
    ((fake_device *)os)->opens++;
    return count_file(os, os->inner->open(os->inner, path, flags));
}

static int fake_event_fd(const hws_os *os)
{
    return count_file(os, os->inner->event_fd(os->inner));
}

static int fake_close(const hws_os *os, int fd)
{
    ((fake_device *)os)->open_files--;
    return os->inner->close(os->inner, fd);
}

static int fake_perf_event_open(const hws_os *os, struct perf_event_attr *attr, int pid, int cpu,
                                int group_fd, unsigned long flags)
{
    return -ENOSYS;
}

static int fake_spawn(const hws_os *os, const char *const *argv, hws_child *child)
{
    fake_device *device = (fake_device *)os;
    char command[1024] = "";
    for (const char *const *word = argv; *word != NULL; word++)
        snprintf(command + strlen(command), sizeof command - strlen(command), "%s%s", word == argv ? "" : " ",
                 *word);
    log_line(device, "run", command, "");
    const char *output = device->answer != NULL ? device->answer(command) : NULL;
    if (output == NULL)
        return -ENOENT;
    scratch_write(os->sysroot, "dev/output", output);
    *child = (hws_child){.pid = 1, .input = -1, .output = fake_open(os, "/dev/output", O_RDONLY)};
    return 0;
}

static int fake_reap(const hws_os *os, hws_child *child, int64_t grace_ns)
{
    return fake_close(os, child->output);
}

fake_device *fake_device_new(const char *(*answer)(const char *command))
{
    static fake_device devices[64];
    static unsigned count;
    fake_device *device = &devices[count++ % 64];
    hws_context_close(device->context);
    *device =
        (fake_device){.native = hws_os_native(), .monotonic_ns = INT64_C(1000000000000), .answer = answer};
    const char *root = device->native.sysroot = scratch_folder();
    device->os = hws_os_layer(&device->native);
    device->os.now = fake_now;
    device->os.open = fake_open;
    device->os.event_fd = fake_event_fd;
    device->os.close = fake_close;
    device->os.perf_event_open = fake_perf_event_open;
    device->os.spawn = fake_spawn;
    device->os.reap = fake_reap;
    if (answer != NULL)
        scratch_write(root, "dumpsys", "");
    setenv("PATH", root, 1);
    ck_assert_int_eq(hws_context_open(&(hws_context_options){.os = &device->os}, &device->context, NULL),
                     HWS_OK);
    return device;
}

void fake_write(const fake_device *device, const char *path, const char *format, ...)
{
    char *content;
    va_list arguments;
    va_start(arguments, format);
    ck_assert_int_ge(vasprintf(&content, format, arguments), 0);
    va_end(arguments);
    scratch_write(device->os.sysroot, path + (*path == '/'), content);
    free(content);
}

void fake_process(const fake_device *device, int pid, const char *comm, const char *command, int ticks)
{
    char path[128];
    snprintf(path, sizeof path, "proc/%d/stat", pid);
    fake_write(device, path, "%d (%s) S 1 0 0 0 -1 0 0 0 0 0 %d 0 0 0 20 0 1 0 %d 0 1000\n", pid, comm, ticks,
               pid);
    snprintf(path, sizeof path, "proc/%d/comm", pid);
    fake_write(device, path, "%s\n", comm);
    snprintf(path, sizeof path, "%s/proc/%d/cmdline", device->os.sysroot, pid);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (size_t at = 0; at <= strlen(command); at++)
        fputc(command[at] == '|' ? '\0' : command[at], file);
    fclose(file);
}

void fake_exit(const fake_device *device, int pid)
{
    char path[64];
    snprintf(path, sizeof path, "proc/%d/stat", pid);
    scratch_write(device->os.sysroot, path, "");
}

static void log_event(void *self, const hws_event *event)
{
    static const char *const kinds[] = {"marker", "span", "kernel", "note", "condition"};
    log_line(self, kinds[event->kind], event->name, event->detail);
}

static void drain(fake_device *device)
{
    hws_sampler_drain(device->sampler, &(hws_sink){.self = device, .event = log_event});
}

void fake_start(fake_device *device, hws_sampler_options options)
{
    hws_error error = {0};
    ck_assert_msg(hws_sampler_open(device->context, &options, &device->sampler, &error) == HWS_OK &&
                      hws_sampler_start(device->sampler, &error) == HWS_OK,
                  "%s", error.cause);
    drain(device);
}

void fake_step(fake_device *device, int64_t ms)
{
    device->monotonic_ns += ms * 1000000;
    ck_assert_int_eq(hws_sampler_sample(device->sampler, NULL), HWS_OK);
    drain(device);
}

void fake_stop(fake_device *device)
{
    hws_sampler_stop(device->sampler);
    drain(device);
    hws_sampler_close(device->sampler);
    device->sampler = NULL;
    ck_assert_int_eq(device->open_files, 0);
}

bool fake_has_series(const fake_device *device, const char *name)
{
    return hws_sampler_value(device->sampler, hws_counter_id(name), &(double){0}) != HWS_ERR_UNKNOWN_COUNTER;
}

double fake_value(const fake_device *device, const char *name)
{
    ck_assert_msg(fake_has_series(device, name), "there is no series %s", name);
    double value = NAN;
    hws_sampler_value(device->sampler, hws_counter_id(name), &value);
    return value;
}

int fake_logged(const fake_device *device, const char *text)
{
    int count = 0;
    for (const char *at = device->log; (at = strstr(at, text)) != NULL; at++)
        count++;
    return count;
}
