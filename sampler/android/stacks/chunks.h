/* A profileable app's stacks, which only the system's simpleperf may take. */
#ifndef HWS_ANDROID_STACKS_CHUNKS_H
#define HWS_ANDROID_STACKS_CHUNKS_H

#include "core/source.h"

/* The open, start, poll and close of a source. */
extern const hws_source hws_simpleperf_stacks;

#endif
