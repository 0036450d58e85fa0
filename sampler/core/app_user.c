#include "core/app_user.h"

#include "os/files.h"
#include "os/programs.h"

enum { FIRST_APP_USER = 10000 };

bool hws_target_is_closed_app(const hws_request *request)
{
    const hws_os *os = request->os;
    const hws_target *target = &request->target;
    if ((target->kind != HWS_TARGET_APP && target->kind != HWS_TARGET_PROCESS) || os->user_id(os) == 0 ||
        !hws_is_android(os))
        return false;
    /* In the relay, which is the app's user, only its own processes can be seen. */
    if (target->kind == HWS_TARGET_APP)
        return os->user_id(os) < FIRST_APP_USER;
    int fd = hws_open_file(os, "/proc/%d/maps", target->pid);
    bool is_closed = fd < 0;
    hws_close_file(os, &fd);
    return is_closed;
}
