/* Taking in an exported session. If the store has it already, what the file adds to it is merged in. */
#include <stdlib.h>
#include <string.h>

#include "session/parts.h"
#include "storage/transfer.h"

static bool has_tag(const cJSON *tags, const char *wanted)
{
    const cJSON *tag;
    cJSON_ArrayForEach (tag, tags)
        if (strcasecmp(json_text(tag, NULL, ""), wanted) == 0)
            return true;
    return false;
}

static void merge_tags(const cJSON *session, const char *from_file, cJSON *changes)
{
    cJSON *all = cJSON_Duplicate(json_get(session, "tags"), true);
    int before = cJSON_GetArraySize(all);
    cJSON *more = json_parse(from_file, strlen(from_file), "", &(problem){0});
    const cJSON *tag;
    cJSON_ArrayForEach (tag, more)
        if (cJSON_IsString(tag) && cJSON_GetArraySize(all) <= MAX_TAGS && !has_tag(all, tag->valuestring))
            json_add_text(all, NULL, tag->valuestring);
    cJSON_Delete(more);
    if (cJSON_GetArraySize(all) > before)
        json_add(changes, "tags", all);
    else
        cJSON_Delete(all);
}

static void merge_notes(const cJSON *session, const char *from_file, cJSON *changes)
{
    const char *here = json_text(session, "notes", "");
    char *there = valid_utf8(from_file);
    text both = {0};
    if (there != NULL && strstr(here, there) == NULL) {
        if (strstr(there, here) == NULL)
            text_printf(&both, "%s\n\n", here);
        text_add(&both, there);
        json_add_text(changes, "notes", text_string(&both));
    }
    text_finish(&both);
    free(there);
}

static bool merge_edits(store *sessions, store_import *import, problem *why)
{
    cJSON *session = sessions_get(sessions, import->id, why);
    if (session == NULL)
        return false;
    cJSON *changes = cJSON_CreateObject();
    merge_tags(session, import->tags, changes);
    merge_notes(session, import->notes, changes);
    cJSON_Delete(session);
    bool has_changes = cJSON_GetArraySize(changes) > 0;
    cJSON *edited = has_changes ? sessions_edit(sessions, import->id, changes, why) : NULL;
    import->merged |= has_changes;
    bool merged = edited != NULL || !has_changes;
    cJSON_Delete(edited);
    cJSON_Delete(changes);
    return merged;
}

bool sessions_import(store *sessions, FILE *file, import_result *out, problem *why)
{
    store_import import = {.file = file, .accept = reader_accepts};
    store_error error;
    bool imported = (store_import_file(sessions, &import, &error) || refuse_store(why, &error)) &&
                    (!import.duplicate || merge_edits(sessions, &import, why));
    *out = (import_result){import.id, import.duplicate, import.merged};
    free(import.notes);
    free(import.tags);
    return imported;
}
