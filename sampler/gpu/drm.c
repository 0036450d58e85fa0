/* Identifying the GPU behind a DRM render node. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "core/catalog/names.h"
#include "gpu/drm_abi.h"
#include "gpu/reader.h"
#include "os/files.h"

/* Display controllers, NPUs and test drivers have render nodes too. */
static const char not_gpus[] =
    "rockchip rockchip-drm rknpu RKNPU mediatek mediatek-drm exynos exynos-drm meson "
    "sun4i-drm sprd kirin msm_drm vgem vkms";

static uint64_t parameter(const hws_os *os, int fd, uint32_t request, uint32_t which)
{
    drm_parameter asked = {.parameter = which};
    return os->ioctl(os, fd, request, (uintptr_t)&asked) >= 0 ? asked.value : 0;
}

static void probe_panfrost(const hws_os *os, int fd, hws_gpu *gpu)
{
    uint64_t of[PANFROST_THREAD_FEATURES + 1];
    for (uint32_t which = 0; which < HWS_LENGTH(of); which++)
        of[which] = parameter(os, fd, PANFROST_GET_PARAMETER, which);
    gpu->version.api = HWS_API_PANFROST;
    gpu->config = (hws_mali_config){
        .gpu_id = of[PANFROST_PRODUCT] << 16 | of[PANFROST_REVISION],
        .core_mask = of[PANFROST_SHADER_PRESENT],
        .core_groups = (uint32_t)__builtin_popcountll(of[PANFROST_L2_PRESENT]),
        .core_features = (uint32_t)of[PANFROST_CORE_FEATURES],
        .thread_features = (uint32_t)of[PANFROST_THREAD_FEATURES],
    };
    hws_gpu_identify(gpu, (uint32_t)of[PANFROST_L2_FEATURES], (uint32_t)of[PANFROST_MEM_FEATURES]);
    /* This descriptor has enabled nothing, so the driver writes nothing: only its errno matters. */
    if (hws_gpu_has_counters(gpu) && os->ioctl(os, fd, PANFROST_DUMP, (uintptr_t) & (uint64_t){0}) == -ENOSYS)
        hws_panfrost_fail(gpu, -ENOSYS, &gpu->no_counters);
}

static void probe_panthor(const hws_os *os, int fd, hws_gpu *gpu)
{
    panthor_gpu_info info = {0};
    panthor_query query = {.size = sizeof info, .address = (uintptr_t)&info};
    snprintf(gpu->name, sizeof gpu->name, "Mali");
    if (fd >= 0 && os->ioctl(os, fd, PANTHOR_QUERY, (uintptr_t)&query) >= 0) {
        gpu->config = (hws_mali_config){.gpu_id = info.gpu_id,
                                        .core_mask = info.shader_present,
                                        .core_features = info.core_features,
                                        .thread_features = info.thread_features};
        hws_gpu_identify(gpu, info.l2_features, info.mem_features);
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
    gpu->config.core_mask = cores < 64 ? (UINT64_C(1) << cores) - 1 : 0;
    hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "the GPU's driver is lima, which has no interface for hardware counters");
}

/* From the node, or from sysfs when the node is closed to us. */
static bool read_driver(const hws_os *os, int fd, hws_gpu *gpu)
{
    drm_version version = {.name = {sizeof gpu->driver - 1, gpu->driver}};
    if (fd >= 0 && os->ioctl(os, fd, DRM_GET_VERSION, (uintptr_t)&version) >= 0) {
        snprintf(gpu->release, sizeof gpu->release, "%d.%d.%d", version.major, version.minor, version.patch);
        return true;
    }
    char path[HWS_PATH_SIZE];
    char link[HWS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/driver", gpu->sysfs);
    if (os->read_link(os, path, link, sizeof link) <= 0)
        return false;
    const char *slash = strrchr(link, '/');
    snprintf(gpu->driver, sizeof gpu->driver, "%s", slash != NULL ? slash + 1 : link);
    return true;
}

bool hws_drm_probe(const hws_os *os, unsigned number, hws_gpu *gpu)
{
    snprintf(gpu->node, sizeof gpu->node, "/dev/dri/renderD%u", number);
    snprintf(gpu->sysfs, sizeof gpu->sysfs, "/sys/class/drm/renderD%u/device", number);
    gpu->version.api = HWS_API_DRM;
    int fd = os->open(os, gpu->node, O_RDWR);
    bool is_gpu = read_driver(os, fd, gpu) && !hws_has_word(not_gpus, gpu->driver);
    if (strcmp(gpu->driver, "panfrost") == 0 && fd >= 0) {
        probe_panfrost(os, fd, gpu);
    } else if (strcmp(gpu->driver, "panfrost") == 0) {
        snprintf(gpu->name, sizeof gpu->name, "Mali");
        hws_gpu_fail(gpu, fd, "open", &gpu->no_counters);
    } else if (strcmp(gpu->driver, "panthor") == 0) {
        probe_panthor(os, fd, gpu);
    } else if (strcmp(gpu->driver, "lima") == 0) {
        probe_lima(os, fd, gpu);
    } else if (is_gpu) {
        snprintf(gpu->name, sizeof gpu->name, "%s GPU", gpu->driver);
        hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                      "the GPU's driver is %s, and hwscope reads counters only from Mali GPUs", gpu->driver);
    }
    hws_close_file(os, &fd);
    return is_gpu;
}
