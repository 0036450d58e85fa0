#include "system/machine.h"

#include <stdio.h>

#include "os/files.h"

/* For kernels before 6.1, which have no file that names it. */
#if defined(__aarch64__)
#define BUILT_FOR "aarch64"
#elif defined(__arm__)
#define BUILT_FOR "arm"
#elif defined(__x86_64__)
#define BUILT_FOR "x86_64"
#else
#define BUILT_FOR ""
#endif

static void describe_cpus(const hws_topology *topology, hws_facts *facts)
{
    hws_fact_list(facts, "cpu/clusters");
    for (unsigned at = 0; at < topology->cluster_count; at++) {
        const hws_cluster *cluster = &topology->clusters[at];
        unsigned listed = 0;
        for (unsigned cpu = 0; cpu < topology->cpu_count; cpu++)
            if (topology->cluster_of[cpu] == (int)at)
                hws_fact_integer(facts, cpu, "cpu/clusters/%u/cpus/%u", at, listed++);
        hws_fact_text(facts, cluster->core, "cpu/clusters/%u/core", at);
        if (cluster->max_khz != 0)
            hws_fact_integer(facts, cluster->max_khz, "cpu/clusters/%u/max_khz", at);
        else
            hws_fact_text(facts, NULL, "cpu/clusters/%u/max_khz", at);
        if (cluster->midr != 0)
            hws_fact_integer(facts, cluster->midr, "cpu/clusters/%u/midr", at);
    }
    hws_fact_list(facts, "cpu/online");
    unsigned listed = 0;
    for (unsigned cpu = 0; cpu < topology->cpu_count; cpu++)
        if (topology->online[cpu])
            hws_fact_integer(facts, cpu, "cpu/online/%u", listed++);
}

void hws_describe_machine(const hws_context *context, hws_facts *facts)
{
    const hws_os *os = context->os;
    char text[128];
    if (hws_read_text(os, text, sizeof text, "/sys/firmware/devicetree/base/model") <= 0)
        hws_read_text(os, text, sizeof text, "/sys/class/dmi/id/product_name");
    hws_fact_text(facts, text, "model");
    hws_read_text(os, text, sizeof text, "/proc/sys/kernel/hostname");
    hws_fact_text(facts, text, "hostname");
    /* Android lets the shell read /proc/version, but not the files that hold its parts. */
    hws_read_text(os, text, sizeof text, "/proc/version");
    char release[sizeof text] = "";
    sscanf(text, "Linux version %127s", release);
    hws_fact_text(facts, release, "kernel");
    bool named = hws_read_text(os, text, sizeof text, "/proc/sys/kernel/arch") > 0;
    hws_fact_text(facts, named || os->sysroot != NULL ? text : BUILT_FOR, "architecture");

    hws_topology topology;
    hws_topology_read(context, &topology, NULL);
    describe_cpus(&topology, facts);
}
