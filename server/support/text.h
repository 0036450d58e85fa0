/* Building text, in memory or streamed to a sink with flat memory. A failure sticks, so check once at the
 * end. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns false when the reader has gone. */
typedef bool (*text_sink)(void *arg, const void *bytes, size_t size);

/* Start from {0} to gather it all in `bytes`, or from {.sink, .arg} to pass it on as it fills. */
typedef struct text {
    text_sink sink;
    void *arg;
    char *bytes; /* Not terminated: see text_string(). */
    size_t length;
    size_t capacity;
    bool failed;
} text;

void text_append(text *out, const void *bytes, size_t size);
void text_add(text *out, const char *string);
void text_printf(text *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_integer(text *out, int64_t value);
/* Nine significant digits, and three decimals below 10^12. NaN and infinity are "null". */
void text_number(text *out, double value);
/* Nanoseconds as exact milliseconds. */
void text_milliseconds(text *out, int64_t ns);

/* For writing in place: room for `size` more bytes, or NULL. Add what you wrote to `length`. */
char *text_reserve(text *out, size_t size);

/* The same digits into a buffer of TEXT_NUMBER_SIZE, not terminated. Each returns the end. */
#define TEXT_NUMBER_SIZE 32
char *format_integer(char *at, int64_t value);
char *format_number(char *at, double value);
char *format_milliseconds(char *at, int64_t ns);

/* What was gathered, terminated; "" after a failure. */
const char *text_string(text *out);
/* Passes the rest to the sink, if there is one, and frees the memory. False if anything failed. */
bool text_finish(text *out);

/* The length of the control character (C0, DEL, or C1 in UTF-8) that a string starts with, or 0. */
size_t control_length(const char *string);

/* A text_sink for a FILE *. */
bool text_to_file(void *file, const void *bytes, size_t size);

#endif
