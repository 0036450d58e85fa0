#include "explain/hardware.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/topology.h"
#include "query/meter.h"

enum { MOST_CLUSTERS = 16, NO_CLUSTER = UINT8_MAX };

struct hardware {
    meter *gpu;
    int32_t load;
    int64_t load_period_ns;
    meter *clocks;
    int32_t clock_of[MOST_CLUSTERS];
    double top_hz_of[MOST_CLUSTERS];
    uint8_t cluster_of[HWS_MAX_CPUS];
};

static int32_t measured(const hws_series_set *set, const char *name)
{
    int32_t index = hws_series_set_find(set, name);
    return index != HWS_NONE && (hws_series_set_get(set, index)->traits & HWS_ESTIMATED) == 0 ? index
                                                                                              : HWS_NONE;
}

static void find_clusters(hardware *self, reader *source)
{
    problem unused = {0};
    cJSON *session = reader_describe(source, &unused);
    int32_t found[MOST_CLUSTERS];
    series_list clocks = {found, 0};
    memset(self->cluster_of, NO_CLUSTER, sizeof self->cluster_of);
    const cJSON *cluster = json_get(json_get(json_get(session, "device"), "cpu"), "clusters");
    cluster = cluster != NULL ? cluster->child : NULL;
    for (unsigned at = 0; cluster != NULL && at < MOST_CLUSTERS; at++, cluster = cluster->next) {
        char name[HWS_NAME_SIZE];
        snprintf(name, sizeof name, "sys.cpu_freq@cluster%u", at);
        self->top_hz_of[at] = json_number(cluster, "max_khz") * 1000;
        if ((self->clock_of[at] = measured(reader_series(source), name)) != HWS_NONE)
            found[clocks.count++] = self->clock_of[at];
        const cJSON *cpu;
        cJSON_ArrayForEach (cpu, json_get(cluster, "cpus")) {
            int64_t number = json_integer(cpu, NULL, -1);
            if (number >= 0 && number < HWS_MAX_CPUS && self->clock_of[at] != HWS_NONE)
                self->cluster_of[number] = (uint8_t)at;
        }
    }
    cJSON_Delete(session);
    self->clocks = clocks.count > 0 ? meter_open(source, clocks) : NULL;
}

hardware *hardware_open(reader *source)
{
    hardware *self = calloc(1, sizeof *self);
    if (self == NULL)
        return NULL;
    const hws_series_set *set = reader_series(source);
    if ((self->load = measured(set, "gpu.util")) != HWS_NONE) {
        self->gpu = meter_open(source, (series_list){&self->load, 1});
        self->load_period_ns = reader_stream(source, hws_series_set_get(set, self->load)->stream)->period_ns;
    }
    find_clusters(self, source);
    return self;
}

void hardware_close(hardware *self)
{
    if (self == NULL)
        return;
    meter_close(self->gpu);
    meter_close(self->clocks);
    free(self);
}

gpu_load hardware_gpu_load(hardware *self, const windows *within)
{
    if (self->gpu == NULL || within->count == 0)
        return (gpu_load){NAN};
    time_range span = {within->items[0].from_ns, within->items[within->count - 1].to_ns};
    meter_reset(self->gpu);
    meter_add(self->gpu, span);
    double share = meter_read(self->gpu, self->load).value / 100;
    if (isnan(share) || meter_sum(self->gpu, self->load).measured_ns < range_length(span) / 2)
        return (gpu_load){NAN};
    return (gpu_load){share, (int64_t)((1 - share) * (double)(range_length(span) + self->load_period_ns))};
}

cpu_speed hardware_cpu_speed(hardware *self, const activity *of, int32_t tid)
{
    cpu_speed sum = {0, 0};
    double total_ns = 0;
    for (const stint *one = of->stints; self->clocks != NULL && one < of->stints + of->stint_count; one++) {
        if (one->tid != tid || one->state != THREAD_RUNNING)
            continue;
        unsigned cluster = one->cpu >= 0 && one->cpu < HWS_MAX_CPUS ? self->cluster_of[one->cpu] : NO_CLUSTER;
        if (cluster == NO_CLUSTER)
            return (cpu_speed){NAN, NAN};
        meter_reset(self->clocks);
        meter_add(self->clocks, one->range);
        double ns = (double)range_length(one->range);
        sum.hz += meter_read(self->clocks, self->clock_of[cluster]).value * ns;
        sum.top_hz += self->top_hz_of[cluster] * ns;
        total_ns += ns;
    }
    return total_ns > 0 ? (cpu_speed){sum.hz / total_ns, sum.top_hz / total_ns} : (cpu_speed){NAN, NAN};
}
