#include "gpu/gauges/origins.h"

#include "gpu/gauges/fdinfo.h"

static const struct {
    const char *name, *unit, *presets, *what;
    const char *description, *from_fdinfo, *from_cycles;
} gauges[HWS_GPU_GAUGES] = {
    [HWS_GPU_UTIL] = {"gpu.util", "%", "overview gpu.overview gpu.all", "load",
                      "The share of time that the GPU had work.",
                      "The load of the busiest engine, over the processes that this user may see.",
                      "Active cycles over the driver's cycle count, or else over the top clock."},
    [HWS_GPU_FREQ] = {"gpu.freq", "Hz", "overview gpu.overview gpu.all", "clock", "The GPU's clock.", NULL,
                      "The driver's count of clock cycles, which may stop while the GPU is off."},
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

hws_counter hws_gpu_gauge_counter(hws_gpu_gauge gauge, hws_gpu_origin origin)
{
    return (hws_counter){
        .name = gauges[gauge].name,
        .kind = HWS_GAUGE,
        .unit = gauges[gauge].unit,
        .group = "GPU",
        .description = origin == HWS_FROM_CYCLES   ? gauges[gauge].from_cycles
                       : origin == HWS_FROM_FDINFO ? gauges[gauge].from_fdinfo
                       : origin == HWS_FROM_POWERED_TIME
                           ? "The load in the last second for which the GPU was on."
                           : gauges[gauge].description,
        .presets = gauges[gauge].presets,
        .traits = (origin >= HWS_FROM_POWERED_TIME ? HWS_ESTIMATED : 0) |
                  (gauge == HWS_GPU_MEMORY ? HWS_PEAK_MATTERS : 0),
    };
}

void hws_gpu_choose_origins(const hws_os *os, const hws_gpu *gpu, const hws_gpu_files *files,
                            hws_gpu_counter_use use, hws_gpu_origin origins[HWS_GPU_GAUGES])
{
    bool in_fdinfo[HWS_GPU_GAUGES] = {false};
    hws_drm_usage_offers(os, gpu, in_fdinfo);
    for (unsigned gauge = 0; gauge < HWS_GPU_GAUGES; gauge++)
        origins[gauge] = files->fd[gauge] >= 0 ? HWS_FROM_FILE
                         : in_fdinfo[gauge]    ? HWS_FROM_FDINFO
                                               : HWS_FROM_NOWHERE;
    hws_gpu_origin *load = &origins[HWS_GPU_UTIL];
    if (files->load_is_estimated)
        *load = HWS_FROM_POWERED_TIME;
    if (use == HWS_COUNT_NEVER || !hws_gpu_has_counters(gpu) || gpu->busy_counter == NULL)
        return;
    /* A load file tells of the governor's last window; the counters tell of the sample's own. */
    if (origins[HWS_GPU_FREQ] == HWS_FROM_FILE) {
        if (use == HWS_COUNT_FREELY || *load == HWS_FROM_NOWHERE)
            *load = HWS_FROM_COUNTS;
    } else if (!gpu->counting_disturbs) {
        origins[HWS_GPU_FREQ] = HWS_FROM_CYCLES;
        if (*load == HWS_FROM_NOWHERE)
            *load = HWS_FROM_CYCLES;
    }
}

void hws_gpu_explain_no_origin(const hws_gpu *gpu, hws_gpu_gauge gauge, hws_error *why)
{
    if (gauge == HWS_GPU_UTIL && gpu->profiling_level != 0) {
        hws_set_error(why, HWS_ERR_DENIED, 0, "%s reports no load while its profiling is off", gpu->driver);
        hws_set_remedy(why, "on a recent kernel, run `echo %u | sudo tee %s/profiling`%s",
                       gpu->profiling_level, gpu->sysfs,
                       hws_gpu_has_counters(gpu) ? "; or record gpu.overview, which keeps the GPU awake"
                                                 : "");
    } else if (gpu->driver[0] == '\0' || (gauge == HWS_GPU_UTIL && !hws_gpu_has_counters(gpu))) {
        *why = gpu->no_counters;
    } else {
        hws_set_error(why, HWS_ERR_UNSUPPORTED, 0, "the %s driver tells this user nothing of the GPU's %s",
                      gpu->driver, gauges[gauge].what);
    }
}
