/* The list of sessions, and searching it. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "session/parts.h"

#define SEPARATORS L" \t\r\n,"

typedef struct {
    cJSON *rows;
    wchar_t *search;
    bool out_of_memory;
} listing;

/* Without letter case, by the thread's locale. Upper case first, since a letter can have two lower forms. */
static wchar_t *fold(const char *words)
{
    size_t left = strlen(words);
    wchar_t *folded = calloc(left + 1, sizeof *folded);
    for (wchar_t *to = folded; folded != NULL && left > 0;) {
        wchar_t letter;
        size_t size = mbrtowc(&letter, words, left, &(mbstate_t){0});
        if (size > left) {
            letter = (unsigned char)*words;
            size = 1;
        }
        letter = (wchar_t)towlower(towupper((wint_t)letter));
        if (letter == L'\u00DF') /* Its upper case is two letters. */
            *to++ = letter = L's';
        *to++ = letter;
        words += size;
        left -= size;
    }
    return folded;
}

static bool is_id(const wchar_t *word, int64_t id)
{
    wchar_t *end;
    word += *word == L'#';
    return iswdigit((wint_t)*word) && wcstoll(word, &end, 10) == id && *end == L'\0';
}

static bool matches(listing *list, const cJSON *row)
{
    text all = {0};
    text_printf(&all, "%s\n%s", json_text(row, "name", ""), json_text(row, "notes", ""));
    const cJSON *tag;
    cJSON_ArrayForEach (tag, json_get(row, "tags"))
        text_printf(&all, "\n%s", json_text(tag, NULL, ""));
    wchar_t *folded = fold(text_string(&all));
    list->out_of_memory |= !text_finish(&all) || folded == NULL;

    bool found = folded != NULL;
    wchar_t word[MAX_SEARCH_LENGTH + 1];
    for (const wchar_t *at = list->search; found && *(at += wcsspn(at, SEPARATORS)) != L'\0';
         at += wcslen(word)) {
        size_t length = wcscspn(at, SEPARATORS);
        wmemcpy(word, at, length)[length] = L'\0';
        found = wcsstr(folded, word) != NULL || is_id(word, json_integer(row, "id", 0));
    }
    free(folded);
    return found;
}

static bool list_session(void *arg, const store_session *session)
{
    listing *list = arg;
    cJSON *row = session_row_json(session);
    if (*list->search == L'\0' || matches(list, row))
        json_add(list->rows, NULL, row);
    else
        cJSON_Delete(row);
    return true;
}

static bool list_matching(store *sessions, const char *search, cJSON *rows, problem *why)
{
    locale_t unicode = *search != '\0' ? newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0) : (locale_t)0;
    locale_t before = uselocale(unicode);
    listing list = {rows, fold(search)};
    store_error error;
    bool listed = (list.search != NULL || refuse_memory(why)) &&
                  (store_list(sessions, list_session, &list, &error) || refuse_store(why, &error)) &&
                  (!list.out_of_memory || refuse_memory(why));
    free(list.search);
    uselocale(before);
    if (unicode != (locale_t)0)
        freelocale(unicode);
    return listed;
}

cJSON *sessions_list(store *sessions, const char *search, problem *why)
{
    search = search != NULL ? search : "";
    cJSON *document = cJSON_CreateObject();
    cJSON *rows = json_add_array(document, "sessions");
    if (rows == NULL)
        (void)refuse_memory(why);
    else if (strlen(search) > MAX_SEARCH_LENGTH)
        problem_set(why, PROBLEM_INVALID, "search for a few words", "the search is longer than %d bytes",
                    MAX_SEARCH_LENGTH);
    else if (list_matching(sessions, search, rows, why))
        return document;
    cJSON_Delete(document);
    return NULL;
}
