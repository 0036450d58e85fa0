/* Importing from a pipe or an upload, which is first copied to a file so that all of it can be checked. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "analysis/export.h"
#include "analysis/export/scratch_file.h"

static bool copy_in(import_source source, void *arg, FILE *file, problem *why)
{
    char block[16 << 10];
    ssize_t size;
    while ((size = source(arg, block, sizeof block)) > 0)
        if (fwrite(block, 1, (size_t)size, file) != (size_t)size)
            break;
    if (size < 0)
        return refuse(why, PROBLEM_BAD_FILE, "send it again", "the file could not be read to its end");
    if (size > 0 || fseek(file, 0, SEEK_SET) != 0)
        return refuse(why, PROBLEM_STORAGE, "free some space", "cannot keep the file while it is checked: %s",
                      strerror(errno));
    return true;
}

cJSON *import_session(store *sessions, import_source source, void *arg, problem *why)
{
    char path[PATH_MAX];
    FILE *file = scratch_file_open(sessions, path, why);
    if (file == NULL)
        return NULL;
    unlink(path);
    int64_t id = 0;
    bool duplicate = false;
    bool imported = copy_in(source, arg, file, why) && sessions_import(sessions, file, &id, &duplicate, why);
    fclose(file);
    cJSON *session = imported ? sessions_get(sessions, id, why) : NULL;
    json_add_flag(session, "duplicate", duplicate);
    return session;
}
