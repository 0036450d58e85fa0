#include "core/context.h"

#include <stdlib.h>
#include <string.h>

#include "core/options.h"
#include "core/own_strings.h"
#include "core/source.h"

typedef struct {
    hws_context context;
    char *strings;
    hws_shared shared;
} owned_context;

static const char *null_if_empty(const char *text)
{
    return *text != '\0' ? text : NULL;
}

hws_status hws_context_open(const hws_context_options *options, hws_context **out, hws_error *error)
{
    hws_context_options given;
    hws_copy_options(&given, sizeof given, options);
    owned_context *owned = calloc(1, sizeof *owned);
    if (owned == NULL ||
        (owned->strings = HWS_OWN_STRINGS(&given.sysroot, &given.listed_gpu, &given.program)) == NULL) {
        free(owned);
        return hws_fail_memory(error);
    }
    hws_context *context = &owned->context;
    context->native = hws_os_native();
    context->native.sysroot = null_if_empty(given.sysroot);
    context->os = given.os != NULL ? given.os : &context->native;
    context->listed_gpu = null_if_empty(given.listed_gpu);
    context->program = null_if_empty(given.program);
    pthread_mutex_init(&owned->shared.lock, NULL);
    pthread_mutex_init(&owned->shared.topology_lock, NULL);
    *out = context;
    return HWS_OK;
}

void hws_context_close(hws_context *context)
{
    owned_context *owned = (owned_context *)context;
    if (owned == NULL)
        return;
    pthread_mutex_destroy(&owned->shared.lock);
    pthread_mutex_destroy(&owned->shared.topology_lock);
    free(owned->strings);
    free(owned);
}

hws_shared *hws_context_shared(const hws_context *context)
{
    return &((owned_context *)context)->shared;
}

void hws_describe(const hws_context *context, hws_topic topic, const hws_target *target,
                  hws_fact_visitor visit, void *arg)
{
    const hws_target default_target = {0};
    hws_facts facts = {.visit = visit, .arg = arg};
    for (const hws_source *const *source = hws_sources; *source != NULL; source++)
        if ((*source)->describe != NULL)
            (*source)->describe(context, topic, target != NULL ? target : &default_target, &facts);
}
