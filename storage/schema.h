/* The tables. A released format never changes: a new one gets a new version, and migration/ opens this one.
 */
#ifndef STORAGE_SCHEMA_H
#define STORAGE_SCHEMA_H

#include "tables.h"

enum { STORE_APPLICATION_ID = 0x68777363 /* "hwsc" */, STORE_FORMAT = 2 };

/* Turns an empty database into an empty store. */
void schema_create(database *db);
/* `where` is "main" or "temp". */
void schema_create_table(database *db, const char *where, table_id id);

#endif
