#include "core/app_user.h"

#include "os/files.h"
#include "os/programs.h"

/* Each person on a device has a range of user ids, and their apps' are a part of it. */
enum { IDS_FOR_A_PERSON = 100000, FIRST_APP = 10000, LAST_APP = 19999 };

bool hws_is_app_user(const hws_os *os)
{
    int id = os->user_id(os) % IDS_FOR_A_PERSON;
    return id >= FIRST_APP && id <= LAST_APP;
}

bool hws_target_is_closed_app(const hws_request *request)
{
    const hws_os *os = request->os;
    const hws_target *target = &request->target;
    if ((target->kind != HWS_TARGET_APP && target->kind != HWS_TARGET_PROCESS) || os->user_id(os) == 0 ||
        !hws_is_android(os))
        return false;
    if (target->kind == HWS_TARGET_APP)
        return !hws_is_app_user(os);
    int fd = hws_open_file(os, "/proc/%d/maps", target->pid);
    bool is_closed = fd < 0;
    hws_close_file(os, &fd);
    return is_closed;
}
