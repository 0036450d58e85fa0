/* Formulas, and the lists of counters that hold them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hwscope/hwscope.h"

enum { MOST_INPUTS = 256 };

/* Renaming each input to itself must give a formula with the same value. */
static void check_formula(const char *text)
{
    hws_formula *formula;
    if (hws_formula_parse(text, &formula, NULL) != HWS_OK)
        return;
    double inputs[MOST_INPUTS];
    const char *names[MOST_INPUTS];
    for (size_t at = 0; at < hws_formula_input_count(formula); at++) {
        inputs[at] = (double)at + 2;
        names[at] = hws_formula_input(formula, at);
    }
    char *renamed = hws_formula_rename(formula, names);
    hws_formula *again;
    if (hws_formula_parse(renamed, &again, NULL) == HWS_OK) {
        double before = hws_formula_evaluate(formula, inputs, 3);
        double after = hws_formula_evaluate(again, inputs, 3);
        if (before != after && !(isnan(before) && isnan(after)))
            abort();
        hws_formula_free(again);
    } else if (strlen(renamed) <= HWS_MAX_FORMULA_LENGTH) {
        abort();
    }
    free(renamed);
    hws_formula_free(formula);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    check_formula(text);
    char item[64];
    for (const char *list = text; hws_next_list_item(&list, item, sizeof item) > 0;)
        check_formula(item);
    free(text);
    return 0;
}
