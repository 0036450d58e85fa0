/* Reads a little-endian ELF file of either class. The file is untrusted and may change or shrink at any time,
 * so it is never mapped, and every read is checked. One thread at a time uses a file and its cache. */
#ifndef PROFILE_SYMBOLS_ELF_FILE_H
#define PROFILE_SYMBOLS_ELF_FILE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A few MB of pages, which any number of files share. It must outlast them. */
typedef struct elf_cache elf_cache;

elf_cache *elf_cache_new(void);
void elf_cache_free(elf_cache *cache);

enum { ELF_MOST_SEGMENTS = 64, ELF_BUILD_ID_SIZE = 129 };

/* Headers of 32-bit files are widened. Offsets in them count from the ELF header. */
typedef struct elf_file {
    bool is_64_bit;
    unsigned machine; /* EM_* */
    uint64_t entry;
    Elf64_Phdr segments[ELF_MOST_SEGMENTS];
    size_t segment_count;
    char build_id[ELF_BUILD_ID_SIZE]; /* In hex. May be empty. */
    char member[256];                 /* Its base name inside an APK. Otherwise empty. */
    uint64_t base;                    /* Where it begins in the APK. */
    uint64_t size;

    int fd; /* The rest is the reader's own. */
    uint8_t *image;
    elf_cache *cache;
    uint64_t serial;
    Elf64_Shdr *sections;
    size_t section_count;
    size_t names_section;
} elf_file;

/* Takes the descriptor, even on failure. It is an ELF file, or a zip archive that holds one uncompressed at
 * `file_offset`. `cache` may be NULL. These give NULL for anything else. */
elf_file *elf_open(int fd, uint64_t file_offset, elf_cache *cache);
/* Never waits on a pipe, and opens nothing but a plain file. */
elf_file *elf_open_path(const char *path, uint64_t file_offset, elf_cache *cache);
/* The same, and takes Android's "base.apk!/lib/arm64-v8a/libgame.so". */
elf_file *elf_open_named(const char *path);
/* Copies the bytes. */
elf_file *elf_open_memory(const void *bytes, size_t size);
/* This process's own, which serves for any other of its word size. */
elf_file *elf_open_vdso(void);
void elf_close(elf_file *file); /* Accepts NULL. */

/* The first of that type (PT_*), or NULL. */
const Elf64_Phdr *elf_segment(const elf_file *file, uint32_t type);
/* The first of that name whose bytes are in the file, or NULL. */
const Elf64_Shdr *elf_section(const elf_file *file, const char *name);

/* The address that the file's own tables give to the byte at this offset of what was opened (so of the whole
 * APK). For an address in a mapping, the offset is address - start + the mapping's offset. */
bool elf_address_of(const elf_file *file, uint64_t file_offset, uint64_t *address);

/* Each is false unless all the bytes are there. The first takes an address within a PT_LOAD. */
bool elf_read_address(const elf_file *file, uint64_t address, void *out, size_t size);
bool elf_read(const elf_file *file, uint64_t offset, void *out, size_t size);
/* A text from a string table, cut to fit. Empty if it is not there. */
void elf_read_text(const elf_file *file, const Elf64_Shdr *table, uint64_t at, char *out, size_t size);

#endif
