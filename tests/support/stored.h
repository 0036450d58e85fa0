/* Stores for tests. Each of these fails the test if it cannot do its job. */
#ifndef TESTS_SUPPORT_STORED_H
#define TESTS_SUPPORT_STORED_H

#include <math.h>

#include "session/reader.h"
#include "support/clock.h"
#include "support/synthetic.h"

/* A path in a new folder, with no file yet. The last few stay valid. */
const char *new_store_path(void);
store *open_store(const char *path);
int64_t record_plan(store *sessions, synthetic_plan plan);

#define WHOLE(session) ((session_query){.id = (session), .from_ms = NAN, .to_ms = NAN})

/* The answer as a client would read it. */
typedef cJSON *(*session_question)(store *sessions, const session_query *query, problem *why);
cJSON *ask(session_question question, store *sessions, session_query query);
const cJSON *named(const cJSON *array, const char *name);

int count_sessions(store *sessions);
store_session session_figures(store *sessions, int64_t id); /* Without its strings. */

/* A hash of the first stream's first `most` rows, and how many of those there are. */
uint32_t hash_rows(store *sessions, int64_t id, int64_t most, int64_t *count);

/* Runs SQL with a connection of its own, and gives the last row's first column. It lasts until the next call.
 */
const char *run_sql(const char *path, const char *sql);
/* The sizes of the database and its log. */
int64_t store_bytes(const char *path);

#define assert_problem(why, expected_code, words)                                                            \
    ck_assert_msg((why).code == (expected_code) && strstr((why).message, words) != NULL, "%s: %s",           \
                  problem_name((why).code), (why).message)
/* The streamed answer, gathered. */
cJSON *sessions_samples(store *sessions, const session_query *query, problem *why);

#endif
