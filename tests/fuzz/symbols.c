/* Whatever a profiled program may map or write: an ELF file, an APK, a JIT's map, or a mangled name. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "profile/symbols/elf_symbols.h"
#include "profile/symbols/jit_map.h"

static void check(bool is_found, const symbol *found, uint64_t address)
{
    if (is_found && (address - found->start >= found->size || strlen(found->name) >= sizeof found->name))
        abort();
}

static void read_elf(elf_file *file)
{
    if (file == NULL)
        return;
    elf_section(file, ".eh_frame");
    elf_symbols *symbols = elf_symbols_open(file, NULL);
    for (size_t at = 0; at < file->segment_count; at++)
        for (uint64_t step = 0; step < 256; step += 32) {
            uint64_t address = file->entry;
            symbol found;
            elf_address_of(file, file->base + file->segments[at].p_offset + step, &address);
            elf_read_address(file, address, &(uint64_t){0}, sizeof(uint64_t));
            check(elf_symbols_find(symbols, address, &found), &found, address);
        }
    elf_symbols_close(symbols);
    elf_close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static elf_cache *cache;
    cache = cache != NULL ? cache : elf_cache_new();
    int fd = memfd_create("input", 0);
    if (write(fd, data, size) != (ssize_t)size)
        abort();
    read_elf(elf_open(dup(fd), size / 2, cache));
    jit_map *map = jit_map_open_file(fd);
    symbol found;
    check(jit_map_find(map, 0x1000, &found), &found, 0x1000);
    jit_map_close(map);
    char *name = strndup((const char *)data, size);
    demangle_name(name, found.name);
    free(name);
    return 0;
}
