#include <fcntl.h>

#include "os/programs.h"

hws_android hws_find_android(const hws_os *os)
{
    int fd = os->open(os, "/system/bin/app_process", O_PATH);
    if (fd < 0)
        return hws_is_on_path(os, "dumpsys") ? HWS_ANDROID_TOOLS : HWS_NOT_ANDROID;
    os->close(os, fd);
    return HWS_ANDROID_SYSTEM;
}
