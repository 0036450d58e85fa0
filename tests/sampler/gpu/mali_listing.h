/* All that the catalog offers for one product, kept so that tests can look names up and work formulas out. */
#ifndef TESTS_SAMPLER_GPU_MALI_LISTING_H
#define TESTS_SAMPLER_GPU_MALI_LISTING_H

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/catalog/catalog.h"
#include "core/series/evaluate.h"
#include "gpu/mali/decode.h"

typedef struct {
    hws_kept_counter kept[512];
    size_t count;
    /* Every hardware counter is in the decoder, and has its count in the row. */
    hws_mali_decoder decoder;
    size_t column[512];
    int64_t row[HWS_MALI_MAX_RAW];
} mali_listing;

static inline void mali_listing_keep(void *arg, const hws_counter *counter)
{
    mali_listing *listing = arg;
    ck_assert(listing->count < HWS_LENGTH(listing->kept));
    ck_assert(hws_keep_counter(&listing->kept[listing->count++], counter, NULL));
}

/* `preset` may be NULL, for every counter. */
static inline mali_listing *mali_listing_new(const hws_mali_product *product, const hws_mali_config *config,
                                             const char *preset)
{
    mali_listing *listing = calloc(1, sizeof *listing);
    ck_assert_ptr_nonnull(listing);
    hws_mali_offer(&(hws_query){.preset = preset, .visit = mali_listing_keep, .arg = listing}, product,
                   config, NULL);
    for (size_t at = 0; at < listing->count; at++) {
        hws_mali_raw raw;
        listing->column[at] = listing->decoder.width;
        if (hws_mali_find_raw(product, listing->kept[at].counter.name, &raw))
            ck_assert(hws_mali_decoder_add(&listing->decoder, &raw));
    }
    return listing;
}

static inline void mali_listing_free(mali_listing *listing)
{
    for (size_t at = 0; at < listing->count; at++)
        free(listing->kept[at].strings);
    free(listing);
}

/* Gives `count` when there is no such counter. */
static inline size_t mali_listing_find(const mali_listing *listing, const char *name)
{
    size_t at = 0;
    while (at < listing->count && strcmp(listing->kept[at].counter.name + strlen("gpu."), name) != 0)
        at++;
    return at;
}

/* A formula as Arm has it: with each "max(A - B, 0)" as "(A - B)", or "A - B" where that is the whole. */
static inline const char *mali_unclamped(const char *formula)
{
    static char text[512];
    snprintf(text, sizeof text, "%s", formula);
    for (char *end; (end = strstr(text, ", 0)")) != NULL;) {
        char *start = end;
        while (*start != '(')
            start--;
        size_t bracket = start == text + strlen("max") && end[4] == '\0';
        memmove(end, end + 3 + bracket, strlen(end + 3 + bracket) + 1);
        memmove(start - 3, start + bracket, strlen(start + bracket) + 1);
    }
    return text;
}

/* By Arm's formulas, over a sample of two seconds. Fails the test if a name does not resolve. */
static inline double mali_listing_value(const mali_listing *listing, const char *name)
{
    size_t at = mali_listing_find(listing, name);
    ck_assert_msg(at < listing->count, "there is no %s", name);
    const hws_counter *counter = &listing->kept[at].counter;
    if (counter->kind == HWS_COUNT)
        return (double)listing->row[listing->column[at]];
    hws_formula *formula = NULL;
    ck_assert_msg(hws_formula_parse(mali_unclamped(counter->formula), &formula, NULL) == HWS_OK,
                  "%s does not parse", name);
    double inputs[16];
    ck_assert(hws_formula_input_count(formula) <= HWS_LENGTH(inputs));
    for (size_t input = 0; input < hws_formula_input_count(formula); input++)
        inputs[input] = mali_listing_value(listing, hws_formula_input(formula, input));
    double value = hws_formula_evaluate_as(formula, counter->traits, inputs, 2);
    hws_formula_free(formula);
    return value;
}

#endif
