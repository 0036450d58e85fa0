#include "profile/symbols/build_ids.h"

#include "support/array.h"

enum { MOST_MODULES = 1024 };

const char *build_id_for(build_ids *known, const hws_named_frame *frame)
{
    if (*frame->build_id != '\0' || *frame->name != '\0' || *frame->module != '/')
        return frame->build_id;
    for (size_t at = 0; at < known->count; at++)
        if (strcmp(known->items[at].path, frame->module) == 0)
            return known->items[at].id;
    char *path = known->count < MOST_MODULES ? strdup(frame->module) : NULL;
    struct known_build_id *added = path != NULL ? ARRAY_ADD(known->items, known->count) : NULL;
    if (added == NULL) {
        free(path);
        return "";
    }
    added->path = path;
    elf_file *file = elf_open_named(path);
    if (file != NULL)
        memcpy(added->id, file->build_id, sizeof added->id);
    elf_close(file);
    return added->id;
}

void build_ids_free(build_ids *known)
{
    for (size_t at = 0; at < known->count; at++)
        free(known->items[at].path);
    free(known->items);
}
