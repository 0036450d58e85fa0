/* Opening a store, and finding, listing, importing and deleting its sessions. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "storage/transfer.h"

bool refuse_store(problem *why, const store_error *error)
{
    static const problem_code codes[] = {
        [STORE_OK] = PROBLEM_FAILED,         [STORE_NO_SESSION] = PROBLEM_NOT_FOUND,
        [STORE_CONFLICT] = PROBLEM_CONFLICT, [STORE_BAD_FILE] = PROBLEM_BAD_FILE,
        [STORE_DISK] = PROBLEM_STORAGE,      [STORE_BUSY] = PROBLEM_BUSY,
        [STORE_NO_MEMORY] = PROBLEM_FAILED};
    return refuse(why, codes[error->status], error->hint, "%s", error->message);
}

store *sessions_open(const char *path, bool create, problem *why)
{
    store_error error;
    store *sessions = store_open(path, create, &error);
    if (sessions == NULL)
        refuse_store(why, &error);
    return sessions;
}

void sessions_close(store *sessions)
{
    store_close(sessions);
}

static bool take_newest(void *id, const store_session *session)
{
    *(int64_t *)id = session->id;
    return false;
}

static bool take_recording(void *id, const store_session *session)
{
    return session->state != STORE_RECORDING || take_newest(id, session);
}

static bool find_id(store *sessions, store_session_visitor take, int64_t *id, problem *why)
{
    store_error error;
    *id = 0;
    return store_list(sessions, take, id, &error) || refuse_store(why, &error);
}

bool sessions_identify(store *sessions, const char *id_text, int64_t latest, int64_t *id, problem *why)
{
    *id = latest;
    const char *word = id_text + strspn(id_text, " \t");
    size_t length = strcspn(word, " \t\r\n");
    bool is_one_word = word[length + strspn(word + length, " \t\r\n")] == '\0';
    if (is_one_word && length == 6 && strncasecmp(word, "latest", length) == 0)
        return (latest != 0 || find_id(sessions, take_newest, id, why)) &&
               (*id != 0 || refuse(why, PROBLEM_NOT_FOUND, "make one with `hwscope record`",
                                   "there are no sessions yet"));
    if (!is_one_word || length == 0 || length > 18 || strspn(word, "0123456789") != length)
        return refuse(why, PROBLEM_NOT_FOUND, "give a number from `hwscope sessions`, or latest",
                      "there is no session \"%.80s\"", id_text);
    *id = strtoll(word, NULL, 10);
    return true;
}

bool sessions_resolve(store *sessions, const char *id_text, int64_t *id, problem *why)
{
    if (!sessions_identify(sessions, id_text, 0, id, why))
        return false;
    store_error error;
    store_view *view = store_view_open(sessions, *id, &error);
    store_view_close(view);
    return view != NULL || refuse_store(why, &error);
}

bool sessions_recording(store *sessions, int64_t *id, problem *why)
{
    return find_id(sessions, take_recording, id, why) &&
           (*id != 0 || refuse(why, PROBLEM_CONFLICT, "start one with `hwscope record`, in the same store",
                               "no session is recording"));
}

typedef struct {
    cJSON *rows;
    const char *search;
} listing;

static bool has_word(const cJSON *row, const char *word)
{
    const cJSON *tag;
    cJSON_ArrayForEach (tag, json_get(row, "tags"))
        if (strcasestr(json_text(tag, NULL, ""), word) != NULL)
            return true;
    return strcasestr(json_text(row, "name", ""), word) || strcasestr(json_text(row, "notes", ""), word);
}

static bool has_all_words(const cJSON *row, const char *search)
{
    char word[MAX_SEARCH_LENGTH + 1];
    for (size_t length; *(search += strspn(search, " \t\r\n,")) != '\0'; search += length) {
        length = strcspn(search, " \t\r\n,");
        snprintf(word, sizeof word, "%.*s", (int)length, search);
        if (!has_word(row, word))
            return false;
    }
    return true;
}

static bool list_session(void *arg, const store_session *session)
{
    const listing *list = arg;
    cJSON *row = session_row_json(session);
    if (has_all_words(row, list->search))
        json_add(list->rows, NULL, row);
    else
        cJSON_Delete(row);
    return true;
}

cJSON *sessions_list(store *sessions, const char *search, problem *why)
{
    cJSON *document = cJSON_CreateObject();
    listing list = {json_add_array(document, "sessions"), search != NULL ? search : ""};
    store_error error;
    if (list.rows == NULL)
        (void)refuse_memory(why);
    else if (strlen(list.search) > MAX_SEARCH_LENGTH)
        problem_set(why, PROBLEM_INVALID, "search for a few words", "the search is longer than %d bytes",
                    MAX_SEARCH_LENGTH);
    else if (store_list(sessions, list_session, &list, &error) || refuse_store(why, &error))
        return document;
    cJSON_Delete(document);
    return NULL;
}

cJSON *sessions_get(store *sessions, int64_t id, problem *why)
{
    reader *source = reader_open(sessions, id, why);
    cJSON *session = source != NULL ? reader_describe(source, why) : NULL;
    reader_close(source);
    return session;
}

bool sessions_delete(store *sessions, int64_t id, problem *why)
{
    store_error error;
    return store_delete(sessions, id, &error) || refuse_store(why, &error);
}

bool sessions_ask_to_stop(store *sessions, int64_t id, problem *why)
{
    store_error error;
    return store_ask_to_stop(sessions, id, &error) || refuse_store(why, &error);
}

bool sessions_import(store *sessions, FILE *file, int64_t *id, bool *duplicate, problem *why)
{
    store_import import = {.file = file, .accept = reader_accepts};
    store_error error;
    if (!store_import_file(sessions, &import, &error))
        return refuse_store(why, &error);
    *id = import.id;
    *duplicate = import.duplicate;
    return true;
}

cJSON *sessions_backup(store *sessions, const char *path, problem *why)
{
    store_error error;
    if (!store_backup(sessions, path, &error)) {
        refuse_store(why, &error);
        return NULL;
    }
    cJSON *answer = cJSON_CreateObject();
    json_add_text(answer, "file", path);
    if (answer == NULL)
        (void)refuse_memory(why);
    return answer;
}

cJSON *sessions_restore(const char *path, const char *backup, problem *why)
{
    store_error error;
    char kept[PATH_MAX + 32];
    if (!store_restore(path, backup, kept, sizeof kept, &error)) {
        refuse_store(why, &error);
        return NULL;
    }
    cJSON *answer = cJSON_CreateObject();
    json_add_text(answer, "store", path);
    json_add_text(answer, "kept", *kept != '\0' ? kept : NULL);
    if (answer == NULL)
        (void)refuse_memory(why);
    return answer;
}

bool sessions_await_turn(store *sessions, problem *why)
{
    store_error error;
    return store_await_turn(sessions, &error) || refuse_store(why, &error);
}
