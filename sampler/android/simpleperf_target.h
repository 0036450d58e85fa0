/* Tells simpleperf which of an app's processes the target is. */
#ifndef HWS_ANDROID_SIMPLEPERF_TARGET_H
#define HWS_ANDROID_SIMPLEPERF_TARGET_H

#include "android/tools.h"
#include "proc/target/set.h"

typedef struct hws_simpleperf_target {
    const hws_os *os;
    hws_target_view view;
    char package[HWS_PACKAGE_SIZE];
    bool is_whole_package;
    bool no_inherit;
    bool is_running; /* These two are as of the last look. */
    uint32_t arrivals;
} hws_simpleperf_target;

/* Leave `view` whether or not this succeeds. */
hws_status hws_simpleperf_target_open(hws_simpleperf_target *target, const hws_request *request,
                                      hws_output *output, hws_error *error);

/* Whether the app has started, ended or gained a process since the last look. simpleperf follows only those
 * that it found at its start and their children, and Android starts each of an app's processes itself. */
bool hws_simpleperf_target_has_changed(hws_simpleperf_target *target);

/* Runs `simpleperf COMMAND --app PACKAGE OPTIONS...` for the target, on a terminal: on Android 10 and 11 it
 * may not write to the shell's pipes, and into any pipe it would not flush. */
int hws_simpleperf_start(hws_tool *tool, const hws_simpleperf_target *target, const char *command,
                         const char *const *options);

#endif
