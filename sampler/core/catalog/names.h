/* Comparing names as users type them. */
#ifndef HWS_CORE_CATALOG_NAMES_H
#define HWS_CORE_CATALOG_NAMES_H

#include "hwscope/catalog.h"

/* Lower case, and "_" for "-", whatever the locale. */
static inline char hws_fold(char letter)
{
    if (letter >= 'A' && letter <= 'Z')
        return (char)(letter - 'A' + 'a');
    return (char)(letter == '-' ? '_' : letter);
}

bool hws_names_equal(const char *a, const char *b);

/* Which of two full names a bare one means, such as "cpu_util" or "cycles": the lower. */
int hws_bare_name_rank(const char *name);

/* From an alias ("cs", "cpu.faults:u") to its full name, or back. False if there is no other. */
bool hws_other_spelling(const char *name, bool to_alias, char out[HWS_NAME_SIZE]);

/* Whether the id is that of any spelling of this full name. */
bool hws_name_has_id(const char *name, uint32_t id);

/* Whether `word` is one of the space-separated `words`, which may be NULL. */
bool hws_has_word(const char *words, const char *word);

/* The length of NAME in an item of the form NAME=FORMULA, spaces before "=" included. Otherwise 0. */
unsigned hws_defined_name_length(const char *item);

#endif
