/* The formulas that a user's list defines, as NAME=FORMULA. */
#ifndef HWS_CORE_CATALOG_DEFINITIONS_H
#define HWS_CORE_CATALOG_DEFINITIONS_H

#include "hwscope/catalog.h"

typedef struct hws_definition {
    char name[HWS_NAME_SIZE]; /* user.NAME */
    char *formula;
    bool is_open; /* Its inputs are being looked for, so its name cannot mean itself. */
} hws_definition;

/* Start from {0}. */
typedef struct hws_definitions {
    hws_definition *items;
    size_t count;
} hws_definitions;

/* Adds an item, unless the same is there already. `*out` lasts until another is added. */
hws_status hws_definitions_add(hws_definitions *defined, const char *item, hws_definition **out,
                               hws_error *error);
/* By full name. NULL if there is none. */
hws_definition *hws_definitions_find(const hws_definitions *defined, const char *name);
void hws_definitions_free(hws_definitions *defined);

#endif
