#include "profile/symbols/elf_symbols.h"

#include <limits.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/symbols/ranges.h"
#include "support/array.h"

enum {
    MOST_SYMBOLS = 1 << 23,
    MOST_FUNCTIONS = 1 << 21,
    LARGEST_PACKED = 8 << 20,
    LARGEST_UNPACKED = 64 << 20,
    MOST_DECODER_BYTES = 80 << 20,
    MOST_NEIGHBOURS = 32, /* Aliases and inner functions to look past. */
    SYMBOLS_A_READ = 512
};

/* A range's key is its symbol's index. */
typedef struct {
    const elf_file *file;
    const Elf64_Shdr *section;
    code_range *ranges;
    size_t count;
} symbol_table;

enum { FULL, DYNAMIC, TABLES };

struct elf_symbols {
    symbol_table tables[TABLES];
    elf_file *extra; /* The debug file, or the one that was packed inside. */
};

static size_t symbol_size(const elf_file *file)
{
    return file->is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

static Elf64_Sym widen(const elf_file *file, const uint8_t *bytes)
{
    Elf64_Sym wide;
    Elf32_Sym s;
    if (file->is_64_bit)
        return *(Elf64_Sym *)memcpy(&wide, bytes, sizeof wide);
    memcpy(&s, bytes, sizeof s);
    return (Elf64_Sym){s.st_name, s.st_info, s.st_other, s.st_shndx, s.st_value, s.st_size};
}

/* Assembly often leaves a function's type out. With no size either, only its first byte is known to be its.
 */
static void add_symbol(symbol_table *table, Elf64_Sym found, uint32_t index)
{
    const elf_file *file = table->file;
    unsigned type = ELF64_ST_TYPE(found.st_info);
    bool is_code = found.st_shndx < file->section_count &&
                   (file->sections[found.st_shndx].sh_flags & SHF_EXECINSTR) != 0;
    bool is_function =
        type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && found.st_size > 0 && is_code);
    if (!is_function || found.st_shndx == SHN_UNDEF || found.st_name == 0 || found.st_size > UINT32_MAX ||
        table->count == MOST_FUNCTIONS || !ARRAY_GROW(table->ranges, table->count))
        return;
    uint64_t thumb_bit = file->machine == EM_ARM ? 1 : 0;
    table->ranges[table->count++] =
        (code_range){found.st_value & ~thumb_bit, found.st_size > 0 ? (uint32_t)found.st_size : 1, index};
}

static bool read_table(symbol_table *table, const elf_file *file, uint32_t type)
{
    const Elf64_Shdr *section = NULL;
    for (size_t at = 0; section == NULL && at < file->section_count; at++)
        if (file->sections[at].sh_type == type && file->sections[at].sh_link < file->section_count)
            section = &file->sections[at];
    if (section == NULL)
        return false;
    *table = (symbol_table){file, section};
    size_t size = symbol_size(file);
    size_t total = section->sh_size / size < MOST_SYMBOLS ? (size_t)(section->sh_size / size) : MOST_SYMBOLS;
    for (size_t first = 0; first < total; first += SYMBOLS_A_READ) {
        uint8_t bytes[SYMBOLS_A_READ * sizeof(Elf64_Sym)];
        size_t count = total - first < SYMBOLS_A_READ ? total - first : SYMBOLS_A_READ;
        if (!elf_read(file, section->sh_offset + first * size, bytes, count * size))
            break;
        for (size_t at = 0; at < count; at++)
            add_symbol(table, widen(file, bytes + at * size), (uint32_t)(first + at));
    }
    sort_ranges(table->ranges, table->count);
    return table->count > 0;
}

static elf_file *open_debug_file(const elf_file *file, const char *root)
{
    char path[PATH_MAX];
    if (root == NULL || strlen(file->build_id) <= 2)
        return NULL;
    snprintf(path, sizeof path, "%s/usr/lib/debug/.build-id/%.2s/%s.debug", root, file->build_id,
             file->build_id + 2);
    elf_file *debug = elf_open_path(path, 0, file->cache);
    if (debug != NULL && strcmp(debug->build_id, file->build_id) == 0)
        return debug;
    elf_close(debug);
    return NULL;
}

