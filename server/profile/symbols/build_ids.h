/* The build ids of modules that another tool has named only by their paths, so that they can be named later.
 */
#ifndef PROFILE_SYMBOLS_BUILD_IDS_H
#define PROFILE_SYMBOLS_BUILD_IDS_H

#include "hwscope/stacks.h"
#include "profile/symbols/elf_file.h"

/* Start from all zero. */
typedef struct build_ids {
    struct known_build_id {
        char *path;
        char id[ELF_BUILD_ID_SIZE];
    } * items;
    size_t count;
} build_ids;

/* The frame's own if it has one or needs none. May be empty, and lasts until the next call. */
const char *build_id_for(build_ids *known, const hws_named_frame *frame);
void build_ids_free(build_ids *known);

#endif
