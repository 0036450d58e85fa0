#include "android/cpu/method.h"

#include <errno.h>
#include <stdlib.h>

#include "core/catalog/preferred.h"
#include "core/lines.h"

const hws_cpu_method_text hws_cpu_method_texts[] = {
    [HWS_BY_ROOT] = {"root", "CPU counters are read as root"},
    [HWS_BY_DIRECT] = {"direct", "CPU counters are read directly, for this target only",
                       "`adb root` would add the whole system"},
    [HWS_BY_RUN_AS] = {"run-as", "CPU counters are read through run-as, for this debuggable app only",
                       "`adb root` would add the whole system"},
    [HWS_BY_SIMPLEPERF] =
        {"simpleperf",
         "CPU counters are read through simpleperf: up to six hardware events, in user mode, "
         "every 100 ms",
         "a debuggable build would add every event, each thread and any interval"},
    [HWS_BY_PROC] =
        {"proc", "CPU counters cannot be read for this target, only each thread's CPU time from /proc",
         "choose as the app a build that is debuggable or has <profileable android:shell=\"true\"/> in "
         "its manifest, or use `adb root`"},
};

static void keep_status(void *status, const hws_counter *counter)
{
    *(hws_status *)status = counter->status;
}

static hws_status can_count(const hws_context *context, const hws_target *target, const hws_source *asker)
{
    hws_status status = HWS_ERR_UNKNOWN_COUNTER;
    hws_ask_preferred_sources(&(hws_query){.context = context,
                                           .target = target,
                                           .name = "cpu.page-faults",
                                           .visit = keep_status,
                                           .arg = &status},
                              asker);
    return status;
}

static bool is_profileable(const hws_os *os, const char *package, bool thorough)
{
    char *type;
    if (hws_run_tool(os, HWS_ARGV("simpleperf_app_runner", package, "--show-app-type"), &type) == 0) {
        bool allows = hws_after(type, "profileable") != NULL || hws_after(type, "debuggable") != NULL;
        free(type);
        return allows;
    }
    if (!thorough)
        return true;
    /* It refuses at once, but waits for an app that it accepts and that is not running. */
    int result = hws_run_tool(
        os, HWS_ARGV("simpleperf", "stat", "--app", package, "-e", "page-faults:u", "--duration", "0.01"),
        NULL);
    return result == 0 || result == -ETIMEDOUT;
}

hws_cpu_method hws_find_app_method(const hws_context *context, const hws_target *target, bool thorough)
{
    const hws_os *os = context->os;
    char package[HWS_PACKAGE_SIZE];
    if (!hws_target_package(os, target, package))
        return HWS_BY_PROC;
    if (context->program != NULL && hws_run_tool(os, HWS_ARGV("run-as", package, "true"), NULL) == 0)
        return HWS_BY_RUN_AS;
    return hws_is_on_path(os, "simpleperf") && is_profileable(os, package, thorough) ? HWS_BY_SIMPLEPERF
                                                                                     : HWS_BY_PROC;
}

hws_cpu_method hws_find_cpu_method(const hws_context *context, const hws_target *target,
                                   const hws_source *asker, bool thorough)
{
    const hws_os *os = context->os;
    hws_status direct = can_count(context, target, asker);
    if (direct == HWS_OK)
        return os->user_id(os) == 0 ? HWS_BY_ROOT : HWS_BY_DIRECT;
    return can_count(context, &(hws_target){HWS_TARGET_PROCESS}, asker) == HWS_OK
               ? hws_find_app_method(context, target, thorough)
               : HWS_BY_PROC;
}
