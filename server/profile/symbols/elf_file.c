#include "profile/symbols/elf_file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/symbols/archive.h"

enum { PAGE_BYTES = 4096, CACHED_PAGES = 1024, MOST_SECTIONS = 4096, MOST_NOTES = 64 };

typedef struct {
    uint64_t serial; /* Its file's. 0 while it is empty. */
    uint64_t number;
    size_t length;
} page_tag;

struct elf_cache {
    uint64_t serials;
    page_tag tags[CACHED_PAGES];
    uint8_t pages[CACHED_PAGES][PAGE_BYTES];
};

elf_cache *elf_cache_new(void)
{
    return calloc(1, sizeof(elf_cache));
}

void elf_cache_free(elf_cache *cache)
{
    free(cache);
}

static bool read_cached(const elf_file *file, uint64_t offset, uint8_t *out, size_t size)
{
    while (size > 0) {
        uint64_t number = offset / PAGE_BYTES;
        size_t slot = (size_t)((number + file->serial * 389) % CACHED_PAGES);
        page_tag *tag = &file->cache->tags[slot];
        if (tag->serial != file->serial || tag->number != number) {
            ssize_t length = pread(file->fd, file->cache->pages[slot], PAGE_BYTES,
                                   (off_t)(file->base + number * PAGE_BYTES));
            *tag = (page_tag){file->serial, number, length > 0 ? (size_t)length : 0};
        }
        size_t from = (size_t)(offset % PAGE_BYTES);
        size_t part = size < PAGE_BYTES - from ? size : PAGE_BYTES - from;
        if (from + part > tag->length)
            return false;
        memcpy(out, file->cache->pages[slot] + from, part);
        out += part;
        offset += part;
        size -= part;
    }
    return true;
}

static bool is_within(uint64_t offset, uint64_t size, uint64_t whole)
{
    return offset <= whole && size <= whole - offset;
}

bool elf_read(const elf_file *file, uint64_t offset, void *out, size_t size)
{
    if (!is_within(offset, size, file->size))
        return false;
    if (file->image != NULL) {
        memcpy(out, file->image + offset, size);
        return true;
    }
    return file->cache != NULL && size <= PAGE_BYTES
               ? read_cached(file, offset, out, size)
               : pread(file->fd, out, size, (off_t)(file->base + offset)) == (ssize_t)size;
}

bool elf_read_address(const elf_file *file, uint64_t address, void *out, size_t size)
{
    for (const Elf64_Phdr *load = file->segments; load < file->segments + file->segment_count; load++)
        if (load->p_type == PT_LOAD && is_within(address - load->p_vaddr, size, load->p_filesz))
            return elf_read(file, load->p_offset + (address - load->p_vaddr), out, size);
    return false;
}

bool elf_address_of(const elf_file *file, uint64_t file_offset, uint64_t *address)
{
    uint64_t offset = file_offset - file->base;
    /* A mapping begins on a page's edge, so it can begin before its segment does. */
    for (int is_exact = 1; is_exact >= 0; is_exact--)
        for (const Elf64_Phdr *load = file->segments; load < file->segments + file->segment_count; load++) {
            bool holds = is_exact ? offset - load->p_offset < load->p_filesz
                                  : offset < load->p_offset && load->p_offset - offset < load->p_align;
            if (load->p_type == PT_LOAD && (load->p_flags & PF_X) != 0 && holds) {
                *address = load->p_vaddr + (offset - load->p_offset);
                return true;
            }
        }
    return false;
}

void elf_read_text(const elf_file *file, const Elf64_Shdr *table, uint64_t at, char *out, size_t size)
{
    uint64_t left = at < table->sh_size ? table->sh_size - at : 0;
    size_t length = left < size - 1 ? (size_t)left : size - 1;
    out[elf_read(file, table->sh_offset + at, out, length) ? length : 0] = '\0';
}

const Elf64_Phdr *elf_segment(const elf_file *file, uint32_t type)
{
    for (size_t at = 0; at < file->segment_count; at++)
        if (file->segments[at].p_type == type)
            return &file->segments[at];
    return NULL;
}

