#include "os/programs.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"

bool hws_is_on_path(const hws_os *os, const char *name)
{
    const char *folders = getenv("PATH");
    while (folders != NULL && *folders != '\0') {
        int length = (int)strcspn(folders, ":");
        char path[HWS_PATH_SIZE];
        snprintf(path, sizeof path, "%.*s/%s", length, folders, name);
        int fd = os->open(os, path, O_PATH);
        if (fd >= 0) {
            os->close(os, fd);
            return true;
        }
        folders += length + (folders[length] == ':');
    }
    return false;
}

hws_android hws_find_android(const hws_os *os)
{
    int fd = os->open(os, "/system/bin/app_process", O_PATH);
    if (fd < 0)
        return hws_is_on_path(os, "dumpsys") ? HWS_ANDROID_TOOLS : HWS_NOT_ANDROID;
    os->close(os, fd);
    return HWS_ANDROID_SYSTEM;
}
