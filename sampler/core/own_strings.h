/* Keeping the strings of a struct in one allocation. */
#ifndef HWS_CORE_OWN_STRINGS_H
#define HWS_CORE_OWN_STRINGS_H

#include <stddef.h>

/* Points each field at a copy of its string, "" for NULL. Returns the memory to free, or NULL if there is
 * none. */
char *hws_own_strings(const char **const *fields, size_t count);

#define HWS_OWN_STRINGS(...)                                                                                 \
    hws_own_strings((const char **const[]){__VA_ARGS__},                                                     \
                    sizeof((const char **const[]){__VA_ARGS__}) / sizeof(const char **))

#endif
