/* Opening a store, and finding and deleting its sessions. */
#include "session/sessions.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "storage/view.h"
#include "support/clock.h"

bool refuse_store(problem *why, const store_error *error)
{
    static const problem_code codes[] = {
        [STORE_OK] = PROBLEM_FAILED,         [STORE_NO_SESSION] = PROBLEM_NOT_FOUND,
        [STORE_CONFLICT] = PROBLEM_CONFLICT, [STORE_BAD_FILE] = PROBLEM_BAD_FILE,
        [STORE_DISK] = PROBLEM_STORAGE,      [STORE_BUSY] = PROBLEM_BUSY,
        [STORE_NO_MEMORY] = PROBLEM_FAILED};
    return refuse(why, codes[error->status], error->hint, "%s", error->message);
}

/* An upgrade holds the store's write lock, so only one thread is here at a time. */
static void tell_upgrade(const char *path, double share, const store_error *failure)
{
    static int64_t told_ns;
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    if (failure != NULL)
        fprintf(stderr, "The store stays as it was, and can be read: %s\n", failure->message);
    else if (share == 0)
        fprintf(stderr, "Upgrading %s to the current format, which older versions of hwscope cannot read\n",
                path);
    else if (share == 1 || now_ns - told_ns >= NS_PER_S / 2)
        fprintf(stderr, "Upgrading: %d%%\n", (int)(100 * share));
    else
        return;
    told_ns = now_ns;
}

store *sessions_open(const char *path, bool create, problem *why)
{
    store_error error;
    store *sessions = store_open_telling(path, create, tell_upgrade, &error);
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
