/* A debuggable app's CPU events and call stacks, taken by a copy of hwscope that run-as starts with the app's
 * rights. */
#ifndef HWS_ANDROID_RUN_AS_H
#define HWS_ANDROID_RUN_AS_H

#include "core/source.h"

/* The open, start, poll and close of a source, for each. */
extern const hws_source hws_run_as_counting;
extern const hws_source hws_run_as_stacks;

#endif
