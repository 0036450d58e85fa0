#include "profile/symbols/late_names.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/symbols/elf_symbols.h"
#include "session/parts.h"
#include "session/stacks.h"
#include "storage/records.h"
#include "support/array.h"

typedef struct {
    function_table functions;
    store_blob *named;
    size_t count;
    bool is_out_of_memory;
} naming;

static bool lacks_name(const stack_function *function)
{
    return function->name != NULL && !function->is_named && function->role == FUNCTION_USER;
}

static void take_names(naming *self, const elf_file *file)
{
    elf_symbols *symbols = NULL;
    for (uint32_t at = 0; at < self->functions.count && *file->build_id != '\0'; at++) {
        stack_function *function = &self->functions.items[at];
        if (!lacks_name(function) || strcmp(function->build_id, file->build_id) != 0)
            continue;
        symbols = symbols != NULL ? symbols : elf_symbols_open(file, NULL);
        symbol found;
        if (!elf_symbols_find(symbols, function->address, &found))
            continue;
        store_blob *blob = ARRAY_ADD(self->named, self->count);
        function->is_named = blob != NULL && (blob->name = strdup(found.name)) != NULL;
        self->is_out_of_memory |= !function->is_named;
        if (blob != NULL)
            blob->id = function->blob_id;
    }
    elf_symbols_close(symbols);
}

/* Links to files are followed, as a .build-id folder is made of them. Links to folders could lead in a
 * circle. */
static void search(naming *self, const char *path,
                   bool is_top) /* NOLINT(misc-no-recursion): PATH_MAX ends it. */
{
    struct stat facts;
    if ((is_top ? stat(path, &facts) : lstat(path, &facts)) != 0)
        return;
    elf_file *file = elf_open_path(path, 0, NULL);
    if (file != NULL)
        take_names(self, file);
    elf_close(file);
    DIR *folder = S_ISDIR(facts.st_mode) ? opendir(path) : NULL;
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        char *inner;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            asprintf(&inner, "%s/%s", path, entry->d_name) < 0)
            continue;
        search(self, inner, false);
        free(inner);
    }
    if (folder != NULL)
        closedir(folder);
}

bool name_functions_from(store *sessions, int64_t id, const char *path, late_names *out, problem *why)
{
    *out = (late_names){0};
    if (access(path, R_OK) != 0)
        return refuse(why, PROBLEM_INVALID, "name a folder that holds the unstripped programs and libraries",
                      "cannot read %s: %s", path, strerror(errno));
    reader *source = reader_open(sessions, id, why);
    if (source == NULL)
        return false;
    naming self = {reader_functions(source)};
    bool succeeded = reader_succeeded(source, why);
    reader_close(source);
    for (uint32_t at = 0; at < self.functions.count; at++)
        out->unnamed += lacks_name(&self.functions.items[at]);
    if (succeeded && out->unnamed > 0)
        search(&self, path, true);
    store_error error;
    if (succeeded && self.is_out_of_memory)
        succeeded = refuse_memory(why);
    if (succeeded && self.count > 0 && !store_name_blobs(sessions, id, self.named, self.count, &error))
        succeeded = refuse_store(why, &error);
    out->named = self.count;
    for (size_t at = 0; at < self.count; at++)
        free((char *)self.named[at].name);
    free(self.named);
    function_table_free(&self.functions);
    return succeeded;
}
