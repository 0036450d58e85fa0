/* What follows the "@" in a series' name. */
#ifndef HWS_CORE_PART_H
#define HWS_CORE_PART_H

#include <ctype.h>
#include <stddef.h>

/* Copies a vendor's label, cut to fit and with "_" for whatever a formula could not name. Gives its length.
 */
static inline size_t hws_make_part(char *part, size_t size, const char *label)
{
    size_t length = 0;
    for (; label[length] != '\0' && length + 1 < size; length++)
        part[length] =
            (char)(isalnum((unsigned char)label[length]) || label[length] == '-' ? label[length] : '_');
    part[length] = '\0';
    return length;
}

#endif
