#include "support/fake_perf.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "support/scratch.h"

enum { FIRST_FD = 100000, MOST_EVENTS = 4096, NONE = -1, ELSEWHERE = -2 };

typedef struct {
    bool is_open, is_enabled, is_frozen;
    struct perf_event_attr attributes;
    int pid, cpu;
    int cluster; /* NONE unless it takes a core's counter. */
    int leader, next;
    double value, enabled, running;
} fake_event;

fake_machine fake;
static fake_cluster clusters[8];
static int cluster_of[HWS_MAX_CPUS];
static bool is_offline[HWS_MAX_CPUS];
static int cluster_count, cpu_count, event_count;
static fake_event events[MOST_EVENTS];
static int64_t now_ns;
static unsigned turn;

static bool has_event(const fake_cluster *cluster, uint64_t code)
{
    return code != cluster->lacks && (cluster->slots > 0 || code < 0x3a || code > 0x3f);
}

static int group_size(int leader)
{
    int size = 0;
    for (int at = leader; at != NONE; at = events[at].next)
        size += events[at].cluster != NONE;
    return size;
}

static int check_access(const struct perf_event_attr *attributes, int pid, int cpu)
{
    int allowed_at = pid == -1 ? 0 : attributes->exclude_kernel ? 2 : 1;
    if (fake.user != 0 && (fake.paranoid > allowed_at || pid == 1))
        return -EACCES;
    if (pid == -1 && is_offline[cpu])
        return -ENODEV;
    return --fake.opens_to_failure == 0 ? -EMFILE : 0;
}

/* As on Arm before Linux 6.6: a generic event goes to its CPU's PMU, or else to the first. */
static int cluster_for(const struct perf_event_attr *attributes, int cpu)
{
    uint32_t type = attributes->type;
    if (type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT || type >= FAKE_UNCORE_TYPE)
        return NONE;
    return type >= FAKE_FIRST_TYPE ? (int)type - FAKE_FIRST_TYPE : cpu >= 0 ? cluster_of[cpu] : 0;
}

static int open_event(const hws_os *os, struct perf_event_attr *attributes, int pid, int cpu, int group_fd,
                      unsigned long flags)
{
    int refusal = check_access(attributes, pid, cpu);
    int cluster = cluster_for(attributes, cpu);
    if (refusal != 0 || (cluster != NONE && cpu >= 0 && cluster != cluster_of[cpu]))
        return refusal != 0 ? refusal : -ENOENT;
    if (cluster != NONE && fake.needs_exclude_guest && !attributes->exclude_guest)
        return -EOPNOTSUPP;
    if (fake.predates_inherit_thread && attributes->inherit_thread)
        return -EINVAL;
    int index = 0;
    while (events[index].is_open)
        index++;
    int leader = group_fd >= 0 ? group_fd - FIRST_FD : index;
    if (group_fd >= 0 && cluster != NONE) {
        int checked = group_size(leader) + events[leader].is_enabled;
        if (events[leader].cluster != cluster || checked > (int)clusters[cluster].counters)
            return -EINVAL;
    }
    events[index] =
        (fake_event){true, !attributes->disabled, false, *attributes, pid, cpu, cluster, leader, NONE};
    int last = leader;
    while (events[last].next != NONE)
        last = events[last].next;
    events[last].next = last != index ? index : NONE;
    event_count = index >= event_count ? index + 1 : event_count;
    fake.open_count++;
    if (fake.runs_while_opening)
        fake_pass(1000, 0);
    return FIRST_FD + index;
}

static bool fits(int leader)
{
    int cluster = events[leader].cluster;
    return cluster == NONE ||
           group_size(leader) <= (int)(clusters[cluster].counters - clusters[cluster].held);
}

static long read_event(const hws_os *os, int fd, void *buffer, size_t size)
{
    if (fd < FIRST_FD)
        return os->inner->read(os->inner, fd, buffer, size);
    int index = fd - FIRST_FD;
    fake.read_count++;
    if (events[index].attributes.pinned && !fits(index))
        return 0;
    uint64_t *words = buffer;
    words[0] = 0;
    words[1] = (uint64_t)events[index].enabled;
    words[2] = (uint64_t)events[index].running;
    for (int at = index; at != NONE; at = events[at].is_frozen ? NONE : events[at].next)
        words[3 + words[0]++] = (uint64_t)events[at].value;
    return (long)((3 + words[0]) * sizeof *words);
}

static long control_event(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE)
        events[fd - FIRST_FD].is_enabled = request == PERF_EVENT_IOC_ENABLE;
    fake.last_counted = events[fd - FIRST_FD].attributes;
    return 0;
}

static int close_event(const hws_os *os, int fd)
{
    if (fd < FIRST_FD)
        return os->inner->close(os->inner, fd);
    events[fd - FIRST_FD].is_open = false;
    fake.open_count--;
    return 0;
}

static int64_t tell_time(const hws_os *os, int clock)
{
    return now_ns;
}

static int tell_user(const hws_os *os)
{
    return fake.user;
}

static long raise_limit(const hws_os *os)
{
    fake.is_limit_raised = true;
    return MOST_EVENTS;
}

/* These two files follow what a test sets. */
static int open_file(const hws_os *os, const char *path, int flags)
{
    char text[5 * HWS_MAX_CPUS] = "";
    if (strcmp(path, "/proc/sys/kernel/perf_event_paranoid") == 0)
        snprintf(text, sizeof text, "%d", fake.paranoid);
    if (strcmp(path, "/sys/devices/system/cpu/online") == 0)
        for (int cpu = 0; cpu < cpu_count; cpu++)
            if (!is_offline[cpu])
                snprintf(text + strlen(text), 6, "%d,", cpu);
    if (text[0] != '\0')
        scratch_write(fake.root, path + 1, text);
    return os->inner->open(os->inner, path, flags);
}

