#include "cpu/access.h"

#include <errno.h>

#include "core/app_user.h"
#include "os/files.h"
#include "os/programs.h"
#include "perf/descriptors.h"

/* The highest kernel.perf_event_paranoid that allows each. */
enum { PARANOID_SYSTEM = 0, PARANOID_KERNEL = 1, PARANOID_OWN = 2, PARANOID_UNHARDENED = 1 };

static hws_status deny(const hws_os *os, int level, const char *what, hws_error *error)
{
    int64_t paranoid = level + 1;
    bool is_known = hws_read_integer(os, &paranoid, "/proc/sys/kernel/perf_event_paranoid") == 0;
    hws_set_error(error, HWS_ERR_DENIED, 0, "this user is not permitted to count %s", what);
    /* That property only lowers the level to 1. Where SELinux decides, the level is -1 whatever it says. */
    if (hws_is_android(os) && is_known && paranoid > level && level >= PARANOID_UNHARDENED)
        hws_set_remedy(error, "`adb shell setprop security.perf_harden 0` allows it");
    else if (hws_is_android(os))
        hws_set_remedy(error, "run hwscope after `adb root`%s",
                       level > PARANOID_SYSTEM ? ", or choose an app that is debuggable or profileable" : "");
    else if (paranoid > level && os->user_id(os) != 0)
        hws_set_remedy(error, "`sudo sysctl kernel.perf_event_paranoid=%d` allows it", level);
    else if (os->user_id(os) != 0)
        hws_set_remedy(error, "run hwscope with sudo; in a container, add `--cap-add PERFMON`");
    else
        hws_set_remedy(error, "in a container, add `--cap-add PERFMON` to its options");
    return HWS_ERR_DENIED;
}

hws_status hws_access_explain(const hws_os *os, int result, int pid, hws_error *error)
{
    switch (-result) {
    case EACCES:
    case EPERM:
        if (pid < 0)
            return deny(os, PARANOID_SYSTEM, "the whole system's CPU events", error);
        return deny(os, PARANOID_OWN, pid == 0 ? "CPU events" : "that process's CPU events", error);
    case ESRCH:
        return hws_fail(error, HWS_ERR_NO_TARGET, "there is no process %d", pid);
    case ENOSYS:
        return hws_fail(error, HWS_ERR_UNSUPPORTED, "this kernel has no perf events");
    case ENOENT:
    case ENODEV:
    case EINVAL:
    case EOPNOTSUPP:
        return hws_fail(error, HWS_ERR_UNSUPPORTED, "this CPU does not count that event");
    case EBUSY:
        return hws_fail(error, HWS_ERR_BUSY, "another program has the PMU to itself");
    case ENOMEM:
        return hws_fail_memory(error);
    case EMFILE:
    case ENFILE:
        hws_set_error(error, HWS_ERR_LIMIT, 0,
                      "there are too few file descriptors for so many counters and threads");
        hws_set_remedy(error, "choose fewer counters, or raise the limit that `ulimit -Hn` shows");
        return HWS_ERR_LIMIT;
    default:
        return hws_fail_system(error, HWS_ERR_SYSTEM, -result, "cannot open a CPU counter");
    }
}

static int try_open(const hws_access *access, const hws_perf_event *event, unsigned pmu, int pid, int cpu)
{
    const hws_os *os = access->cores.os;
    struct perf_event_attr attributes = hws_event_attributes(&access->cores, event, pmu, access->user_only);
    attributes.disabled = 1;
    int fd = hws_perf_open(os, attributes, pid, cpu, -1, 0);
    int result = fd < 0 ? fd : 0;
    hws_close_file(os, &fd);
    return result;
}

static bool is_denial(int result)
{
    return result == -EACCES || result == -EPERM;
}

static void try_system(hws_access *access)
{
    const hws_topology *topology = &access->cores.topology;
    unsigned cpu = 0;
    while (cpu + 1 < topology->cpu_count && !topology->online[cpu])
        cpu++;
    int result = try_open(access, &hws_dummy_event, 0, -1, (int)cpu);
    if (result == 0 && access->route == HWS_TARGET_DEFAULT)
        access->route = HWS_TARGET_SYSTEM;
    if (result != 0 && access->route != HWS_TARGET_DEFAULT)
        hws_access_explain(access->cores.os, result, -1, &access->refusal);
}

