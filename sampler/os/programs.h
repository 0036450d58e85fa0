/* Which other programs this machine has. */
#ifndef HWS_OS_PROGRAMS_H
#define HWS_OS_PROGRAMS_H

#include "hwscope/os.h"

bool hws_is_on_path(const hws_os *os, const char *name);

/* A static binary is the same on Linux and Android, so this goes by whether dumpsys is on PATH. */
bool hws_is_android(const hws_os *os);

#endif
