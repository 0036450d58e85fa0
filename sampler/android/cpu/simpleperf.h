/* A profileable app's CPU events, counted by the system's simpleperf, which alone may enter the app. */
#ifndef HWS_ANDROID_SIMPLEPERF_H
#define HWS_ANDROID_SIMPLEPERF_H

#include "core/source.h"

/* The open, poll and close of a source. */
extern const hws_source hws_simpleperf_counting;

#endif