const Elf64_Shdr *elf_section(const elf_file *file, const char *name)
{
    for (size_t at = 0; at < file->section_count && file->names_section < file->section_count; at++) {
        const Elf64_Shdr *section = &file->sections[at];
        char found[64];
        elf_read_text(file, &file->sections[file->names_section], section->sh_name, found, sizeof found);
        if (strcmp(found, name) == 0 && section->sh_type != SHT_NOBITS && section->sh_size > 0)
            return section;
    }
    return NULL;
}

static bool read_header(const elf_file *file, Elf64_Ehdr *out)
{
    Elf32_Ehdr narrow;
    if (!elf_read(file, 0, &narrow, sizeof narrow) || memcmp(narrow.e_ident, ELFMAG, SELFMAG) != 0 ||
        narrow.e_ident[EI_DATA] != ELFDATA2LSB)
        return false;
    if (narrow.e_ident[EI_CLASS] == ELFCLASS64)
        return elf_read(file, 0, out, sizeof *out);
    *out = (Elf64_Ehdr){.e_machine = narrow.e_machine,
                        .e_entry = narrow.e_entry,
                        .e_phoff = narrow.e_phoff,
                        .e_shoff = narrow.e_shoff,
                        .e_phnum = narrow.e_phnum,
                        .e_shnum = narrow.e_shnum,
                        .e_shstrndx = narrow.e_shstrndx};
    return narrow.e_ident[EI_CLASS] == ELFCLASS32;
}

static bool read_segment(const elf_file *file, uint64_t table, size_t index, Elf64_Phdr *out)
{
    if (file->is_64_bit)
        return elf_read(file, table + index * sizeof *out, out, sizeof *out);
    Elf32_Phdr p;
    if (!elf_read(file, table + index * sizeof p, &p, sizeof p))
        return false;
    *out =
        (Elf64_Phdr){p.p_type, p.p_flags, p.p_offset, p.p_vaddr, p.p_paddr, p.p_filesz, p.p_memsz, p.p_align};
    return true;
}

static bool read_section(const elf_file *file, uint64_t table, size_t index, Elf64_Shdr *out)
{
    Elf32_Shdr s;
    if (file->is_64_bit ? !elf_read(file, table + index * sizeof *out, out, sizeof *out)
                        : !elf_read(file, table + index * sizeof s, &s, sizeof s))
        return false;
    if (!file->is_64_bit)
        *out = (Elf64_Shdr){s.sh_name, s.sh_type, s.sh_flags, s.sh_addr,      s.sh_offset,
                            s.sh_size, s.sh_link, s.sh_info,  s.sh_addralign, s.sh_entsize};
    if (out->sh_type != SHT_NOBITS && !is_within(out->sh_offset, out->sh_size, file->size))
        out->sh_size = 0;
    return true;
}

static uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

static void find_build_id(elf_file *file, uint64_t offset, uint64_t size, uint64_t alignment)
{
    uint64_t step = alignment == 8 ? 8 : 4;
    Elf32_Nhdr note;
    for (uint64_t at = 0, count = 0;
         *file->build_id == '\0' && count < MOST_NOTES && is_within(at, sizeof note, size) &&
         elf_read(file, offset + at, &note, sizeof note);
         count++) {
        char owner[4];
        uint8_t id[ELF_BUILD_ID_SIZE / 2];
        uint64_t id_at = round_up(at + sizeof note + note.n_namesz, step);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof owner && note.n_descsz <= sizeof id &&
            elf_read(file, offset + at + sizeof note, owner, sizeof owner) &&
            memcmp(owner, "GNU", sizeof owner) == 0 && elf_read(file, offset + id_at, id, note.n_descsz))
            for (size_t byte = 0; byte < note.n_descsz; byte++)
                snprintf(file->build_id + 2 * byte, 3, "%02x", id[byte]);
        at = round_up(id_at + note.n_descsz, step);
    }
}