static double one_per_ns(uint64_t config)
{
    return 1;
}

void fake_pmu_file(const char *path, const char *text)
{
    char full[256];
    snprintf(full, sizeof full, "sys/bus/event_source/devices/%s", path);
    scratch_write(fake.root, full, text);
}

static void write_core_file(int cluster, const char *name, const char *format, unsigned first,
                            unsigned second)
{
    char path[128];
    char text[64];
    snprintf(path, sizeof path, "armv8_pmuv3_%d/%s", cluster, name);
    snprintf(text, sizeof text, format, first, second);
    fake_pmu_file(path, text);
}

static void write_cpu_file(int cpu, const char *name, unsigned value)
{
    char path[128];
    char text[32];
    snprintf(path, sizeof path, "sys/devices/system/cpu/cpu%d/%s", cpu, name);
    snprintf(text, sizeof text, "0x%x", value);
    scratch_write(fake.root, path, text);
}

static void add_cluster(const fake_cluster *cluster)
{
    int index = cluster_count++;
    clusters[index] = *cluster;
    write_core_file(index, "type", "%u", FAKE_FIRST_TYPE + (unsigned)index, 0);
    write_core_file(index, "cpus", "%u-%u", (unsigned)cpu_count, (unsigned)cpu_count + cluster->cpus - 1);
    write_core_file(index, "caps/slots", "0x%08x", cluster->slots, 0);
    write_core_file(index, "format/event", "config:0-15", 0, 0);
    write_core_file(index, "format/long", "config1:0", 0, 0);
    for (unsigned code = 1; code < 0x40; code++) {
        char name[32];
        snprintf(name, sizeof name, "events/common_%02x", code);
        if (has_event(cluster, code))
            write_core_file(index, name, "event=0x%04x", code, 0);
    }
    for (unsigned at = 0; at < cluster->cpus; at++, cpu_count++) {
        cluster_of[cpu_count] = index;
        fake.speed[cpu_count] = fake.share[cpu_count] = 1;
        write_cpu_file(cpu_count, "regs/identification/midr_el1", cluster->midr);
        write_cpu_file(cpu_count, "cpu_capacity", 300 * ((unsigned)index + 1));
    }
}

void fake_perf_reset(const fake_cluster *list)
{
    fake = (fake_machine){
        .native = hws_os_native(), .root = scratch_folder(), .paranoid = 2, .rate = one_per_ns};
    fake.native.sysroot = fake.root;
    fake.os = hws_os_layer(&fake.native);
    fake.os.perf_event_open = open_event;
    fake.os.open = open_file;
    fake.os.read = read_event;
    fake.os.ioctl = control_event;
    fake.os.close = close_event;
    fake.os.now = tell_time;
    fake.os.user_id = tell_user;
    fake.os.raise_descriptor_limit = raise_limit;
    cluster_count = cpu_count = 0;
    now_ns = 1000000000;
    for (; list->cpus > 0; list++)
        add_cluster(list);
    char all[16];
    snprintf(all, sizeof all, "0-%d", cpu_count - 1);
    scratch_write(fake.root, "sys/devices/system/cpu/present", all);
    fake_pmu_file("software/type", "1");
}

void fake_set_online(int cpu, bool online)
{
    is_offline[cpu] = !online;
    for (fake_event *event = events; !online && event < events + event_count; event++)
        event->is_frozen |= event->pid == -1 && event->cpu == cpu;
}

/* Where a group could count now. ELSEWHERE if its task runs where it cannot, and NONE if it is not enabled.
 */
static int cpu_of_group(int index, int task_cpu)
{
    const fake_event *event = &events[index];
    int cpu = event->pid == -1 ? event->cpu : task_cpu;
    bool is_active = event->is_open && event->leader == index && event->is_enabled && !event->is_frozen;
    if (!is_active || cpu < 0)
        return NONE;
    bool is_elsewhere = (event->cpu >= 0 && event->cpu != cpu) ||
                        (event->cluster != NONE && event->cluster != cluster_of[cpu]);
    return is_elsewhere ? ELSEWHERE : cpu;
}

void fake_pass(int64_t ns, int task_cpu)
{
    unsigned rivals[HWS_MAX_CPUS] = {0};
    unsigned seen[HWS_MAX_CPUS] = {0};
    for (int index = 0, cpu; index < event_count; index++)
        if ((cpu = cpu_of_group(index, task_cpu)) >= 0 && events[index].cluster != NONE)
            rivals[cpu]++;
    for (int index = 0; index < event_count; index++) {
        int cpu = cpu_of_group(index, task_cpu);
        events[index].enabled += cpu != NONE ? (double)ns : 0;
        if (cpu < 0 || !fits(index))
            continue;
        double ran = (double)ns;
        if (events[index].cluster != NONE && fake.takes_turns)
            ran *= (seen[cpu]++ + turn + (unsigned)cpu) % rivals[cpu] == 0;
        else if (events[index].cluster != NONE)
            ran *= fake.share[cpu] / rivals[cpu];
        events[index].running += ran;
        for (int at = index; at != NONE; at = events[at].next)
            events[at].value += ran * fake.speed[cpu] * fake.rate(events[at].attributes.config);
    }
    now_ns += ns;
    turn++;
}

int fake_group_of(uint64_t config)
{
    for (const fake_event *event = events; event < events + event_count; event++)
        if (event->is_open && event->attributes.config == config)
            return FIRST_FD + event->leader;
    return -1;
}
