/* Which other programs this machine has. */
#ifndef HWS_OS_PROGRAMS_H
#define HWS_OS_PROGRAMS_H

#include "hwscope/os.h"

bool hws_is_on_path(const hws_os *os, const char *name);

static inline bool hws_is_android(const hws_os *os)
{
    return hws_find_android(os) != HWS_NOT_ANDROID;
}

#endif
