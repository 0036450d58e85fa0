#include "support/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STREAM_BUFFER_SIZE = 64 << 10 };

static void flush(text *out)
{
    if (!out->failed && out->length > 0 && !out->sink(out->arg, out->bytes, out->length))
        out->failed = true;
    out->length = 0;
}

char *text_reserve(text *out, size_t size)
{
    if (out->capacity - out->length <= size && out->sink != NULL)
        flush(out);
    if (out->capacity - out->length <= size && !out->failed) {
        size_t capacity = out->sink != NULL ? STREAM_BUFFER_SIZE + size : 2 * (out->length + size) + 64;
        char *bytes = realloc(out->bytes, capacity);
        out->failed = bytes == NULL;
        if (bytes != NULL) {
            out->bytes = bytes;
            out->capacity = capacity;
        }
    }
    return out->failed || out->bytes == NULL ? NULL : out->bytes + out->length;
}

void text_append(text *out, const void *bytes, size_t size)
{
    char *at = text_reserve(out, size);
    if (at != NULL && size > 0) {
        memcpy(at, bytes, size);
        out->length += size;
    }
}

void text_add(text *out, const char *string)
{
    text_append(out, string, strlen(string));
}

void text_printf(text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *formatted;
    int length = vasprintf(&formatted, format, arguments);
    va_end(arguments);
    if (length < 0) {
        out->failed = true;
        return;
    }
    text_append(out, formatted, (size_t)length);
    free(formatted);
}

/* Exports and live batches print millions of numbers a second, several times what printf() manages. */
static char *format_fixed_point(char *at, int64_t value, int decimals)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (; decimals > 0 && magnitude % 10 == 0; decimals--)
        magnitude /= 10;
    char digits[TEXT_NUMBER_SIZE];
    char *first = digits + sizeof digits;
    for (int place = 0; magnitude != 0 || place <= decimals; place++, magnitude /= 10) {
        if (place == decimals && place > 0)
            *--first = '.';
        *--first = (char)('0' + magnitude % 10);
    }
    if (value < 0)
        *--first = '-';
    while (first < digits + sizeof digits)
        *at++ = *first++;
    return at;
}

char *format_integer(char *at, int64_t value)
{
    return format_fixed_point(at, value, 0);
}

char *format_milliseconds(char *at, int64_t ns)
{
    return format_fixed_point(at, ns, 6);
}

char *format_number(char *at, double value)
{
    double magnitude = fabs(value);
    if (!isfinite(value))
        return stpcpy(at, "null");
    if (magnitude >= 1e15 || (magnitude < 1e-6 && magnitude != 0))
        return at + snprintf(at, TEXT_NUMBER_SIZE, "%.9g", value);
    int decimals = 3;
    double power = 1e3;
    while (magnitude * power < 1e8 && magnitude != 0) {
        decimals++;
        power *= 10;
    }
    if (magnitude >= 1e12)
        return format_fixed_point(at, llround(value), 0);
    return format_fixed_point(at, llround(value * power), decimals);
}

#define APPEND_FORMATTED(out, format, value)                                                                 \
    do {                                                                                                     \
        char *at = text_reserve(out, TEXT_NUMBER_SIZE);                                                      \
        if (at != NULL)                                                                                      \
            (out)->length += (size_t)(format(at, value) - at);                                               \
    } while (0)

void text_integer(text *out, int64_t value)
{
    APPEND_FORMATTED(out, format_integer, value);
}

void text_number(text *out, double value)
{
    APPEND_FORMATTED(out, format_number, value);
}

void text_milliseconds(text *out, int64_t ns)
{
    APPEND_FORMATTED(out, format_milliseconds, ns);
}

const char *text_string(text *out)
{
    char *end = text_reserve(out, 0);
    if (end == NULL)
        return "";
    *end = '\0';
    return out->bytes;
}

bool text_finish(text *out)
{
    if (out->sink != NULL)
        flush(out);
    bool succeeded = !out->failed;
    free(out->bytes);
    *out = (text){0};
    return succeeded;
}

bool text_to_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

size_t control_length(const char *string)
{
    const unsigned char *at = (const unsigned char *)string;
    if (at[0] == 0xC2)
        return at[1] >= 0x80 && at[1] < 0xA0 ? 2 : 0;
    return at[0] != '\0' && (at[0] < ' ' || at[0] == 0x7F);
}
