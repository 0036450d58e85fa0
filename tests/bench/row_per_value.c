/* The obvious way to store samples, as the rival of the chunks: `row_per_value FILE SAMPLES SERIES` fills a
 * table with a row for each value, clustered by series and time. `row_per_value FILE` thins each series to
 * 1000 points and prints the ms that took. */
#include <sqlite3.h>
#include <stdio.h>

#include "support/clock.h"

static const char fill[] =
    "CREATE TABLE samples (series INT, t INT, value INT, PRIMARY KEY (series, t)) WITHOUT ROWID;"
    "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %s * %s) "
    "INSERT INTO samples SELECT i / %s, i %% %s, abs(random() %% 100000) FROM n";

/* One indexed range a point is several times quicker than GROUP BY, which sorts. */
static const char thin[] =
    "WITH RECURSIVE size(width, last) AS (SELECT (SELECT max(t) / 1000 + 1 FROM samples WHERE series = 0), "
    "(SELECT max(series) FROM samples)), n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n, size "
    "WHERE i + 1 < 1000 * (last + 1)) "
    "SELECT (SELECT json_array(sum(value), min(value), max(value)) FROM samples WHERE series = i / 1000 AND "
    "t >= i % 1000 * width AND t < (i % 1000 + 1) * width) FROM n, size";

int main(int count, char **arguments)
{
    sqlite3 *db = NULL;
    if ((count != 2 && count != 4) || sqlite3_open(arguments[1], &db) != SQLITE_OK)
        return 2;
    char *sql = count == 4 ? sqlite3_mprintf(fill, arguments[2], arguments[3], arguments[2], arguments[2])
                           : sqlite3_mprintf("%s", thin);
    int64_t start_ns = clock_ns(CLOCK_MONOTONIC);
    int code = sqlite3_exec(db, sql, NULL, NULL, NULL);
    printf("%.3f\n", (double)(clock_ns(CLOCK_MONOTONIC) - start_ns) / 1e6);
    if (code != SQLITE_OK)
        fprintf(stderr, "%s\n", sqlite3_errmsg(db));
    sqlite3_free(sql);
    sqlite3_close(db);
    return code != SQLITE_OK;
}
