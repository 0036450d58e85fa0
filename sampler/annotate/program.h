/* The names prog.NAME, which a program's annotations and hws_sampler_put() both fill. */
#ifndef HWS_ANNOTATE_PROGRAM_H
#define HWS_ANNOTATE_PROGRAM_H

#include "hwscope/catalog.h"

#define HWS_PROGRAM_PREFIX "prog."
#define HWS_PROGRAM_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

hws_counter hws_program_counter(const char *name, hws_kind kind);

#endif
