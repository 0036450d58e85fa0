/* Importing. A pipe or an upload is first copied to a file, so that all of it is checked before any is
 * stored. */
#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "export/export.h"
#include "export/scratch_file.h"
#include "storage/transfer.h"
#include "support/quantity.h"

/* The store needs as much again, and a recording must not find the disk full. */
static int64_t most_bytes(FILE *file)
{
    struct statvfs disk;
    int64_t half =
        fstatvfs(fileno(file), &disk) == 0 ? (int64_t)disk.f_bavail * (int64_t)disk.f_frsize / 2 : INT64_MAX;
    return half < IMPORT_MAX_STREAMED_BYTES ? half : IMPORT_MAX_STREAMED_BYTES;
}

/* So that a pipe of something else is refused at once, however long it is. */
static bool copy_head(import_source source, void *arg, FILE *file, problem *why)
{
    uint8_t head[STORE_FILE_HEAD_SIZE];
    size_t count = 0;
    for (ssize_t size; count < sizeof head && (size = source(arg, head + count, sizeof head - count)) > 0;)
        count += (size_t)size;
    store_error error;
    if (!store_check_file_head(head, count, &error))
        return refuse_store(why, &error);
    fwrite(head, 1, count, file);
    return true;
}

static bool copy_in(import_source source, void *arg, FILE *file, problem *why)
{
    char block[16 << 10];
    int64_t most = most_bytes(file);
    ssize_t size;
    for (int64_t copied = 0; (size = source(arg, block, sizeof block)) > 0;) {
        if ((copied += size) > most)
            return refuse(
                why, PROBLEM_TOO_LARGE, "free some space, or name the file to `hwscope import FILE`",
                "the file is larger than the %s that can be taken in", quantity((double)most, "bytes").text);
        if (fwrite(block, 1, (size_t)size, file) != (size_t)size)
            break;
    }
    if (size < 0)
        return refuse(why, PROBLEM_BAD_FILE, "check it, and try again",
                      "the file could not be read to its end");
    if (size > 0 || fseek(file, 0, SEEK_SET) != 0)
        return refuse(why, PROBLEM_STORAGE, "free some space", "cannot keep the file while it is checked: %s",
                      strerror(errno));
    return true;
}

cJSON *import_file(store *sessions, FILE *file, problem *why)
{
    import_result result = {0};
    cJSON *session =
        sessions_import(sessions, file, &result, why) ? sessions_get(sessions, result.id, why) : NULL;
    json_add_flag(session, "duplicate", result.was_here && !result.merged);
    json_add_flag(session, "merged", result.merged);
    return session;
}

cJSON *import_session(store *sessions, import_source source, void *arg, problem *why)
{
    char path[PATH_MAX];
    FILE *file = scratch_file_open(sessions, path, why);
    if (file == NULL)
        return NULL;
    unlink(path);
    cJSON *session = copy_head(source, arg, file, why) && copy_in(source, arg, file, why)
                         ? import_file(sessions, file, why)
                         : NULL;
    fclose(file);
    return session;
}
