/* Options structs lead with their size, so that a program built with an older header keeps working. */
#ifndef HWS_CORE_OPTIONS_H
#define HWS_CORE_OPTIONS_H

#include <string.h>

/* Fields that the caller's struct lacks become zero. `given` may be NULL; a size of 0 means today's. */
static inline void hws_copy_options(void *options, size_t size, const void *given)
{
    memset(options, 0, size);
    if (given == NULL)
        return;
    size_t given_size = *(const size_t *)given;
    memcpy(options, given, given_size != 0 && given_size < size ? given_size : size);
}

#endif
