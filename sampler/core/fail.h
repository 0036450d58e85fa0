/* Filling in an hws_error. Each call accepts a NULL error. */
#ifndef HWS_CORE_FAIL_H
#define HWS_CORE_FAIL_H

#include "hwscope/error.h"

#define HWS_PRINTF(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))
#define HWS_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

void hws_set_error(hws_error *error, hws_status status, int system_error, const char *cause, ...)
    HWS_PRINTF(4);
void hws_set_remedy(hws_error *error, const char *remedy, ...) HWS_PRINTF(2);

/* Sets the cause, clears the remedy and gives `status`. Macros, so that static analysis sees the result. */
#define hws_fail(error, status, ...) (hws_set_error((error), (status), 0, __VA_ARGS__), (status))
/* The same, with ": " and the text of `system_error` (a positive errno) after the cause. */
#define hws_fail_system(error, status, system_error, ...)                                                    \
    (hws_set_error((error), (status), (system_error), __VA_ARGS__), (status))
#define hws_fail_memory(error) hws_fail((error), HWS_ERR_NO_MEMORY, "out of memory")

#endif
