/* A sampler, read by hand, whose "launched command" is the calling process itself. */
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

static inline own_channel own_channel_open(const char *counters)
{
    own_channel own;
    hws_sampler_options options = {sizeof options, counters, .target = {HWS_TARGET_COMMAND, getpid()}};
    if (hws_context_open(NULL, &own.context, NULL) != HWS_OK ||
        hws_sampler_open(own.context, &options, &own.sampler, NULL) != HWS_OK ||
        hws_sampler_start(own.sampler, NULL) != HWS_OK)
        abort();
    static const char key[] = HWS_CHANNEL_VARIABLE "=";
    for (const char *const *setting = hws_sampler_environment(own.sampler); *setting != NULL; setting++)
        if (strncmp(*setting, key, strlen(key)) == 0)
            setenv(HWS_CHANNEL_VARIABLE, *setting + strlen(key), 1);
    return own;
}

static inline void own_channel_close(own_channel own)
{
    hws_sampler_close(own.sampler);
    hws_context_close(own.context);
}

#endif
