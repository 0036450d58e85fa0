#include "core/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void hws_set_error(hws_error *error, hws_status status, int system_error, const char *cause, ...)
{
    if (error == NULL)
        return;
    /* The arguments may point into the error itself. */
    hws_error fresh = {.status = status, .system_error = system_error};
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(fresh.cause, sizeof fresh.cause, cause, arguments);
    va_end(arguments);
    if (system_error != 0) {
        size_t used = strlen(fresh.cause);
        snprintf(fresh.cause + used, sizeof fresh.cause - used, ": %s", strerror(system_error));
    }
    *error = fresh;
}

void hws_set_remedy(hws_error *error, const char *remedy, ...)
{
    if (error == NULL)
        return;
    va_list arguments;
    va_start(arguments, remedy);
    vsnprintf(error->remedy, sizeof error->remedy, remedy, arguments);
    va_end(arguments);
}
