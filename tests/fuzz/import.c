/* Exported files, and every question about a session that came from one. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "bytes.h"
#include "query/samples.h"
#include "session/sessions.h"

static char folder[] = "/tmp/hwscope-fuzz-XXXXXX";
static char path[64];
static store *sessions;

static void remove_store(void)
{
    sessions_close(sessions);
    unlink(path);
    snprintf(path, sizeof path, "%s/sessions.db.lock", folder);
    unlink(path);
    rmdir(folder);
}

static void ask_everything(int64_t id)
{
    problem why;
    const session_query queries[] = {{id, NULL, NAN, NAN, 7}, {id, "x=cycles/frame.count,cycles", 3, 900, 0}};
    for (size_t at = 0; at < 2; at++) {
        cJSON_Delete(sessions_summary(sessions, &queries[at], &why));
        text points = {0};
        sessions_write_samples(sessions, &queries[at], &points, &why);
        text_finish(&points);
        cJSON_Delete(sessions_events(sessions, &queries[at], &why));
    }
    cJSON *session = sessions_get(sessions, id, &why);
    if (session == NULL || !sessions_delete(sessions, id, &why))
        abort();
    cJSON_Delete(session);
}

/* The file's checksum is made true, or the importer would look no further. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    problem why;
    if (sessions == NULL) {
        snprintf(path, sizeof path, "%s/sessions.db", mkdtemp(folder));
        sessions = sessions_open(path, true, &why);
        atexit(remove_store);
    }
    byte_buffer bytes = {0};
    buffer_append(&bytes, data, size < 4 ? size : size - 4);
    buffer_add_crc(&bytes, 0);
    FILE *file = fmemopen(bytes.data, bytes.size, "rb");
    import_result result;
    if (sessions_import(sessions, file, &result, &why))
        ask_everything(result.id);
    int64_t id;
    if (sessions_resolve(sessions, "latest", &id, &why))
        abort();
    fclose(file);
    buffer_free(&bytes);
    return 0;
}
