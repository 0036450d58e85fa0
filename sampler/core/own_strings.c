#include "core/own_strings.h"

#include <stdlib.h>
#include <string.h>

char *hws_own_strings(const char **const *fields, size_t count)
{
    size_t size = 1;
    for (size_t at = 0; at < count; at++)
        size += 1 + (*fields[at] != NULL ? strlen(*fields[at]) : 0);
    char *memory = malloc(size);
    char *next = memory;
    for (size_t at = 0; memory != NULL && at < count; at++) {
        const char *original = *fields[at] != NULL ? *fields[at] : "";
        *fields[at] = next;
        next = stpcpy(next, original) + 1;
    }
    return memory;
}