static elf_file *read_tables(elf_file *file)
{
    Elf64_Ehdr header;
    if (!read_header(file, &header)) {
        elf_close(file);
        return NULL;
    }
    file->is_64_bit = header.e_ident[EI_CLASS] == ELFCLASS64;
    file->machine = header.e_machine;
    file->entry = header.e_entry;
    file->names_section = header.e_shstrndx;
    while (file->segment_count < header.e_phnum && file->segment_count < ELF_MOST_SEGMENTS &&
           read_segment(file, header.e_phoff, file->segment_count, &file->segments[file->segment_count]))
        file->segment_count++;
    size_t count = header.e_shnum < MOST_SECTIONS ? header.e_shnum : MOST_SECTIONS;
    file->sections = calloc(count + 1, sizeof *file->sections);
    while (file->sections != NULL && file->section_count < count &&
           read_section(file, header.e_shoff, file->section_count, &file->sections[file->section_count]))
        file->section_count++;
    /* A debug file's segments describe the program, not itself. */
    for (size_t at = 0; at < file->section_count; at++)
        if (file->sections[at].sh_type == SHT_NOTE)
            find_build_id(file, file->sections[at].sh_offset, file->sections[at].sh_size,
                          file->sections[at].sh_addralign);
    for (const Elf64_Phdr *notes = file->segments; notes < file->segments + file->segment_count; notes++)
        if (notes->p_type == PT_NOTE)
            find_build_id(file, notes->p_offset, notes->p_filesz, notes->p_align);
    return file;
}

elf_file *elf_open(int fd, uint64_t file_offset, elf_cache *cache)
{
    struct stat facts;
    elf_file *file =
        fd >= 0 && fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode) ? malloc(sizeof *file) : NULL;
    if (file == NULL) {
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    *file = (elf_file){.size = (uint64_t)facts.st_size, .fd = fd};
    archive_member member;
    if (!read_header(file, &(Elf64_Ehdr){0}) && archive_find(fd, file->size, file_offset, &member)) {
        file->base = member.offset;
        file->size = member.size;
        snprintf(file->member, sizeof file->member, "%s", member.name);
    }
    file->cache = cache;
    file->serial = cache != NULL ? ++cache->serials : 0;
    return read_tables(file);
}

/* To open a device can be to act on it. */
static int open_plain_file(const char *path, struct stat *facts)
{
    return stat(path, facts) == 0 && S_ISREG(facts->st_mode)
               ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
               : -1;
}

elf_file *elf_open_path(const char *path, uint64_t file_offset, elf_cache *cache)
{
    struct stat facts;
    return elf_open(open_plain_file(path, &facts), file_offset, cache);
}

elf_file *elf_open_named(const char *path)
{
    const char *inner = strstr(path, "!/");
    if (inner == NULL)
        return elf_open_path(path, 0, NULL);
    char outer[PATH_MAX];
    snprintf(outer, sizeof outer, "%.*s", (int)(inner - path), path);
    struct stat facts;
    int fd = open_plain_file(outer, &facts);
    archive_member member;
    bool is_found = fd >= 0 && archive_find_named(fd, (uint64_t)facts.st_size, inner + 2, &member);
    return elf_open(fd, is_found ? member.offset : UINT64_MAX, NULL);
}

elf_file *elf_open_memory(const void *bytes, size_t size)
{
    elf_file *file = malloc(sizeof *file);
    uint8_t *image = file != NULL ? malloc(size + 1) : NULL;
    if (image == NULL) {
        free(file);
        return NULL;
    }
    *file = (elf_file){.size = size, .fd = -1, .image = memcpy(image, bytes, size)};
    return read_tables(file);
}

/* Its section headers come last. */
elf_file *elf_open_vdso(void)
{
    uint8_t *image = (uint8_t *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */
    Elf64_Ehdr header;
    if (image == NULL || !read_header(&(elf_file){.size = sizeof header, .image = image}, &header))
        return NULL;
    size_t entry_size = sizeof(void *) == 8 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
    return elf_open_memory(image, (size_t)header.e_shoff + header.e_shnum * entry_size);
}

void elf_close(elf_file *file)
{
    if (file == NULL)
        return;
    if (file->fd >= 0)
        close(file->fd);
    free(file->image);
    free(file->sections);
    free(file);
}
