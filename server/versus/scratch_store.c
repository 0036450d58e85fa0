#include "versus/scratch_store.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

#include "measure/machine.h"

store *scratch_store_open(scratch_store *self, problem *why)
{
    const char *parent = getenv("TMPDIR");
    if (parent == NULL || *parent == '\0')
        parent = runs_on_android() ? "/data/local/tmp" : "/tmp";
    snprintf(self->folder, sizeof self->folder, "%s/hwscope-XXXXXX", parent);
    if (mkdtemp(self->folder) == NULL) {
        self->folder[0] = '\0';
        problem_set(why, PROBLEM_STORAGE, "set TMPDIR to a folder that you may write to",
                    "cannot make a folder in %s: %s", parent, strerror(errno));
        return NULL;
    }
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/runs.db", self->folder);
    return self->sessions = sessions_open(path, true, why);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

void scratch_store_remove(scratch_store *self)
{
    sessions_close(self->sessions);
    if (self->folder[0] != '\0')
        nftw(self->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
