/* A made-up device that is sampled by hand: files under a scratch sysroot, clocks that move only when told,
 * and Android tools that a function answers for. */
#ifndef TESTS_SUPPORT_FAKE_DEVICE_H
#define TESTS_SUPPORT_FAKE_DEVICE_H

#include "hwscope/hwscope.h"

typedef struct fake_device {
    hws_os os;
    hws_os native;
    hws_context *context;
    hws_sampler *sampler;
    int64_t monotonic_ns;
    int64_t asleep_ns; /* How far CLOCK_BOOTTIME is ahead. */
    /* What a tool prints, given its words joined by spaces. NULL if there is no such tool. */
    const char *(*answer)(const char *command);
    char log[16384]; /* A line for each tool run and each event, such as "marker: throttling began". */
    int open_files;
    unsigned opens;
} fake_device;

/* It lives until the test ends. With `answer`, dumpsys is on PATH. */
fake_device *fake_device_new(const char *(*answer)(const char *command));
void fake_write(const fake_device *device, const char *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Writes /proc/PID's stat, comm and cmdline. `command` has "|" between its arguments. */
void fake_process(const fake_device *device, int pid, const char *comm, const char *command, int ticks);
void fake_exit(const fake_device *device, int pid);

void fake_start(fake_device *device, hws_sampler_options options);
/* Moves the clocks on, and takes a sample. */
void fake_step(fake_device *device, int64_t ms);
/* Fails the test if a file is left open. */
void fake_stop(fake_device *device);

/* A series in the last sample: NaN if it was not measured. Fails the test if there is no such series. */
double fake_value(const fake_device *device, const char *name);
bool fake_has_series(const fake_device *device, const char *name);
/* How often the text is in the log. */
int fake_logged(const fake_device *device, const char *text);

#define assert_value(device, name, expected)                                                                 \
    ck_assert_double_eq_tol(fake_value(device, name), expected,                                              \
                            1e-5 * (1e-3 + __builtin_fabs((double)(expected))))
#define assert_null(device, name) ck_assert_double_nan(fake_value(device, name))

#endif
