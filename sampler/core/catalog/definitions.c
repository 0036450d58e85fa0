#include "core/catalog/definitions.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/array.h"
#include "core/catalog/names.h"
#include "core/fail.h"

static hws_status read_name(const char *item, char name[HWS_NAME_SIZE], hws_error *error)
{
    int length = (int)hws_defined_name_length(item);
    while (length > 0 && isspace((unsigned char)item[length - 1]))
        length--;
    int skipped = strncasecmp(item, "user.", 5) == 0 ? 5 : 0;
    bool valid = length - skipped <= 64 && isalpha((unsigned char)item[skipped]);
    for (int at = skipped; valid && at < length; at++)
        valid = isalnum((unsigned char)item[at]) || hws_fold(item[at]) == '_';
    if (!valid) {
        hws_set_error(error, HWS_ERR_BAD_FORMULA, 0, "\"%.*s\" cannot name a formula",
                      length < 80 ? length : 80, item);
        hws_set_remedy(error, "begin with a letter, and use at most 64 letters, digits, \"_\" and \"-\"");
        return HWS_ERR_BAD_FORMULA;
    }
    snprintf(name, HWS_NAME_SIZE, "user.%.*s", length - skipped, item + skipped);
    return HWS_OK;
}

hws_status hws_definitions_add(hws_definitions *defined, const char *item, hws_definition **out,
                               hws_error *error)
{
    hws_definition added = {0};
    hws_status status = read_name(item, added.name, error);
    if (status != HWS_OK)
        return status;
    const char *formula = item + hws_defined_name_length(item) + 1;
    formula += strspn(formula, " \t");
    if ((*out = hws_definitions_find(defined, added.name)) == NULL) {
        if (!HWS_GROW(defined->items, defined->count) || (added.formula = strdup(formula)) == NULL)
            return hws_fail_memory(error);
        *out = &defined->items[defined->count++];
        **out = added;
    }
    if (strcmp((*out)->formula, formula) == 0)
        return HWS_OK;
    hws_set_error(error, HWS_ERR_BAD_FORMULA, 0, "%s is defined twice", added.name);
    hws_set_remedy(error, "give each formula its own name");
    return HWS_ERR_BAD_FORMULA;
}

hws_definition *hws_definitions_find(const hws_definitions *defined, const char *name)
{
    for (size_t at = 0; at < defined->count; at++)
        if (hws_names_equal(defined->items[at].name, name))
            return &defined->items[at];
    return NULL;
}

void hws_definitions_free(hws_definitions *defined)
{
    for (size_t at = 0; at < defined->count; at++)
        free(defined->items[at].formula);
    free(defined->items);
}
