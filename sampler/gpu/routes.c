#include "gpu/routes.h"

#include <string.h>

#include "gpu/fdinfo.h"

static const struct {
    const char *name, *unit, *presets, *what;
    const char *description, *from_fdinfo, *estimated;
} gauges[HWS_GPU_GAUGES] = {
    [HWS_GPU_UTIL] = {"gpu.util", "%", "overview gpu.overview gpu.all", "load",
                      "The share of time that the GPU had work.",
                      "Estimated load: the busiest engine, over the processes that this user may see.",
                      "Estimated load: active cycles over the driver's cycle count, or else the top clock."},
    [HWS_GPU_FREQ] = {"gpu.freq", "Hz", "overview gpu.overview gpu.all", "clock", "The GPU's clock.", NULL,
                      "Estimated clock: the driver's cycle count, which may stop while the GPU is off."},
    [HWS_GPU_FREQ_CAP] = {"gpu.freq_cap", "Hz", "gpu.overview gpu.all", "clock limit",
                          "The highest GPU clock allowed now. It falls when the GPU is throttled."},
    [HWS_GPU_MEMORY] = {"gpu.mem_allocated", "bytes", "gpu.memory gpu.all", "memory use",
                        "Memory that the GPU's driver holds for all processes.",
                        "GPU memory of the processes that this user may see. Shared buffers count for each."},
};

const char *hws_gpu_gauge_name(hws_gpu_gauge gauge)
{
    return gauges[gauge].name;
}

void hws_gpu_choose_routes(const hws_os *os, const hws_gpu *gpu, const hws_gpu_files *files,
                           hws_gpu_route routes[HWS_GPU_GAUGES])
{
    bool in_fdinfo[HWS_GPU_GAUGES] = {false};
    hws_drm_usage_offers(os, gpu, in_fdinfo);
    for (unsigned gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        routes[gauge] = files->fd[gauge] >= 0 ? HWS_ROUTE_FILE
                        : in_fdinfo[gauge]    ? HWS_ROUTE_FDINFO
                                              : HWS_ROUTE_NONE;
    if (!hws_gpu_has_counters(gpu))
        return;
    /* A load file tells of the governor's last window; the counters tell of the sample's own. */
    if (routes[HWS_GPU_FREQ] == HWS_ROUTE_FILE) {
        routes[HWS_GPU_UTIL] = HWS_ROUTE_COUNTERS;
    } else if (gpu->version.api != HWS_API_PANFROST) {
        routes[HWS_GPU_FREQ] = HWS_ROUTE_ESTIMATE;
        if (routes[HWS_GPU_UTIL] == HWS_ROUTE_NONE)
            routes[HWS_GPU_UTIL] = HWS_ROUTE_ESTIMATE;
    }
}

void hws_gpu_explain_no_route(const hws_gpu *gpu, hws_gpu_gauge gauge, hws_error *why)
{
    bool is_panthor = strcmp(gpu->driver, "panthor") == 0;
    if (gauge == HWS_GPU_UTIL && is_panthor) {
        hws_set_error(why, HWS_ERR_DENIED, 0, "panthor reports no load while its profiling is off");
        hws_set_remedy(why, "on Linux 6.13 or later, run `echo 3 | sudo tee %s/profiling`", gpu->sysfs);
    } else if (gpu->driver[0] == '\0' || (gauge == HWS_GPU_UTIL && !hws_gpu_has_counters(gpu))) {
        *why = gpu->no_counters;
    } else {
        hws_set_error(why, HWS_ERR_UNSUPPORTED, 0, "the %s driver tells this user nothing of the GPU's %s",
                      gpu->driver, gauges[gauge].what);
    }
}

bool hws_gpu_gauge_is_wanted(const hws_query *query, hws_gpu_gauge gauge)
{
    return hws_query_wants(query, gauges[gauge].name, gauges[gauge].presets);
}

void hws_gpu_offer_gauge(const hws_query *query, const hws_gpu *gpu, hws_gpu_gauge gauge, hws_gpu_route route)
{
    hws_error why = {0};
    if (route == HWS_ROUTE_NONE)
        hws_gpu_explain_no_route(gpu, gauge, &why);
    hws_offer(query, &(hws_counter){.name = gauges[gauge].name,
                                    .kind = HWS_GAUGE,
                                    .unit = gauges[gauge].unit,
                                    .group = "GPU",
                                    .description = route == HWS_ROUTE_ESTIMATE ? gauges[gauge].estimated
                                                   : route == HWS_ROUTE_FDINFO ? gauges[gauge].from_fdinfo
                                                                               : gauges[gauge].description,
                                    .presets = gauges[gauge].presets,
                                    .status = why.status,
                                    .reason = why.cause,
                                    .remedy = why.remedy});
}
