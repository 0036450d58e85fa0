/* Locks in files beside the database, since closing any descriptor on the database itself would drop SQLite's
 * own. They belong to a descriptor, so they keep threads apart as well as processes, and die with a process.
 */
#ifndef STORAGE_LOCKS_H
#define STORAGE_LOCKS_H

#include "database.h"

/* FILE.lock, held around every write and checkpoint. Gives -1 on failure. */
int lock_for_writing(const store *owner, int wait_ms, store_error *error);
void lock_release(int lock);
/* Long work calls this between its transactions, so that a waiting recorder gets its turn. */
void lock_yield(void);

/* FILE.lock-ID, held while a session is recorded, imported or deleted. Taken inside a write. */
int session_lock(database *db, int64_t id);
void session_unlock(const store *owner, int64_t id, int lock); /* Accepts -1. */
bool session_is_locked(const store *owner, int64_t id);
bool any_session_is_locked(const store *owner);
/* For the last write about a session, after which nobody would look for the file. */
void session_remove_lock_file(const store *owner, int64_t id);

/* Creates a file that only its owner can read, whatever the umask. Gives -1 with EEXIST if there is one. */
int create_private_file(const char *path);
/* After `sudo hwscope record` the store's owner must still be able to use the files. */
bool give_to_owner(int file, const store *owner);

#endif
