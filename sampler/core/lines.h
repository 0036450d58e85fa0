/* Walking terminated text line by line, without changing it. No call looks past the line it is given, but for
 * hws_find_value(). */
#ifndef HWS_CORE_LINES_H
#define HWS_CORE_LINES_H

#include <stdbool.h>
#include <stdint.h>

/* The start of the next line, or the end of the text. */
const char *hws_next_line(const char *line);
/* Without its line ending and trailing spaces. */
int hws_line_length(const char *line);
/* What follows `prefix`, or NULL if the text does not begin with it. */
const char *hws_after(const char *text, const char *prefix);
/* What follows the first `word` in the line, or NULL. */
const char *hws_after_word(const char *line, const char *word);

/* The value in a line of the form "KEY: VALUE" or "KEY = VALUE", however spaced. NULL for another key. */
const char *hws_value_of(const char *line, const char *key);
/* The same for the first line of the text that has the key. */
const char *hws_find_value(const char *text, const char *key);

/* Reads an unsigned decimal after any spaces, and advances *text. Stops growing at INT64_MAX. False if there
 * is none or *text is NULL. */
bool hws_take_number(const char **text, int64_t *out);

#endif
