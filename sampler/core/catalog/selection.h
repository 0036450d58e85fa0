/* What a sampler was asked to measure: the user's list resolved to counters, with the inputs of each formula.
 */
#ifndef HWS_CORE_CATALOG_SELECTION_H
#define HWS_CORE_CATALOG_SELECTION_H

#include "core/catalog/definitions.h"
#include "core/catalog/memo.h"
#include "core/series/growth.h"

typedef struct hws_choice hws_choice;

typedef struct hws_choice_input {
    hws_choice *choice;
    const char *part; /* "@cpu3" where the formula names one, or "". */
} hws_choice_input;

struct hws_choice {
    hws_kept_counter kept; /* Its status tells whether it can be had. A user's formula has no source. */
    bool chosen;           /* By name or preset, and not only as an input. */
    bool required;         /* By name. */
    bool preferred;        /* By a preset other than the overview. */
    bool needed;           /* Available, and chosen or under a chosen formula. */
    bool has_parts;        /* Not a constant, nor a formula whose inputs all name their part. */
    bool lacks_input;      /* Then its growth is not known. */
    hws_growth growth;
    hws_formula *formula;
    hws_choice_input *inputs;
    size_t input_count;
};

typedef struct hws_selection {
    const hws_context *context;
    const hws_target *target;
    hws_choice **choices; /* A formula follows its inputs. */
    size_t count;
    hws_definitions defined;
    char (*parts)[HWS_NAME_SIZE]; /* The series that were named with a part. */
    size_t part_count;
    size_t cpu_part_count; /* How many of them are of a CPU or cluster. */
    bool names_threads;
    hws_memo memo;
} hws_selection;

/* Start from {context, target}. */
hws_status hws_select_list(hws_selection *selection, const char *list, hws_error *error);
hws_status hws_select_ids(hws_selection *selection, const uint32_t *ids, size_t count, hws_error *error);
/* The choice of this full name. A counter that is not among them yet is added as an input. */
hws_status hws_select_input(hws_selection *selection, const char *name, hws_choice **out, hws_error *error);
void hws_selection_free(hws_selection *selection);

hws_choice *hws_selection_find(const hws_selection *selection, const char *name);
void hws_choice_drop(hws_choice *choice, const hws_error *why);

/* Drops the formulas whose inputs are gone and marks what is needed. Fails if a required counter is gone, or
 * all that was chosen. */
hws_status hws_selection_settle(hws_selection *selection, hws_error *error);

/* Fails if a counter is being measured, but not for a part that it was named with. */
hws_status hws_selection_check_parts(const hws_selection *selection, const hws_series_set *series,
                                     hws_error *error);

/* sampling/missing.c: one note for each reason that chosen counters were left out. */
void hws_selection_note_missing(const hws_selection *selection, hws_output *output);

#endif
