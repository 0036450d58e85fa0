/* The ways to count an app's CPU events. Stock Android lets the shell count only its own processes. */
#ifndef HWS_ANDROID_ROUTE_H
#define HWS_ANDROID_ROUTE_H

#include "android/tools.h"

/* Best first. */
typedef enum hws_route {
    HWS_ROUTE_ROOT,
    HWS_ROUTE_DIRECT, /* Not root, but allowed to count this target. */
    HWS_ROUTE_RUN_AS,
    HWS_ROUTE_SIMPLEPERF,
    HWS_ROUTE_PROC
} hws_route;

typedef struct hws_route_text {
    const char *name;
    const char *summary;
    const char *more; /* What would give more, or NULL. */
} hws_route_text;

extern const hws_route_text hws_route_texts[];

/* Puts the query to the sources before this one in the registry, one of which counts CPU events directly. */
void hws_ask_earlier_sources(const hws_query *query, const hws_source *asker);

/* Runs Android's tools to see what the app allows. Before Android 12 only a trial that can take seconds shows
 * whether it is profileable; unless `thorough`, it is then taken to be. */
hws_route hws_find_route(const hws_context *context, const hws_target *target, const hws_source *asker,
                         bool thorough);

#endif
