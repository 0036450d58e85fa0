/* What can be named as an app target. */
#ifndef HWS_SYSTEM_TARGET_APPS_H
#define HWS_SYSTEM_TARGET_APPS_H

#include "core/source.h"

/* The facts of HWS_TOPIC_APPS: every process by its name, the foreground app first, and of one name the
 * oldest first. */
void hws_describe_apps(const hws_os *os, hws_facts *facts);

#endif
