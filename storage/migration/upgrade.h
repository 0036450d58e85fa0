/* Stores of an older format. One is upgraded in place, in one transaction, while nothing else has it open.
 * Until that can be done it is read through temporary tables of today's format, which hide those of its own
 * that have changed. */
#ifndef STORAGE_MIGRATION_UPGRADE_H
#define STORAGE_MIGRATION_UPGRADE_H

#include "database.h"

/* Outside a transaction, with the write lock held. Close the connection afterwards. */
void upgrade_store(database *db);

/* At the start of a read transaction. */
void upgrade_for_reading(database *db);
/* After that, before any of a session but its own row is read. */
void upgrade_session_for_reading(database *db, int64_t id);

#endif
