#include "export/scratch_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

FILE *scratch_file_open(const store *sessions, char path[PATH_MAX], problem *why)
{
    const char *folder = getenv("TMPDIR");
    if (folder != NULL && *folder != '\0')
        snprintf(path, PATH_MAX, "%s/hwscope-XXXXXX", folder);
    else
        snprintf(path, PATH_MAX, "%s.scratch-XXXXXX", store_path(sessions));
    int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
    if (file != NULL)
        return file;
    problem_set(why, PROBLEM_STORAGE, "set TMPDIR to a folder that you may write to",
                "cannot make a scratch file: %s", strerror(errno));
    if (descriptor >= 0) {
        unlink(path);
        close(descriptor);
    }
    return NULL;
}
