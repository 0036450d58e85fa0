#include "profile/unwind/tables.h"

#include <stdlib.h>
#include <string.h>

#include "support/array.h"

enum { INDEX_HEAD_SIZE = 12, MOST_BUILT = 1 << 20 };

/* As in .eh_frame_hdr. */
typedef struct table_entry {
    int32_t start;
    int32_t description;
} entry;

/* Version 1, with the encodings that every linker uses. */
static bool read_header(unwind_tables *tables)
{
    const Elf64_Phdr *segment = elf_segment(tables->file, PT_GNU_EH_FRAME);
    struct {
        uint8_t form[4];
        int32_t section;
        uint32_t count;
    } header;
    if (segment == NULL || !elf_read_address(tables->file, segment->p_vaddr, &header, INDEX_HEAD_SIZE) ||
        memcmp(header.form, "\x01\x1b\x03\x3b", sizeof header.form) != 0)
        return false;
    tables->header = segment->p_vaddr;
    tables->count = header.count;
    return true;
}

static int by_start(const void *a, const void *b)
{
    int32_t left = ((const entry *)a)->start;
    int32_t right = ((const entry *)b)->start;
    return (left > right) - (left < right);
}

static void build_index(unwind_tables *tables, const unwind_engine *engine, void *space)
{
    const Elf64_Shdr *section = elf_section(tables->file, ".eh_frame");
    if (section == NULL)
        return;
    tables->header = section->sh_addr;
    struct {
        uint32_t length;
        uint32_t common; /* 0 in a common entry, which describes no code. */
    } head;
    for (uint64_t at = 0, seen = 0;
         at < section->sh_size && seen < MOST_BUILT &&
         elf_read_address(tables->file, section->sh_addr + at, &head, sizeof head) && head.length != 0;
         at += sizeof head.length + (uint64_t)head.length, seen++) {
        frame_description one = {section->sh_addr + at};
        entry *added = head.common != 0 && engine->describe(space, tables->file, &one)
                           ? ARRAY_ADD(tables->built, tables->count)
                           : NULL;
        if (added != NULL)
            *added = (entry){(int32_t)(one.start - tables->header), (int32_t)at};
    }
    if (tables->built != NULL)
        qsort(tables->built, tables->count, sizeof *tables->built, by_start);
}

static bool read_entry(const unwind_tables *tables, size_t index, entry *out)
{
    if (tables->built != NULL)
        *out = tables->built[index];
    return tables->built != NULL ||
           elf_read_address(tables->file, tables->header + INDEX_HEAD_SIZE + index * sizeof *out, out,
                            sizeof *out);
}

bool unwind_tables_find(unwind_tables *tables, const unwind_engine *engine, void *space, uint64_t address,
                        frame_description *out)
{
    if (engine->describe == NULL)
        return false;
    if (!tables->is_indexed && !read_header(tables))
        build_index(tables, engine, space);
    tables->is_indexed = true;
    int64_t wanted = (int64_t)(address - tables->header);
    size_t low = 0;
    entry found;
    for (size_t high = tables->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (!read_entry(tables, middle, &found))
            return false;
        if (found.start <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0 || !read_entry(tables, low - 1, &found))
        return false;
    out->at = tables->header + (uint64_t)(int64_t)found.description;
    return engine->describe(space, tables->file, out) && address >= out->start && address < out->end;
}

void unwind_tables_free(unwind_tables *tables)
{
    free(tables->built);
    *tables = (unwind_tables){0};
}
