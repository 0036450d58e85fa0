/* Looking names up across the sources. */
#ifndef HWS_CORE_CATALOG_CATALOG_H
#define HWS_CORE_CATALOG_CATALOG_H

#include "core/source.h"

/* In registry.c: the presets that belong to no one source. Ended by NULL. */
extern const hws_preset *const hws_shared_presets[];

/* A counter that outlasts its visit. Its texts are never NULL. */
typedef struct hws_kept_counter {
    hws_counter counter;
    const hws_source *source;
    char *strings;
    hws_attribute attributes[8];
} hws_kept_counter;

/* Replaces what `kept` held. False when memory runs out. */
bool hws_keep_counter(hws_kept_counter *kept, const hws_counter *counter, const hws_source *source);

/* Finds a counter, available or not. HWS_ERR_UNKNOWN_COUNTER leaves `error` alone. Free found->strings. */
hws_status hws_look_up(const hws_context *context, const hws_target *target, const char *name,
                       hws_kept_counter *found, hws_error *error);

/* Says that there is no such counter, and which names are near. */
hws_status hws_fail_unknown(const hws_context *context, const hws_target *target, const char *name,
                            hws_error *error);

/* The full name of the preset that `input` means, or NULL. */
const char *hws_preset_named(const char *input);

/* Visits each counter of a preset (NULL: all there are) once, with the source that would serve it. */
typedef void (*hws_served_visitor)(void *arg, const hws_counter *counter, const hws_source *source);
void hws_visit_served(const hws_context *context, const hws_target *target, const char *preset,
                      hws_served_visitor visit, void *arg);

#endif
