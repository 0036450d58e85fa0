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

/* perf's other names for CPU events. */
static const char *const aliases[][2] = {
    {"cpu-cycles", "cycles"},
    {"branch-instructions", "branches"},
    {"idle-cycles-frontend", "stalled-cycles-frontend"},
    {"idle-cycles-backend", "stalled-cycles-backend"},
    {"cs", "context-switches"},
    {"migrations", "cpu-migrations"},
    {"faults", "page-faults"},
};

/* What follows `start` in `name`, or NULL. */
static const char *after(const char *name, const char *start)
{
    for (; *start != '\0'; name++, start++)
        if (hws_fold(*name) != hws_fold(*start))
            return NULL;
    return name;
}

bool hws_other_spelling(const char *name, bool to_alias, char out[HWS_NAME_SIZE])
{
    const char *bare = after(name, "cpu.") != NULL ? after(name, "cpu.") : name;
    for (size_t at = 0; at < sizeof aliases / sizeof *aliases; at++) {
        const char *rest = after(bare, aliases[at][to_alias]);
        if (rest != NULL && (*rest == '\0' || *rest == ':' || *rest == '@'))
            return snprintf(out, HWS_NAME_SIZE, "cpu.%s%s", aliases[at][!to_alias], rest) < HWS_NAME_SIZE;
    }
    return false;
}

uint32_t hws_counter_id(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name != '\0'; name++)
        hash = (hash ^ (unsigned char)hws_fold(*name)) * 16777619U;
    return hash;
}

static bool has_id_with_or_without_domain(const char *name, uint32_t id)
{
    const char *dot = strchr(name, '.');
    return hws_counter_id(name) == id || (dot != NULL && hws_counter_id(dot + 1) == id);
}

bool hws_name_has_id(const char *name, uint32_t id)
{
    char alias[HWS_NAME_SIZE];
    return has_id_with_or_without_domain(name, id) ||
           (hws_other_spelling(name, true, alias) && has_id_with_or_without_domain(alias, id));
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
