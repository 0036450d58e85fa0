/* A sampler whose "launched command" is the calling process itself. */
#ifndef TESTS_SAMPLER_ANNOTATE_OWN_CHANNEL_H
#define TESTS_SAMPLER_ANNOTATE_OWN_CHANNEL_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "annotate/writer.h"
#include "hwscope/hwscope.h"

typedef struct {
    hws_context *context;
    hws_sampler *sampler;
} own_channel;

static inline own_channel own_channel_open_on(const hws_os *os, const char *counters, int64_t interval_ns)
{
    own_channel own;
    hws_sampler_options options = {sizeof options, counters, .target = {HWS_TARGET_COMMAND, getpid()},
                                   .interval_ns = interval_ns};
    hws_context_options given = {sizeof given, .os = os};
    if (hws_context_open(&given, &own.context, NULL) != HWS_OK ||
        hws_sampler_open(own.context, &options, &own.sampler, NULL) != HWS_OK ||
        hws_sampler_start(own.sampler, NULL) != HWS_OK)
        abort();
    static const char key[] = HWS_CHANNEL_VARIABLE "=";
    for (const char *const *setting = hws_sampler_environment(own.sampler); *setting != NULL; setting++)
        if (strncmp(*setting, key, strlen(key)) == 0)
            setenv(HWS_CHANNEL_VARIABLE, *setting + strlen(key), 1);
    return own;
}

/* One that is read by hand. */
static inline own_channel own_channel_open(const char *counters)
{
    return own_channel_open_on(NULL, counters, 0);
}

static inline void own_channel_close(own_channel own)
{
    hws_sampler_close(own.sampler);
    hws_context_close(own.context);
}

#endif
