/* The names prog.NAME, which a program's annotations and hws_sampler_put() both fill. */
#ifndef HWS_ANNOTATE_PROGRAM_H
#define HWS_ANNOTATE_PROGRAM_H

#include "core/output.h"

#define HWS_PROGRAM_PREFIX "prog."
#define HWS_PROGRAM_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

hws_counter hws_program_counter(const char *name, hws_kind kind);
/* As hws_sampler_put(), from any source's poll. */
hws_status hws_program_put(const hws_output *any, const hws_own_value *value, hws_error *error);

#endif
