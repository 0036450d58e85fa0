/* A profiled program's unwind tables. The input is the place of a description in them, and the tables. */
#include <stdlib.h>
#include <string.h>

#include "profile/unwind/engine.h"

typedef struct {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    uint8_t tables[256];
} image;

static bool find(void *description, uint64_t address, frame_description *out)
{
    *out = *(frame_description *)description;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const unwind_engine *const engines[] = {UNWIND_ENGINES NULL};
    static void *space;
    static uint64_t serial;
    const unwind_engine *engine = engines[0];
    image bytes = {{ELFMAG "\2\1\1", ET_DYN, .e_version = 1, .e_phoff = sizeof(Elf64_Ehdr),
                    .e_phentsize = sizeof(Elf64_Phdr), .e_phnum = 1},
                   {PT_LOAD, PF_R | PF_X, .p_filesz = sizeof bytes, .p_memsz = sizeof bytes}};
    if (engine == NULL || engine->describe == NULL || size == 0 || size > sizeof bytes.tables)
        return 0;
    memcpy(bytes.tables, data + 1, size - 1);
    elf_file *file = elf_open_memory(&bytes, sizeof bytes);
    if (file == NULL || (space == NULL && (space = engine->open()) == NULL))
        abort();
    frame_description description = {offsetof(image, tables) + data[0]};
    uint64_t registers[MOST_REGISTERS] = {0};
    registers[engine->sp] = registers[engine->fp] = 0x7000;
    if (engine->describe(space, file, &description))
        engine->step(space, &(frame_step){file, ++serial, 0, description.end - 1, find, &description, data,
                                          0x7000, size, registers});
    elf_close(file);
    return 0;
}
