#include "gpu/device.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "os/files.h"

enum { KBASE_NODES = 16, FIRST_RENDER_NODE = 128, RENDER_NODES = 8 };

const hws_mali_product *hws_gpu_product_named(const char *name, hws_error *error)
{
    const hws_mali_product *product = hws_mali_product_named(name);
    if (product != NULL)
        return product;
    char keys[HWS_TEXT_SIZE] = "";
    for (size_t at = 0; (product = hws_mali_product_at(at)) != NULL; at++)
        snprintf(keys + strlen(keys), sizeof keys - strlen(keys), " %s", product->key);
    hws_set_error(error, HWS_ERR_INVALID, 0, "there is no Mali GPU called \"%.80s\"", name);
    hws_set_remedy(error, "use a marketing name, or one of:%s", keys);
    return NULL;
}

static uint32_t power_of_two(uint32_t exponent)
{
    return exponent < 32 ? UINT32_C(1) << exponent : 0;
}

void hws_gpu_identify(hws_gpu *gpu, uint32_t l2_features, uint32_t mem_features)
{
    hws_mali_config *config = &gpu->config;
    if (config->l2_slices == 0)
        config->l2_slices = ((mem_features >> 8) & 0xF) + 1;
    if (gpu->l2_slice_bytes == 0)
        gpu->l2_slice_bytes = power_of_two((l2_features >> 16) & 0xFF);
    config->bus_bytes = power_of_two(l2_features >> 24) / 8;
    gpu->product = hws_mali_product_by_id(config->gpu_id);
    if (gpu->product == NULL) {
        snprintf(gpu->name, sizeof gpu->name, "Mali 0x%08" PRIx64, config->gpu_id);
        hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                      "this Mali GPU has the id 0x%08" PRIx64 ", whose counters hwscope does not know",
                      config->gpu_id);
        hws_set_remedy(&gpu->no_counters, "try a newer hwscope, or report the output of `hwscope info`");
        return;
    }
    snprintf(gpu->name, sizeof gpu->name, "%s", hws_mali_marketing_name(gpu->product, config));
    if (config->core_mask == 0 || config->bus_bytes == 0 || config->l2_slices > 64 ||
        config->core_groups > 16)
        hws_set_error(&gpu->no_counters, HWS_ERR_SYSTEM, 0,
                      "the %s driver reports impossible cores, caches or bus width", gpu->driver);
}

hws_status hws_gpu_fail(const hws_gpu *gpu, long result, const char *action, hws_error *error)
{
    hws_status status = result == -EACCES   ? HWS_ERR_DENIED
                        : result == -EBUSY  ? HWS_ERR_BUSY
                        : result == -ENOENT ? HWS_ERR_UNSUPPORTED
                                            : HWS_ERR_SYSTEM;
    hws_set_error(error, status, (int)-result, "cannot %s %s", action, gpu->node);
    if (result == -EACCES)
        hws_set_remedy(error,
                       "on Android, SELinux may allow only `adb shell` and debuggable apps; on Linux, join "
                       "the group that `ls -l %s` shows, or use sudo",
                       gpu->node);
    else if (result == -EBUSY)
        hws_set_remedy(error, "stop the other program or recording that reads the GPU's counters");
    else if (result == -ENOENT)
        hws_set_remedy(error, "in a container, pass the node in with `--device %s`", gpu->node);
    else if (result == -ENOMEM)
        hws_set_remedy(error, "kernel memory is fragmented: close some apps and try again, or reboot");
    return status;
}

static bool exists(const hws_os *os, const char *path)
{
    int fd = os->open(os, path, O_PATH);
    bool found = fd >= 0;
    hws_close_file(os, &fd);
    return found;
}

/* GPUs with neither a kbase node nor, as a rule, a render node. */
static bool probe_others(const hws_os *os, hws_gpu *gpu)
{
    if (exists(os, "/dev/kgsl-3d0") || exists(os, "/sys/class/kgsl/kgsl-3d0")) {
        *gpu = (hws_gpu){.driver = "kgsl", .sysfs = "/sys/class/kgsl/kgsl-3d0"};
        if (hws_read_text(os, gpu->name, sizeof gpu->name, "%s/gpu_model", gpu->sysfs) <= 0)
            snprintf(gpu->name, sizeof gpu->name, "Adreno");
        hws_set_error(&gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
                      "the GPU is an Adreno (driver kgsl), and hwscope reads counters only from Mali GPUs");
        return true;
    }
    if (exists(os, "/dev/mali")) {
        *gpu = (hws_gpu){.name = "Mali-400/450", .driver = "mali", .sysfs = "/sys/class/misc/mali/device"};
        hws_set_error(
            &gpu->no_counters, HWS_ERR_UNSUPPORTED, 0,
            "the GPU is a Mali-400 or Mali-450, whose driver has no counters that hwscope can read");
        return true;
    }
    return false;
}

static int rank(const hws_gpu *gpu)
{
    return hws_gpu_has_counters(gpu) ? 2 : strstr(gpu->name, "Mali") != NULL || gpu->product != NULL;
}

static void insert(hws_gpus *gpus, const hws_gpu *gpu)
{
    unsigned at = gpus->count < HWS_MAX_GPUS ? gpus->count++ : HWS_MAX_GPUS;
    for (; at > 0 && rank(&gpus->all[at - 1]) < rank(gpu); at--)
        if (at < HWS_MAX_GPUS)
            gpus->all[at] = gpus->all[at - 1];
    if (at < HWS_MAX_GPUS)
        gpus->all[at] = *gpu;
}

void hws_gpus_find(const hws_os *os, hws_gpus *gpus)
{
    gpus->count = 0;
    for (unsigned at = 0; at < KBASE_NODES + RENDER_NODES; at++) {
        hws_gpu gpu = {0};
        if (at < KBASE_NODES ? hws_kbase_probe(os, at, &gpu)
                             : hws_drm_probe(os, FIRST_RENDER_NODE + at - KBASE_NODES, &gpu))
            insert(gpus, &gpu);
    }
    hws_gpu *first = &gpus->all[0];
    if (gpus->count == 0 && probe_others(os, first))
        gpus->count = 1;
    if (gpus->count > 0)
        return;
    *first = (hws_gpu){0};
    hws_set_error(&first->no_counters, HWS_ERR_UNSUPPORTED, 0,
                  "no GPU was found: there is no /dev/mali0, and no GPU in /dev/dri");
    hws_set_remedy(&first->no_counters, "run on a device with a Mali GPU, or try `--simulate-gpu G720`");
}
