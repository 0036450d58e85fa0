#include "profile/symbols/archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The sizes of the three kinds of header, and where their fields are. */
enum { END_SIZE = 22, END_DIRECTORY_SIZE = 12, END_DIRECTORY_AT = 16, LONGEST_COMMENT = 65535 };
enum { ENTRY_SIZE = 46, ENTRY_METHOD = 10, ENTRY_BYTES = 24, ENTRY_LENGTHS = 28, ENTRY_HEADER_AT = 42 };
enum { LOCAL_HEADER_SIZE = 30, LOCAL_HEADER_LENGTHS = 26 };

enum { LARGEST_DIRECTORY = 16 << 20 };

static uint32_t two_bytes(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static uint32_t four_bytes(const uint8_t *at)
{
    return two_bytes(at) | two_bytes(at + 2) << 16;
}

static uint8_t *read_part(int fd, uint64_t offset, size_t size)
{
    uint8_t *bytes = malloc(size + 1);
    if (bytes != NULL && pread(fd, bytes, size, (off_t)offset) == (ssize_t)size)
        return bytes;
    free(bytes);
    return NULL;
}

static uint8_t *read_directory(int fd, uint64_t archive_size, size_t *size)
{
    size_t tail_size =
        archive_size < END_SIZE + LONGEST_COMMENT ? (size_t)archive_size : END_SIZE + LONGEST_COMMENT;
    uint8_t *tail = read_part(fd, archive_size - tail_size, tail_size);
    uint8_t *directory = NULL;
    for (size_t end = tail_size; tail != NULL && end >= END_SIZE; end--) {
        const uint8_t *record = tail + end - END_SIZE;
        if (memcmp(record, "PK\5\6", 4) != 0)
            continue;
        *size = four_bytes(record + END_DIRECTORY_SIZE);
        if (*size <= LARGEST_DIRECTORY && *size <= archive_size)
            directory = read_part(fd, four_bytes(record + END_DIRECTORY_AT), *size);
        break;
    }
    free(tail);
    return directory;
}

/* The member's own header has the padding that aligns it, which the directory lacks. */
static bool read_member(int fd, const uint8_t *entry, archive_member *out)
{
    uint8_t header[LOCAL_HEADER_SIZE];
    uint64_t header_at = four_bytes(entry + ENTRY_HEADER_AT);
    if (two_bytes(entry + ENTRY_METHOD) != 0 ||
        pread(fd, header, sizeof header, (off_t)header_at) != sizeof header ||
        memcmp(header, "PK\3\4", 4) != 0)
        return false;
    out->offset = header_at + LOCAL_HEADER_SIZE + two_bytes(header + LOCAL_HEADER_LENGTHS) +
                  two_bytes(header + LOCAL_HEADER_LENGTHS + 2);
    out->size = four_bytes(entry + ENTRY_BYTES);
    const char *path = (const char *)entry + ENTRY_SIZE;
    size_t length = two_bytes(entry + ENTRY_LENGTHS);
    const char *slash = memrchr(path, '/', length);
    const char *name = slash != NULL ? slash + 1 : path;
    snprintf(out->name, sizeof out->name, "%.*s", (int)(path + length - name), name);
    return true;
}

/* By `path` if there is one. Otherwise the last that begins at or before `offset`. */
static bool find(int fd, uint64_t archive_size, const char *path, uint64_t offset, archive_member *out)
{
    size_t size = 0;
    uint8_t *directory = read_directory(fd, archive_size, &size);
    const uint8_t *nearest = NULL;
    for (size_t at = 0;
         directory != NULL && at + ENTRY_SIZE <= size && memcmp(directory + at, "PK\1\2", 4) == 0;) {
        const uint8_t *entry = directory + at;
        const uint8_t *lengths = entry + ENTRY_LENGTHS;
        at += ENTRY_SIZE + two_bytes(lengths) + two_bytes(lengths + 2) + two_bytes(lengths + 4);
        uint32_t header_at = four_bytes(entry + ENTRY_HEADER_AT);
        if (at > size)
            break;
        if (path != NULL
                ? two_bytes(lengths) == strlen(path) && memcmp(entry + ENTRY_SIZE, path, strlen(path)) == 0
                : header_at <= offset &&
                      (nearest == NULL || header_at > four_bytes(nearest + ENTRY_HEADER_AT)))
            nearest = entry;
    }
    bool found = nearest != NULL && read_member(fd, nearest, out) && out->offset + out->size <= archive_size;
    free(directory);
    return found;
}

bool archive_find(int fd, uint64_t archive_size, uint64_t offset, archive_member *out)
{
    return find(fd, archive_size, NULL, offset, out) && offset - out->offset < out->size;
}

bool archive_find_named(int fd, uint64_t archive_size, const char *path, archive_member *out)
{
    return find(fd, archive_size, path, 0, out);
}