static void try_tasks(hws_access *access, int pid)
{
    const hws_os *os = access->cores.os;
    int result = try_open(access, &hws_dummy_event, 0, 0, -1);
    if (is_denial(result)) {
        access->user_only = true;
        result = try_open(access, &hws_dummy_event, 0, 0, -1);
    }
    /* With no target, the remedy is for the most that can be had: on Android, no setting opens the system. */
    if (result != 0)
        hws_access_explain(os, result, access->route == HWS_TARGET_DEFAULT && !hws_is_android(os) ? -1 : 0,
                           &access->refusal);
    else if (pid > 0 && is_denial(result = try_open(access, &hws_dummy_event, 0, pid, -1)))
        hws_access_explain(os, result, pid, &access->refusal);
    else if (access->route == HWS_TARGET_APP && os->user_id(os) != 0 && hws_is_android(os) &&
             !hws_is_app_user(os))
        deny(os, PARANOID_OWN, "an app's CPU events", &access->refusal); /* Each app is another user. */
}

void hws_access_find(const hws_context *context, const hws_target *target, hws_access *access)
{
    *access = (hws_access){.route = target->kind};
    if (hws_cores_read(context, &access->cores, &access->refusal) != HWS_OK)
        return;
    if (context->os == &context->native && context->os->sysroot != NULL) {
        hws_set_error(&access->refusal, HWS_ERR_UNSUPPORTED, 0, "a dump of another device has no counters");
        return;
    }
    if (access->route == HWS_TARGET_DEFAULT || hws_access_is_cpu_wide(access))
        try_system(access);
    if (!hws_access_is_cpu_wide(access))
        try_tasks(access, access->route == HWS_TARGET_PROCESS ? target->pid : 0);
}

static hws_status fail_without_pmu(hws_error *error)
{
    hws_set_error(error, HWS_ERR_UNSUPPORTED, 0, "this machine has no PMU, so it counts no hardware events");
    hws_set_remedy(error, "a virtual machine needs one from its host, as with `qemu -cpu host,pmu=on`; "
                          "the preset cpu.software needs none");
    return HWS_ERR_UNSUPPORTED;
}

static hws_status try_on_cores(const hws_access *access, hws_perf_event *event, hws_error *error)
{
    int result = -ENOENT;
    for (unsigned pmu = 0; pmu < access->cores.pmu_count; pmu++)
        if ((event->pmus >> pmu & 1) != 0 && (result = try_open(access, event, pmu, 0, -1)) != 0)
            event->pmus &= ~(1U << pmu);
    return event->pmus != 0 ? HWS_OK : hws_access_explain(access->cores.os, result, 0, error);
}

hws_status hws_access_try(hws_access *access, const char *name, hws_perf_event *event, hws_error *error)
{
    const hws_os *os = access->cores.os;
    hws_status status = hws_event_parse(&access->cores, name, event, error);
    if (status == HWS_ERR_UNKNOWN_COUNTER || status == HWS_ERR_INVALID)
        return status;
    if (event->by == HWS_BY_CORE && access->cores.lacks_pmu)
        return fail_without_pmu(error);
    if (status != HWS_OK)
        return status;
    if (access->refusal.status != HWS_OK) {
        if (error != NULL)
            *error = access->refusal;
        return access->refusal.status;
    }
    bool needs_kernel = event->kernel || event->by == HWS_BY_FREE_COUNTER || event->only_in_kernel;
    if (access->user_only && needs_kernel)
        return deny(os, PARANOID_KERNEL, "events in the kernel", error);
    if (event->by == HWS_BY_CORE)
        return try_on_cores(access, event, error);
    /* Closing a tracepoint takes tens of milliseconds, and its id has shown that it is there. */
    if (event->type == PERF_TYPE_TRACEPOINT)
        return HWS_OK;
    int pid = event->by == HWS_BY_UNCORE ? -1 : 0;
    int cpu = event->by == HWS_BY_UNCORE ? hws_uncore_first_cpu(event) : -1;
    int result = pid < 0 && access->user_only ? -EACCES : try_open(access, event, 0, pid, cpu);
    return result == 0 ? HWS_OK : hws_access_explain(os, result, pid, error);
}

bool hws_access_limits(const hws_access *access, hws_error *limits)
{
    bool own_only = access->route == HWS_TARGET_DEFAULT;
    if (!own_only && !access->user_only)
        return false;
    deny(access->cores.os, own_only ? PARANOID_SYSTEM : PARANOID_KERNEL, "", limits);
    hws_error remedied = *limits;
    hws_set_error(limits, HWS_ERR_DENIED, 0, "CPU events are counted%s%s: more is not permitted",
                  own_only ? " for this user's processes only" : "",
                  access->user_only ? (own_only ? ", in user mode" : " in user mode only") : "");
    hws_set_remedy(limits, "%s", remedied.remedy);
    return true;
}
