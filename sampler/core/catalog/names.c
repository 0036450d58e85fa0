#include "core/catalog/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "hwscope/catalog.h"

bool hws_names_equal(const char *a, const char *b)
{
    while (*a != '\0' && hws_fold(*a) == hws_fold(*b)) {
        a++;
        b++;
    }
    return *a == '\0' && *b == '\0';
}

bool hws_name_matches(const char *name, const char *input)
{
    const char *dot = strchr(name, '.');
    return hws_names_equal(name, input) || (dot != NULL && hws_names_equal(dot + 1, input));
}

int hws_bare_name_rank(const char *name)
{
    return strncmp(name, "sys.", 4) == 0 ? 0 : strncmp(name, "gpu.", 4) == 0 ? 2 : 1;
}

uint32_t hws_counter_id(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name != '\0'; name++)
        hash = (hash ^ (unsigned char)hws_fold(*name)) * 16777619U;
    return hash;
}

bool hws_has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    while (words != NULL && *words != '\0') {
        size_t found = strcspn(words, " ");
        if (found == length && memcmp(words, word, length) == 0)
            return true;
        words += found + (words[found] == ' ');
    }
    return false;
}

unsigned hws_defined_name_length(const char *item)
{
    size_t length = strcspn(item, "=/,{(");
    return item[length] == '=' ? (unsigned)length : 0;
}

size_t hws_next_list_item(const char **list, char *item, size_t size)
{
    const char *start = *list + strspn(*list, ", \t\r\n");
    bool slash_divides = hws_defined_name_length(start) > 0;
    bool in_pmu_terms = false;
    unsigned depth = 0;
    const char *end = start;
    for (; *end != '\0'; end++) {
        bool separates = *end == ',' || (*end == '\n' && !slash_divides);
        if (separates && depth == 0 && !in_pmu_terms)
            break;
        if (*end == '(' || *end == '{' || *end == '[')
            depth++;
        else if ((*end == ')' || *end == '}' || *end == ']') && depth > 0)
            depth--;
        else if (*end == '/' && !slash_divides)
            in_pmu_terms = !in_pmu_terms;
    }
    *list = end;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    size_t length = (size_t)(end - start);
    snprintf(item, size, "%.*s", (int)(length < size ? length : size), start);
    return length;
}
