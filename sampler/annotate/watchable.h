/* Finding the channel of a program that `hwscope run` started. */
#ifndef HWS_ANNOTATE_WATCHABLE_H
#define HWS_ANNOTATE_WATCHABLE_H

#include "annotate/channel.h"
#include "core/source.h"

/* Maps the process's channel. NULL if it has none, or is another user's. */
hws_channel *hws_map_watchable(const hws_os *os, int pid);
/* Whether the target is such a program, or is an app that may yet be started as one. */
bool hws_may_be_watchable(const hws_os *os, const hws_target *target);

#endif
