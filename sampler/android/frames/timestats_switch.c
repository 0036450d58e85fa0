#include "android/frames/timestats_switch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "android/tools.h"
#include "os/files.h"

static int open_note(const hws_os *os, int flags)
{
    char path[HWS_PATH_SIZE];
    hws_temporary_path(os, "hwscope-timestats", path);
    return os->open(os, path, flags | O_RDWR | O_NOFOLLOW | O_NONBLOCK);
}

bool hws_timestats_switch_on(hws_timestats_switch *use, bool *is_stuck)
{
    const hws_os *os = use->os;
    if (use->is_owner || *is_stuck)
        return use->is_on;
    bool was_on = use->is_on;
    if (!was_on)
        use->fd = open_note(os, O_CREAT);
    use->is_on = true;
    use->is_owner = use->fd < 0 || os->lock(os, use->fd) != -EAGAIN;
    if (!use->is_owner)
        return was_on;
    if (use->fd >= 0)
        os->write(os, use->fd, "on\n", 3);
    /* Once it has totals for 200 layers, SurfaceFlinger takes no new one. */
    free(hws_ask_dumpsys(use->output, os, HWS_ARGV(HWS_TIMESTATS, "-clear", "-enable"), is_stuck));
    return false;
}

static void turn_off(hws_output *output, const hws_os *os)
{
    if (hws_run_tool(os, HWS_ARGV(HWS_TIMESTATS, "-disable"), NULL) != 0) {
        hws_add_note(output, "SurfaceFlinger's timestats could not be turned off",
                     "the next run tries again");
        return;
    }
    int emptied = open_note(os, O_TRUNC);
    hws_close_file(os, &emptied);
}

void hws_timestats_switch_off(hws_timestats_switch *use)
{
    if (!use->is_on)
        return;
    if (use->is_owner)
        turn_off(use->output, use->os);
    hws_close_file(use->os, &use->fd);
    use->is_on = use->is_owner = false;
}

void hws_timestats_tidy_up(hws_output *output, const hws_os *os)
{
    int fd = open_note(os, 0);
    if (fd >= 0 && os->read(os, fd, &(char){0}, 1) == 1 && os->lock(os, fd) == 0)
        turn_off(output, os);
    hws_close_file(os, &fd);
}
