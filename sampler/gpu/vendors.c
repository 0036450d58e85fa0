#include "gpu/vendors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/catalog/names.h"
#include "gpu/drm_abi.h"
#include "os/files.h"

extern const hws_gpu_vendor hws_mali_vendor;
extern const hws_gpu_vendor hws_adreno_vendor;
extern const hws_gpu_vendor hws_v3d_vendor;

/* clang-format off */
const hws_gpu_vendor *const hws_gpu_vendors[] = {
    &hws_mali_vendor,
#ifdef HWS_WITH_ADRENO
    &hws_adreno_vendor,
#endif
#ifdef HWS_WITH_V3D
    &hws_v3d_vendor,
#endif
    NULL,
};
/* clang-format on */

enum { FIRST_RENDER_NODE = 128, RENDER_NODES = 8 };

/* Display controllers, NPUs and test drivers have render nodes too. */
static const char not_gpus[] =
    "rockchip rockchip-drm rknpu RKNPU mediatek mediatek-drm exynos exynos-drm meson "
    "sun4i-drm sprd kirin msm_drm vgem vkms";

static int rank(const hws_gpu *gpu)
{
    return hws_gpu_has_counters(gpu) ? 2 : gpu->vendor != NULL;
}

static void insert(void *arg, const hws_gpu *found)
{
    hws_gpus *gpus = arg;
    hws_gpu *gpu = hws_gpu_copy(found);
    if (gpu == NULL) {
        hws_set_error(&gpus->none.no_counters, HWS_ERR_NO_MEMORY, 0, "out of memory");
        return;
    }
    /* Each of a lower rank moves one place down, and the last is left over. */
    bool is_placed = false;
    for (unsigned at = 0; at < gpus->count; at++) {
        hws_gpu *other = gpus->all[at];
        if ((is_placed |= rank(other) < rank(gpu))) {
            gpus->all[at] = gpu;
            gpu = other;
        }
    }
    if (gpus->count < HWS_MAX_GPUS)
        gpus->all[gpus->count++] = gpu;
    else
        free(gpu);
}

static void offer_to_vendors(const hws_os *os, hws_gpu *gpu, int fd, hws_gpus *gpus)
{
    for (const hws_gpu_vendor *const *vendor = hws_gpu_vendors; *vendor != NULL; vendor++)
        if ((*vendor)->claim != NULL && (*vendor)->claim(os, gpu, fd, insert, gpus))
            return;
    hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "the GPU's driver is %s, whose hardware counters this hwscope cannot read", gpu->driver);
    insert(gpus, gpu);
}

/* From the node, or from sysfs when the node is closed to us. */
static bool read_drm_driver(const hws_os *os, int fd, hws_gpu *gpu)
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

static void find_render_node(const hws_os *os, unsigned number, hws_gpus *gpus)
{
    hws_gpu gpu = {.size = sizeof gpu, .has_fdinfo = true};
    snprintf(gpu.node, sizeof gpu.node, "/dev/dri/renderD%u", number);
    snprintf(gpu.sysfs, sizeof gpu.sysfs, "/sys/class/drm/renderD%u/device", number);
    int fd = os->open(os, gpu.node, O_RDWR);
    if (read_drm_driver(os, fd, &gpu) && !hws_has_word(not_gpus, gpu.driver)) {
        snprintf(gpu.name, sizeof gpu.name, "%s GPU", gpu.driver);
        offer_to_vendors(os, &gpu, fd, gpus);
    }
    hws_close_file(os, &fd);
}

static bool exists(const hws_os *os, const char *path)
{
    int fd = os->open(os, path, O_PATH);
    bool found = fd >= 0;
    hws_close_file(os, &fd);
    return found;
}

/* Drivers with no render node, whose gauges can be read even where no vendor claims them. */
static void find_other_nodes(const hws_os *os, hws_gpus *gpus)
{
    static const struct {
        const char *name, *driver, *node, *sysfs;
    } kinds[] = {{"Adreno", "kgsl", "/dev/kgsl-3d0", "/sys/class/kgsl/kgsl-3d0"},
                 {"Mali-400/450", "mali", "/dev/mali", "/sys/class/misc/mali/device"}};
    for (size_t at = 0; gpus->count == 0 && at < HWS_LENGTH(kinds); at++) {
        if (!exists(os, kinds[at].node) && !exists(os, kinds[at].sysfs))
            continue;
        hws_gpu gpu = {.size = sizeof gpu};
        snprintf(gpu.driver, sizeof gpu.driver, "%s", kinds[at].driver);
        snprintf(gpu.node, sizeof gpu.node, "%s", kinds[at].node);
        snprintf(gpu.sysfs, sizeof gpu.sysfs, "%s", kinds[at].sysfs);
        if (hws_read_text(os, gpu.name, sizeof gpu.name, "%s/gpu_model", gpu.sysfs) <= 0)
            snprintf(gpu.name, sizeof gpu.name, "%s", kinds[at].name);
        offer_to_vendors(os, &gpu, -EBADF, gpus);
    }
}

static void begin(hws_gpus *gpus)
{
    *gpus = (hws_gpus){.all = {&gpus->none}, .none.size = sizeof gpus->none};
    hws_set_error(&gpus->none.no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "no GPU was found: there is no /dev/mali0, no /dev/kgsl-3d0, and no GPU in /dev/dri");
    hws_set_remedy(&gpus->none.no_counters,
                   "run on a device with a GPU, or try the simulated Mali as `hwscope info` says");
}

void hws_gpus_find(const hws_os *os, hws_gpus *gpus)
{
    begin(gpus);
    for (const hws_gpu_vendor *const *vendor = hws_gpu_vendors; *vendor != NULL; vendor++)
        if ((*vendor)->find != NULL)
            (*vendor)->find(os, insert, gpus);
    for (unsigned at = 0; at < RENDER_NODES; at++)
        find_render_node(os, FIRST_RENDER_NODE + at, gpus);
    find_other_nodes(os, gpus);
}

void hws_gpus_imagine(const char *product, hws_gpus *gpus)
{
    begin(gpus);
    for (const hws_gpu_vendor *const *vendor = hws_gpu_vendors; gpus->count == 0 && *vendor != NULL; vendor++)
        if ((*vendor)->imagine != NULL)
            (*vendor)->imagine(product, insert, gpus, &gpus->none.no_counters);
}

void hws_gpus_free(hws_gpus *gpus)
{
    for (unsigned at = 0; at < gpus->count; at++)
        free(gpus->all[at]);
}
