#include "core/lines.h"

#include <string.h>

const char *hws_next_line(const char *line)
{
    line = strchrnul(line, '\n');
    return *line != '\0' ? line + 1 : line;
}

int hws_line_length(const char *line)
{
    int length = (int)(strchrnul(line, '\n') - line);
    while (length > 0 && strchr(" \t\r", line[length - 1]) != NULL)
        length--;
    return length;
}

const char *hws_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *hws_after_word(const char *line, const char *word)
{
    const char *found = memmem(line, (size_t)hws_line_length(line), word, strlen(word));
    return found != NULL ? found + strlen(word) : NULL;
}

static const char *skip_spaces(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

const char *hws_value_of(const char *line, const char *key)
{
    const char *rest = hws_after(skip_spaces(line), key);
    if (rest == NULL)
        return NULL;
    rest = skip_spaces(rest);
    return *rest == ':' || *rest == '=' ? skip_spaces(rest + 1) : NULL;
}

const char *hws_find_value(const char *text, const char *key)
{
    const char *value = NULL;
    for (; value == NULL && *text != '\0'; text = hws_next_line(text))
        value = hws_value_of(text, key);
    return value;
}

bool hws_take_number(const char **text, int64_t *out)
{
    const char *at = *text != NULL ? skip_spaces(*text) : "";
    if (*at < '0' || *at > '9')
        return false;
    int64_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        if (__builtin_mul_overflow(number, 10, &number) || __builtin_add_overflow(number, *at - '0', &number))
            number = INT64_MAX;
    *text = at;
    *out = number;
    return true;
}
