/* SQLite's log, FILE-wal, as a file: the room that it takes, and whether it belongs to the database.
 *
 * SQLite pairs a log with whatever file has the database's name. So every write leaves the log no older than
 * the database, and a database that has changed since was changed by something else. */
#ifndef STORAGE_LOG_H
#define STORAGE_LOG_H

#include "database.h"

bool log_is_in_doubt(const store *owner);
/* Notes that the log belongs to the database as it is now. */
void log_vouch(const store *owner);

/* In bytes. */
typedef struct disk_room {
    uint64_t free;
    uint64_t reserve; /* To be left to others. */
    uint64_t log;
} disk_room;

disk_room log_disk_room(const store *owner);
/* Whether the log holds so much of the room that is left that it should be emptied before the next write. */
bool log_crowds_disk(const store *owner);

#endif
