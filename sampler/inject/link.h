/* The shim's end of the channel. */
#ifndef HWS_INJECT_LINK_H
#define HWS_INJECT_LINK_H

#include "annotate/send.h"
#include "inject/system.h"

/* NULL unless an hwscope wants this of this process. Every call is then only handed on. */
hws_channel *channel_for(hws_shim_duty duty);

#endif
