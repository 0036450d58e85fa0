#include "support/scratch.h"

#include <check.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[] = "/tmp/hwscope-test-XXXXXX";
static pid_t owner;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

static void remove_root(void)
{
    if (getpid() == owner)
        nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    static char folders[1024][40];
    static unsigned count;
    if (owner == 0) {
        ck_assert_ptr_nonnull(mkdtemp(root));
        owner = getpid();
        atexit(remove_root);
    }
    char *folder = folders[count % 1024];
    snprintf(folder, sizeof folders[0], "%s/%u", root, count++);
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    return folder;
}

void scratch_write(const char *folder, const char *path, const char *text)
{
    char full[PATH_MAX];
    snprintf(full, sizeof full, "%s/%s", folder, path);
    for (char *slash = strchr(full + strlen(folder), '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(full, 0700);
        *slash = '/';
    }
    FILE *file = fopen(full, "w");
    ck_assert_msg(file != NULL, "cannot write %s", full);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}