static elf_file *unpack_debug_data(const elf_file *file)
{
    const Elf64_Shdr *section = elf_section(file, ".gnu_debugdata");
    size_t size = section != NULL && section->sh_size <= LARGEST_PACKED ? (size_t)section->sh_size : 0;
    uint8_t *packed = size > 0 ? malloc(size) : NULL;
    bool is_read = packed != NULL && elf_read(file, section->sh_offset, packed, size);
    elf_file *unpacked = NULL;
    lzma_ret result = LZMA_BUF_ERROR;
    for (size_t room = LARGEST_UNPACKED >> 4; is_read && result == LZMA_BUF_ERROR && room <= LARGEST_UNPACKED;
         room <<= 2) {
        uint8_t *bytes = malloc(room);
        size_t length = 0;
        result = bytes == NULL ? LZMA_MEM_ERROR
                               : lzma_stream_buffer_decode(&(uint64_t){MOST_DECODER_BYTES}, 0, NULL, packed,
                                                           &(size_t){0}, size, bytes, &length, room);
        unpacked = result == LZMA_OK ? elf_open_memory(bytes, length) : NULL;
        free(bytes);
    }
    free(packed);
    return unpacked;
}

static bool take_extra(elf_symbols *symbols, elf_file *extra)
{
    if (extra != NULL && read_table(&symbols->tables[FULL], extra, SHT_SYMTAB))
        symbols->extra = extra;
    else
        elf_close(extra);
    return symbols->extra != NULL;
}

elf_symbols *elf_symbols_open(const elf_file *file, const char *root)
{
    elf_symbols *symbols = calloc(1, sizeof *symbols);
    if (symbols == NULL)
        return NULL;
    if (!read_table(&symbols->tables[FULL], file, SHT_SYMTAB) &&
        !take_extra(symbols, open_debug_file(file, root)) && !take_extra(symbols, open_debug_file(file, "")))
        take_extra(symbols, unpack_debug_data(file));
    read_table(&symbols->tables[DYNAMIC], file, SHT_DYNSYM);
    return symbols;
}

void elf_symbols_close(elf_symbols *symbols)
{
    if (symbols == NULL)
        return;
    for (int at = 0; at < TABLES; at++)
        free(symbols->tables[at].ranges);
    elf_close(symbols->extra);
    free(symbols);
}

/* Of a function's aliases, the one that programs call: "read" and not "__libc_read" or "__GI_read". Gives 0
 * if it has no name, and otherwise more for a better one. */
static int read_name(const symbol_table *table, const code_range *range, char name[SYMBOL_NAME_SIZE])
{
    const elf_file *file = table->file;
    uint8_t bytes[sizeof(Elf64_Sym)];
    if (!elf_read(file, table->section->sh_offset + (uint64_t)range->key * symbol_size(file), bytes,
                  symbol_size(file)))
        return 0;
    Elf64_Sym found = widen(file, bytes);
    elf_read_text(file, &file->sections[table->section->sh_link], found.st_name, name, SYMBOL_NAME_SIZE);
    const char *version = strchr(name, '@');
    bool is_current = version == NULL || version[1] == '@';
    size_t underscores = strspn(name, "_");
    int plainness = underscores < 3 ? 3 - (int)underscores : 0;
    int rank = 1 + 8 * is_current + 4 * (ELF64_ST_BIND(found.st_info) != STB_LOCAL) + plainness;
    return *name == '\0' ? 0 : rank * SYMBOL_NAME_SIZE - (int)strcspn(name, "@");
}

static bool find_in(const symbol_table *table, uint64_t address, symbol *out)
{
    size_t end = ranges_up_to(table->ranges, table->count, address);
    char best[SYMBOL_NAME_SIZE];
    int best_rank = 0;
    for (size_t at = end; at > 0 && end - at < MOST_NEIGHBOURS; at--) {
        const code_range *range = &table->ranges[at - 1];
        if (best_rank > 0 && range->start != out->start)
            break;
        int rank = range_holds(range, address) ? read_name(table, range, out->name) : 0;
        if (rank > 0 && rank >= best_rank) {
            best_rank = rank;
            memcpy(best, out->name, sizeof best);
            out->start = range->start;
            out->size = range->size;
        }
    }
    if (best_rank > 0)
        demangle_name(best, out->name);
    return best_rank > 0;
}

bool elf_symbols_find(const elf_symbols *symbols, uint64_t address, symbol *out)
{
    return symbols != NULL && (find_in(&symbols->tables[FULL], address, out) ||
                               find_in(&symbols->tables[DYNAMIC], address, out));
}
