#include "gpu/mali/mainline.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "gpu/mali/mainline_abi.h"

hws_status hws_panfrost_fail(const hws_gpu *gpu, long result, hws_error *error)
{
    if (result != -ENOSYS)
        return hws_gpu_fail(gpu, result, "enable panfrost's counters on", error);
    hws_set_error(error, HWS_ERR_DENIED, 0,
                  "panfrost gives counters only with its unstable ioctls turned on");
    hws_set_remedy(error, "run `echo 1 | sudo tee /sys/module/panfrost/parameters/unstable_ioctls`, or boot "
                          "with panfrost.unstable_ioctls=1");
    return HWS_ERR_DENIED;
}

static uint64_t parameter(const hws_os *os, int fd, uint32_t request, uint32_t which)
{
    drm_parameter asked = {.parameter = which};
    return os->ioctl(os, fd, request, (uintptr_t)&asked) >= 0 ? asked.value : 0;
}

/* Of two core groups, as a T628 MP6 has, panfrost powers only the first: the cores below the second's L2. */
static uint64_t powered_cores(uint64_t shader_present, uint64_t l2_present)
{
    uint64_t later_groups = l2_present & (l2_present - 1);
    return shader_present & (later_groups - 1) & ~later_groups;
}

static void probe_panfrost(const hws_os *os, int fd, hws_mali *mali)
{
    hws_gpu *gpu = &mali->gpu;
    /* It has one reader, and cannot sleep while that is open. */
    gpu->counting_disturbs = true;
    gpu->profiling_level = 1;
    if (fd < 0) {
        snprintf(gpu->name, sizeof gpu->name, "Mali");
        hws_gpu_fail(gpu, fd, "open", &gpu->no_counters);
        return;
    }
    uint64_t of[PANFROST_THREAD_FEATURES + 1];
    for (uint32_t which = 0; which < HWS_LENGTH(of); which++)
        of[which] = parameter(os, fd, PANFROST_GET_PARAMETER, which);
    mali->version.api = HWS_API_PANFROST;
    mali->config = (hws_mali_config){
        .gpu_id = of[PANFROST_PRODUCT] << 16 | of[PANFROST_REVISION],
        .core_mask = powered_cores(of[PANFROST_SHADER_PRESENT], of[PANFROST_L2_PRESENT]),
        .core_groups = (uint32_t)__builtin_popcountll(of[PANFROST_L2_PRESENT]),
        .core_features = (uint32_t)of[PANFROST_CORE_FEATURES],
        .thread_features = (uint32_t)of[PANFROST_THREAD_FEATURES],
    };
    hws_mali_identify(mali, (uint32_t)of[PANFROST_L2_FEATURES], (uint32_t)of[PANFROST_MEM_FEATURES]);
    /* This descriptor has enabled nothing, so the driver writes nothing: only its errno matters. */
    if (hws_gpu_has_counters(gpu) &&
        os->ioctl(os, fd, PANFROST_DUMP, (uintptr_t)(uint64_t[]){0, 0}) == -ENOSYS)
        hws_panfrost_fail(gpu, -ENOSYS, &gpu->no_counters);
}

static void probe_panthor(const hws_os *os, int fd, hws_mali *mali)
{
    hws_gpu *gpu = &mali->gpu;
    gpu->profiling_level = 3;
    panthor_gpu_info info = {0};
    panthor_query query = {.size = sizeof info, .address = (uintptr_t)&info};
    snprintf(gpu->name, sizeof gpu->name, "Mali");
    if (fd >= 0 && os->ioctl(os, fd, PANTHOR_QUERY, (uintptr_t)&query) >= 0) {
        mali->config = (hws_mali_config){.gpu_id = info.gpu_id,
                                         .core_mask = info.shader_present,
                                         .core_features = info.core_features,
                                         .thread_features = info.thread_features};
        hws_mali_identify(mali, info.l2_features, info.mem_features);
    }
    hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "the GPU's driver is panthor, which has no interface for hardware counters");
    hws_set_remedy(&gpu->no_counters, "boot the board vendor's kernel, which has Arm's kbase driver");
}

static void probe_lima(const hws_os *os, int fd, hws_gpu *gpu)
{
    uint64_t product = fd >= 0 ? parameter(os, fd, LIMA_GET_PARAMETER, LIMA_PRODUCT) : 0;
    uint64_t cores = fd >= 0 ? parameter(os, fd, LIMA_GET_PARAMETER, LIMA_PIXEL_PROCESSORS) : 0;
    snprintf(gpu->name, sizeof gpu->name, "Mali-%s", product == 1 ? "400" : product == 2 ? "450" : "400/450");
    gpu->cores = cores < 64 ? (uint32_t)cores : 0;
    gpu->core_mask = (UINT64_C(1) << gpu->cores) - 1;
    hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "the GPU's driver is lima, which has no interface for hardware counters");
}

bool hws_mali_probe_mainline(const hws_os *os, int fd, hws_mali *mali)
{
    if (strcmp(mali->gpu.driver, "panfrost") == 0)
        probe_panfrost(os, fd, mali);
    else if (strcmp(mali->gpu.driver, "panthor") == 0)
        probe_panthor(os, fd, mali);
    else if (strcmp(mali->gpu.driver, "lima") == 0)
        probe_lima(os, fd, &mali->gpu);
    else
        return false;
    return true;
}
