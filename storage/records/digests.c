/* A window's records as digests: a node's own where it is short enough, and otherwise made from its records.
 */
#include <stdlib.h>

#include "records/tree.h"

/* A node with many digests may be longer than asked, since those below it would cost as much each. */
enum { DIGESTS_AT_FULL_RESOLUTION = 16 };

typedef struct {
    tree_walk tree;
    int64_t resolution_ns;
    store_digest_visitor visit;
    void *arg;
    record_digest open[NODE_CHUNK_RECORDS]; /* For each key of the leaf at hand. */
} digester;

static void hand_over(digester *self, const leaf *from, size_t key_number, const record_digest *one)
{
    int64_t key[STORE_MOST_FIELDS];
    for (uint32_t field = 0; field < self->tree.records->stream.shape.key_width; field++)
        key[field] = from->fields[field][key_number];
    self->visit(self->arg, key, one);
}

static void digest_leaf(digester *self, const leaf *from)
{
    const store_records *window = self->tree.records;
    store_record_shape shape = window->stream.shape;
    for (size_t at = 0; at < from->key_count; at++)
        self->open[at].count = 0;
    for (size_t at = 0; at < from->count; at++) {
        record_digest one = digest_of(from->starts[at], from->ends[at]);
        for (uint32_t sum = 0; sum < shape.sum_width; sum++) {
            int64_t value = from->fields[shape.key_width + sum][at];
            one.sums[sum] = value != STORE_NO_VALUE ? value : 0;
        }
        size_t key_number = (size_t)from->key_numbers[at];
        if (one.start_ns < window->from_ns || one.end_ns > window->to_ns) {
            if (window_touches(window, one.start_ns, one.end_ns))
                hand_over(self, from, key_number, &one);
            continue;
        }
        record_digest *open = &self->open[key_number];
        if (open->count > 0 && (one.end_ns - open->start_ns > self->resolution_ns ||
                                open->end_ns - one.start_ns > self->resolution_ns)) {
            hand_over(self, from, key_number, open);
            open->count = 0;
        }
        digest_merge(open, &one);
    }
    for (size_t at = 0; at < from->key_count; at++)
        if (self->open[at].count > 0)
            hand_over(self, from, at, &self->open[at]);
}

static bool will_do(const digester *self, const node *head, const summary *its_summary)
{
    const store_records *window = self->tree.records;
    if (its_summary == NULL || its_summary->digest_count == 0 || head->start_ns < window->from_ns ||
        head->end_ns > window->to_ns)
        return false;
    int64_t slack = its_summary->digest_count / DIGESTS_AT_FULL_RESOLUTION;
    slack = slack < 1 ? 1 : slack > NODE_FAN_OUT ? NODE_FAN_OUT : slack;
    return (head->end_ns - head->start_ns) / slack <= self->resolution_ns;
}

static void digest_node(tree_walk *tree, const node *head, summary *its_summary)
{
    digester *self = (digester *)tree;
    if (will_do(self, head, its_summary)) {
        if (!summary_visit_digests(its_summary, tree->records->stream.shape, head, self->visit, self->arg))
            tree_note_damage(tree, head, true);
    } else if (head->level > 0) {
        tree_visit_below(tree, head);
    } else if (tree_load(tree, head) != NULL) {
        digest_leaf(self, tree->loaded);
    }
}

void store_records_digest(const store_records *records, int64_t resolution_ns, store_digest_visitor visit,
                          void *arg)
{
    tree_walk tree = {.records = records, .visit = digest_node};
    digester *self = malloc(sizeof *self);
    if (self == NULL) {
        tree_fail_memory(&tree);
        return;
    }
    self->tree = tree;
    self->resolution_ns = resolution_ns;
    self->visit = visit;
    self->arg = arg;
    tree_visit_roots(&self->tree);
    tree_walk_end(&self->tree);
    free(self);
}
