/* The ways to count an app's CPU events. The condition `cpu_route` names them. Stock Android lets the shell
 * count only its own processes. */
#ifndef HWS_ANDROID_CPU_METHOD_H
#define HWS_ANDROID_CPU_METHOD_H

#include "android/tools.h"

/* Best first. */
typedef enum hws_cpu_method {
    HWS_BY_ROOT,
    HWS_BY_DIRECT, /* Not root, but allowed to count this target. */
    HWS_BY_RUN_AS,
    HWS_BY_SIMPLEPERF,
    HWS_BY_PROC
} hws_cpu_method;

typedef struct hws_cpu_method_text {
    const char *name;
    const char *summary;
    const char *more; /* What would give more, or NULL. */
} hws_cpu_method_text;

extern const hws_cpu_method_text hws_cpu_method_texts[];

/* Runs Android's tools to see what the app allows. Before Android 12 only a trial that can take seconds shows
 * whether it is profileable; unless `thorough`, it is then taken to be. */
hws_cpu_method hws_find_cpu_method(const hws_context *context, const hws_target *target,
                                   const hws_source *asker, bool thorough);
/* The same, for a target that is known not to be open to this user. */
hws_cpu_method hws_find_app_method(const hws_context *context, const hws_target *target, bool thorough);

#endif
