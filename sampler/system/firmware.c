#include "system/firmware.h"

#include <errno.h>
#include <stdlib.h>

/* Low voltage, a capped clock, throttling and the soft heat limit. Bits 16 to 19 say that each has been. */
enum { HOLDS_NOW = 0xf };

int hws_firmware_open(hws_panel *panel)
{
    static const char *const folders[] = {"/sys/devices/platform/soc/soc:firmware",
                                          "/sys/devices/platform/soc@107c000000/soc@107c000000:firmware",
                                          "/sys/devices/platform/firmware"};
    /* That a machine is no Raspberry Pi is not why it lacks a sensor. */
    int system_error = panel->system_error;
    int fd = -1;
    for (size_t at = 0; fd < 0 && at < HWS_LENGTH(folders); at++)
        fd = hws_panel_open_file(panel, folders[at], "get_throttled");
    if (panel->system_error != ENOMEM)
        panel->system_error = system_error;
    return fd;
}

int64_t hws_firmware_throttles(hws_panel *panel, int fd)
{
    char text[32];
    hws_panel_read_text(panel, fd, text, sizeof text);
    char *end;
    unsigned long flags = strtoul(text, &end, 16);
    return end != text ? (flags & HOLDS_NOW) != 0 : HWS_NOT_MEASURED;
}
