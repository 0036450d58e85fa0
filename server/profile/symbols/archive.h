/* Android maps a library straight from its APK, which is a zip archive that holds it uncompressed. */
#ifndef PROFILE_SYMBOLS_ARCHIVE_H
#define PROFILE_SYMBOLS_ARCHIVE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct archive_member {
    char name[256]; /* Without its folders. */
    uint64_t offset;
    uint64_t size;
} archive_member;

/* The uncompressed member that holds the archive's byte at `offset`. */
bool archive_find(int fd, uint64_t archive_size, uint64_t offset, archive_member *out);
/* The uncompressed member with that path. */
bool archive_find_named(int fd, uint64_t archive_size, const char *path, archive_member *out);

#endif
