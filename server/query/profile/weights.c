#include "query/profile/weights.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "query/lanes.h"
#include "session/moments.h"
#include "session/parts.h"
#include "session/ranges.h"
#include "session/records.h"
#include "session/stored_kinds.h"
#include "support/array.h"

/* So that no file can make a sum overflow: 36 years of one CPU. */
#define MOST_WEIGHT (INT64_C(1) << 60)

/* Ids are dense, and an array is several times quicker than a hash table. A stack past these counts as lost.
 */
enum { MOST_IDS = 1 << 23 };
enum { RECENT_THREADS = 64 };

typedef struct {
    profile_thread shown;
    bool is_wanted;
} thread_entry;

typedef struct {
    const profile_query *query;
    keyed_table names;
    keyed_table threads;
    stack_weights found;
    int32_t places[STACK_WEIGHT];
    time_range range;
    thread_entry *recent[RECENT_THREADS]; /* By the low bits of their ids. */
    int64_t total;
    bool failed;
} weighing;

static thread_entry *find_thread(weighing *self, int64_t tid)
{
    thread_entry **recent = &self->recent[(uint64_t)tid % RECENT_THREADS];
    if (*recent != NULL && (*recent)->shown.tid == tid)
        return *recent;
    size_t known = self->threads.count;
    thread_entry *entry = *recent = keyed_table_add(&self->threads, &tid, sizeof tid);
    if (entry == NULL || self->threads.count == known)
        return entry;
    memset(self->recent, 0, sizeof self->recent); /* The table may have moved. */
    const thread_name *name = keyed_table_find(&self->names, &tid, sizeof tid);
    const profile_query *query = self->query;
    entry->shown.tid = (int32_t)tid;
    snprintf(entry->shown.name, sizeof entry->shown.name, "%s", name != NULL ? name->text : "");
    entry->is_wanted = query->thread_name != NULL ? is_same_marker(query->thread_name, entry->shown.name)
                                                  : query->thread == 0 || query->thread == tid;
    return entry;
}

static bool add_to_stack(stack_weights *all, int64_t id, int64_t weight, int64_t samples)
{
    size_t place = id > 0 && id < MOST_IDS ? (size_t)id : 0;
    while (all->id_count <= place)
        if (ARRAY_ADD(all->by_stack, all->id_count) == NULL)
            return false;
    all->by_stack[place].weight += weight;
    all->by_stack[place].samples += samples;
    return true;
}

static void weigh(void *arg, const int64_t *key, const record_digest *of_key)
{
    weighing *self = arg;
    if (key[self->places[STACK_KIND]] != (self->query->kind == PROFILE_CPU ? HWS_STACK_CPU : HWS_STACK_WAIT))
        return;
    int64_t weight = of_key->sums[0];
    if (weight < 0 || weight > MOST_WEIGHT - self->total)
        return;
    /* Only a single wait can reach out of the range. */
    time_range whole = {of_key->start_ns, of_key->end_ns};
    int64_t inside_ns = range_length(range_within(whole, self->range));
    if (inside_ns < range_length(whole))
        weight =
            inside_ns > 0 ? llround((double)weight * (double)inside_ns / (double)range_length(whole)) : 0;
    thread_entry *thread = find_thread(self, key[self->places[STACK_THREAD]]);
    if (thread == NULL || self->failed) {
        self->failed = true;
        return;
    }
    self->total += weight;
    thread->shown.total += weight;
    if (thread->is_wanted && weight > 0)
        self->failed = !add_to_stack(&self->found, key[self->places[STACK_FRAMES]], weight,
                                     of_key->count < weight ? of_key->count : weight);
}

/* A sample on the edge between two ranges belongs to the first. Stacks can be stored before the samples of
 * their time are, so a range that ends with the session has no end. */
static void weigh_range(weighing *self, reader *source, time_range range)
{
    self->range =
        (time_range){range.from_ns, range.to_ns == reader_whole(source).to_ns ? INT64_MAX : range.to_ns};
    store_records stored;
    if (range_length(range) <= 0 ||
        !store_view_records(source->view, stack_records.name, range.from_ns + (range.from_ns > 0),
                            self->range.to_ns, &stored))
        return;
    for (int field = 0; field < STACK_WEIGHT; field++)
        if ((uint32_t)(self->places[field] = find_stored_field(
                           &stored.stream, &stack_records.fields[field])) >= stored.stream.shape.key_width)
            return;
    store_records_digest(&stored, INT64_MAX, weigh, self);
}

static int compare_threads(const void *left, const void *right)
{
    const profile_thread *a = left;
    const profile_thread *b = right;
    return a->total != b->total ? (a->total < b->total) - (a->total > b->total)
                                : (a->tid > b->tid) - (a->tid < b->tid);
}

stack_weights stack_weights_of(reader *source, const profile_query *query)
{
    weighing self = {query, THREAD_NAMES, KEYED_TABLE(thread_entry)};
    reader_records(source, &hws_thread_records, reader_whole(source), thread_names_add, &self.names);
    for (size_t at = 0; at < query->range_count; at++)
        weigh_range(&self, source, query->ranges[at]);
    stack_weights all = self.found;
    for (size_t at = 0; at < all.id_count; at++)
        all.stack_count += all.by_stack[at].weight > 0;
    all.threads = reader_allocate(source, self.threads.count, sizeof *all.threads);
    for (size_t at = 0; all.threads != NULL && at < self.threads.count; at++) {
        const thread_entry *entry = keyed_table_item(&self.threads, at);
        if (entry->shown.tid != 0 && entry->shown.total > 0)
            all.threads[all.thread_count++] = entry->shown;
    }
    if (all.threads != NULL)
        qsort(all.threads, all.thread_count, sizeof *all.threads, compare_threads);
    if (self.failed)
        (void)refuse_memory(&source->failure);
    keyed_table_free(&self.names);
    keyed_table_free(&self.threads);
    return all;
}
