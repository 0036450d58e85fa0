/* What can be measured. Names are DOMAIN.NAME; input may leave the domain out, and ignores letter case and
 * "-" against "_". Strings handed to a visitor last until it returns. */
#ifndef HWSCOPE_CATALOG_H
#define HWSCOPE_CATALOG_H

#include "hwscope/context.h"

#define HWS_NAME_SIZE 160

typedef enum hws_kind {
    HWS_COUNT = 0,  /* An exact amount per sample, shown per second. */
    HWS_GAUGE = 1,  /* A level. */
    HWS_DERIVED = 2 /* A formula over a window's sums. */
} hws_kind;

/* What more a reader must know of a counter. These bits are stored with sessions, so they never change. */
typedef enum hws_trait {
    HWS_ESTIMATED = 1,    /* Inferred, not measured. So is every formula that uses it. */
    HWS_PEAK_MATTERS = 2, /* A level of something that runs out, such as memory: a budget tests its peak. */
    HWS_NO_RATE = 4,      /* Means something only over a whole window, as the bytes leaked do. */
    HWS_IDLE_IS_ZERO = 8, /* In this formula 0/0 is 0, as Arm defines it for an idle GPU. */
    HWS_GROWS = 16        /* A formula that grows in step with the window. Worked out, never given. */
} hws_trait;

/* A detail that only some counters have, such as a perf event's "type" and "config". `name` is a literal. */
typedef struct hws_attribute {
    const char *name;
    uint64_t value;
} hws_attribute;

/* Any string but `name` may be NULL. */
typedef struct hws_counter {
    const char *name;
    hws_kind kind;
    const char *unit;
    const char *group;
    const char *description;
    const char *formula;
    const char *presets; /* The presets that hold it, separated by spaces. */
    hws_status status;   /* HWS_OK when it is available. */
    const char *reason;
    const char *remedy;
    const hws_attribute *attributes;
    size_t attribute_count;
    uint32_t traits; /* Of hws_trait. */
} hws_counter;

typedef struct hws_preset {
    const char *name;
    const char *description;
} hws_preset;

typedef void (*hws_counter_visitor)(void *arg, const hws_counter *counter);
typedef void (*hws_preset_visitor)(void *arg, const hws_preset *preset);

/* `target` may be NULL in these. */
HWS_API void hws_list_counters(const hws_context *context, const hws_target *target,
                               hws_counter_visitor visit, void *arg);

/* Visits the counter so named, available or not, or each counter of the preset so named. An unknown name
 * gives HWS_ERR_UNKNOWN_COUNTER, with the nearest names in the remedy. */
HWS_API hws_status hws_find_counters(const hws_context *context, const hws_target *target, const char *name,
                                     hws_counter_visitor visit, void *arg, hws_error *error);

HWS_API void hws_list_presets(hws_preset_visitor visit, void *arg);

/* A number for a full name that is the same in every release and build: the 32-bit FNV-1a hash of the name
 * in lower case with "_" for "-". A sampler also knows a counter by the id of any other spelling that a list
 * of counters takes, such as "ipc" or "cs". */
HWS_API uint32_t hws_counter_id(const char *name);

/* Whether `input`, as a user would type it, means the counter or series `name`. */
HWS_API bool hws_name_matches(const char *name, const char *input);

/* Copies the next item of a comma-separated list, trimmed, and advances *list. Commas inside brackets, braces
 * and pmu/.../ do not split. Returns the item's length, which is >= size if it was cut, or 0 at the end. */
HWS_API size_t hws_next_list_item(const char **list, char *item, size_t size);

/* Collects the names most like a mistyped one. Start from {input}. */
typedef struct hws_suggestions {
    const char *input;
    char names[3][HWS_NAME_SIZE];
    unsigned distances[3];
    unsigned count;
} hws_suggestions;

HWS_API void hws_suggestions_consider(hws_suggestions *suggestions, const char *name);
/* Writes "did you mean A, B or C? ", or "" when nothing is near. */
HWS_API void hws_suggestions_text(const hws_suggestions *suggestions, char *text, size_t size);

#endif
