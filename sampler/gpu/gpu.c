#include "gpu/gpu.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

hws_gpu *hws_gpu_copy(const hws_gpu *gpu)
{
    hws_gpu *copy = malloc(gpu->size);
    return copy != NULL ? memcpy(copy, gpu, gpu->size) : NULL;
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
        hws_set_remedy(
            error, "stop the other program that reads the GPU's counters; if it is `hwscope serve`, record "
                   "through its page or API");
    else if (result == -ENOENT)
        hws_set_remedy(error, "in a container, pass the node in with `--device %s`", gpu->node);
    else if (result == -ENOMEM)
        hws_set_remedy(error, "kernel memory is fragmented: close some apps and try again, or reboot");
    return status;
}
