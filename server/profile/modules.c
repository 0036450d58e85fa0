#include "profile/modules.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define DELETED " (deleted)"
#define VDSO "[vdso]"

/* An open module has up to two descriptors. */
enum { MOST_OPEN = 64, MOST_MODULES = 65536 };

module_set module_set_new(void)
{
    return (module_set){
        .by_identity = KEYED_TABLE(module *), .cache = elf_cache_new(), .began_s = time(NULL)};
}

static module *module_at(const module_set *set, size_t number)
{
    return *(module **)keyed_table_item(&set->by_identity, number);
}

module *module_of_mapping(module_set *set, const hws_process_change *mapping)
{
    const char *path = mapping->path;
    if ((path[0] != '/' || path[1] == '/') && strcmp(path, VDSO) != 0)
        return NULL;
    struct {
        uint64_t inode, generation, file_offset;
        char path[PATH_MAX];
    } key = {mapping->inode, mapping->generation, mapping->file_offset};
    size_t length = strnlen(path, sizeof key.path - 1);
    memcpy(key.path, path, length);
    size_t size = sizeof key - sizeof key.path + length;
    module **found = set->by_identity.count < MOST_MODULES ? keyed_table_add(&set->by_identity, &key, size)
                                                           : keyed_table_find(&set->by_identity, &key, size);
    if (found != NULL && *found == NULL && (*found = calloc(1, sizeof **found + length + 1)) != NULL) {
        **found = (module){keyed_table_number(found) + 1, mapping->inode, mapping->file_offset};
        memcpy((*found)->path, key.path, length + 1);
        char *mark = strstr((*found)->path, DELETED);
        (*found)->was_deleted = mark != NULL && mark[strlen(DELETED)] == '\0';
        if ((*found)->was_deleted)
            *mark = '\0';
    }
    return found != NULL ? *found : NULL;
}

static void close_module(module_set *set, module *one)
{
    if (one == NULL || one->file == NULL)
        return;
    unwind_tables_free(&one->tables);
    elf_symbols_close(one->symbols);
    elf_close(one->file);
    one->symbols = NULL;
    one->file = NULL;
    set->open_count--;
}

static void close_least_used(module_set *set)
{
    module *least = NULL;
    for (size_t at = 0; at < set->by_identity.count; at++) {
        module *one = module_at(set, at);
        if (one != NULL && one->file != NULL && (least == NULL || one->used_at < least->used_at))
            least = one;
    }
    close_module(set, least);
}

/* A rebuilt program has another inode. So can the same file through a stacked file system, which passes if it
 * is seen through the process and has not changed since the session began. */
static elf_file *open_if_same(const module_set *set, const module *one, const char *path,
                              int64_t unchanged_since_s)
{
    struct stat status;
    bool is_same =
        stat(path, &status) == 0 && (status.st_ino == one->inode || status.st_ctime < unchanged_since_s);
    return is_same ? elf_open_path(path, one->file_offset, set->cache) : NULL;
}

static elf_file *open_through(const module_set *set, const module *one, int tid, uint64_t start, uint64_t end)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, tid, start, end);
    elf_file *file = open_if_same(set, one, path, 0);
    snprintf(path, sizeof path, "/proc/%d/exe", tid);
    file = file != NULL ? file : open_if_same(set, one, path, 0);
    snprintf(path, sizeof path, "/proc/%d/root%s", tid, one->path);
    return file != NULL ? file : open_if_same(set, one, path, one->was_deleted ? 0 : set->began_s);
}

bool module_open(module_set *set, module *one, const int tids[2], uint64_t start, uint64_t end)
{
    one->used_at = ++set->clock;
    if (one->file != NULL || one->missing_for == tids[0])
        return one->file != NULL;
    if (set->open_count == MOST_OPEN)
        close_least_used(set);
    char root[32] = "";
    if (strcmp(one->path, VDSO) == 0)
        one->file = elf_open_vdso();
    for (int at = 0; one->file == NULL && at < 2; at++)
        if ((one->file = open_through(set, one, tids[at], start, end)) != NULL)
            snprintf(root, sizeof root, "/proc/%d/root", tids[at]);
    if (one->file == NULL && (one->file = open_if_same(set, one, one->path, 0)) == NULL) {
        one->missing_for = tids[0];
        return false;
    }
    one->symbols = elf_symbols_open(one->file, root[0] != '\0' ? root : NULL);
    one->tables = (unwind_tables){.file = one->file, .serial = one->serial};
    set->open_count++;
    return true;
}

const char *module_name(const module *one)
{
    const char *slash = strrchr(one->path, '/');
    return one->file != NULL && one->file->member[0] != '\0' ? one->file->member
           : slash != NULL                                   ? slash + 1
                                                             : one->path;
}

void module_set_free(module_set *set)
{
    for (size_t at = 0; at < set->by_identity.count; at++) {
        close_module(set, module_at(set, at));
        free(module_at(set, at));
    }
    keyed_table_free(&set->by_identity);
    elf_cache_free(set->cache);
}
