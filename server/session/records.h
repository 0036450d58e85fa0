/* A stored session's records. Times are from its start. A record that is handed over lasts until the visitor
 * returns, and a field that its session does not have is not measured, or empty. */
#ifndef SESSION_RECORDS_H
#define SESSION_RECORDS_H

#include "session/reader.h"
#include "storage/records.h"

/* False stops the visit. */
typedef bool (*record_visitor)(void *arg, const hws_record *record);

/* Those that lie at least partly in the range, by start. */
void reader_records(reader *self, const hws_record_kind *kind, time_range range, record_visitor visit,
                    void *arg);
/* Only those of at least that length, at a cost that hardly grows with the others. */
void reader_long_records(reader *self, const hws_record_kind *kind, time_range range, int64_t shortest_ns,
                         record_visitor visit, void *arg);
/* Only the `most` longest, at a cost that follows `most`. */
void reader_longest(reader *self, const hws_record_kind *kind, time_range range, size_t most,
                    record_visitor visit, void *arg);

/* As store_records_digest(). `key` has the values of the kind's key fields. */
typedef void (*digest_visitor)(void *arg, const hws_value *key, const record_digest *of_key);
void reader_digests(reader *self, const hws_record_kind *kind, time_range range, int64_t resolution_ns,
                    digest_visitor visit, void *arg);

#endif
