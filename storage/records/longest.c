/* The longest records of a window. A frontier of nodes holds all that have not been read, and each node
 * offers the longest that it lists. A node is opened only while it may hide a record that beats the shortest
 * of the best so far. All that it lists then beat that too, so a round opens at most one node for each
 * NODE_LONGEST records wanted, beside those at the window's edges. */
#include <stdlib.h>

#include "records/heap.h"
#include "records/tree.h"

typedef struct {
    node head;
    int64_t unlisted_ns; /* No record that it does not list is longer. */
    size_t listed;       /* So many rows follow: those that it lists within the window. */
} frontier_node;

typedef struct {
    tree_walk tree;
    size_t most;
    heap read; /* The best of the records that have been read, with the shortest first. */
    heap best; /* And of those that the frontier lists as well. */
    byte_buffer frontier;
} search;

static bool is_shorter(const int64_t *one, const int64_t *another)
{
    return is_longer(another, one);
}

static void offer(heap *to, size_t most, const int64_t *row)
{
    if (to->count < most)
        heap_push(to, row);
    else if (is_longer(row, heap_item(to, 0)))
        heap_replace_first(to, row);
}

static void add_to_frontier(tree_walk *tree, const node *head, summary *its_summary)
{
    search *self = (search *)tree;
    frontier_node added = {.head = *head, .unlisted_ns = INT64_MAX};
    const int64_t *listed[NODE_LONGEST];
    if (its_summary != NULL) {
        const longest_rows *longest = &its_summary->longest;
        added.unlisted_ns = head->count > NODE_LONGEST ? row_length(longest->rows[NODE_LONGEST - 1]) : -1;
        for (size_t at = 0; at < longest->count; at++)
            if (window_touches(tree->records, longest->rows[at][STORE_ROW_START],
                               longest->rows[at][STORE_ROW_END]))
                listed[added.listed++] = longest->rows[at];
    }
    buffer_append(&self->frontier, &added, sizeof added);
    for (size_t at = 0; at < added.listed; at++)
        buffer_append(&self->frontier, listed[at], self->read.width * sizeof(int64_t));
}

static size_t size_of(const search *self, const frontier_node *one)
{
    return sizeof *one + one->listed * self->read.width * sizeof(int64_t);
}

/* Gives the length that a record must pass to join the best. */
static int64_t choose_best(search *self)
{
    self->best.items.size = self->best.count = 0;
    for (size_t at = 0; at < self->read.count; at++)
        heap_push(&self->best, heap_item(&self->read, at));
    for (size_t offset = 0; offset < self->frontier.size;) {
        const frontier_node *one = (const frontier_node *)(self->frontier.data + offset);
        for (size_t at = 0; at < one->listed; at++)
            offer(&self->best, self->most, (const int64_t *)(one + 1) + at * self->read.width);
        offset += size_of(self, one);
    }
    return self->best.count == self->most ? row_length(heap_item(&self->best, 0)) : -1;
}

static void read_leaf(search *self, const leaf *from, int64_t bar_ns)
{
    for (size_t at = 0; at < from->count; at++) {
        int64_t length_ns = from->ends[at] - from->starts[at];
        if (length_ns < bar_ns ||
            (self->read.count == self->most && length_ns < row_length(heap_item(&self->read, 0))) ||
            !window_touches(self->tree.records, from->starts[at], from->ends[at]))
            continue;
        record_row row;
        leaf_row(from, self->tree.records->stream.shape, at, row);
        offer(&self->read, self->most, row);
    }
}

static bool open_nodes(search *self, int64_t bar_ns)
{
    byte_buffer before = self->frontier;
    self->frontier = (byte_buffer){0};
    bool opened = false;
    for (size_t offset = 0; offset < before.size;) {
        const frontier_node *one = (const frontier_node *)(before.data + offset);
        offset += size_of(self, one);
        opened |= one->unlisted_ns > bar_ns;
        if (one->unlisted_ns <= bar_ns)
            buffer_append(&self->frontier, one, size_of(self, one));
        else if (one->head.level > 0)
            tree_visit_below(&self->tree, &one->head);
        else if (tree_load(&self->tree, &one->head) != NULL)
            read_leaf(self, self->tree.loaded, bar_ns);
    }
    buffer_free(&before);
    return opened;
}

void store_records_longest(const store_records *records, size_t most, store_record_visitor visit, void *arg)
{
    if (most == 0)
        return;
    heap empty = {row_stride(records->stream.shape), is_shorter};
    search self = {{.records = records, .visit = add_to_frontier}, most, empty, empty};
    tree_visit_roots(&self.tree);
    while (!self.frontier.failed && open_nodes(&self, choose_best(&self)))
        continue;
    if (self.frontier.failed || self.read.items.failed || self.best.items.failed)
        tree_fail_memory(&self.tree);
    if (self.best.count > 0)
        qsort(self.best.items.data, self.best.count, empty.width * sizeof(int64_t), compare_times);
    for (size_t at = 0; at < self.best.count && visit(arg, heap_item(&self.best, at)); at++)
        continue;
    tree_walk_end(&self.tree);
    buffer_free(&self.frontier);
    buffer_free(&self.read.items);
    buffer_free(&self.best.items);
}
