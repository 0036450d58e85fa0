/* A window's records by start: a merge that opens a node only when its first start is the earliest left, so
 * that memory follows how many leaves overlap and not how many there are. */
#include <stdlib.h>

#include "records/heap.h"
#include "records/tree.h"

/* A node that is not open yet, or what is left of a leaf's records, in order. */
typedef struct {
    node head;
    size_t next;
    size_t count;
    int64_t rows[];
} pending;

typedef struct {
    int64_t start_ns; /* These two are laid out as a row's. A node has the end -1, and so goes before its
                         equals. */
    int64_t end_ns;
    union {
        pending *what;
        int64_t padding;
    };
} turn;

typedef struct {
    tree_walk tree;
    int64_t shortest_ns;
    heap turns;
} merge;

static bool is_earlier(const int64_t *one, const int64_t *other)
{
    return compare_times(one, other) < 0;
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): the heap owns what its turns point to.
static void enqueue(merge *self, pending *what, int64_t start_ns, int64_t end_ns)
{
    if (what != NULL)
        heap_push(&self->turns, (const int64_t *)&(turn){start_ns, end_ns, {what}});
    if (what == NULL || self->turns.items.failed) {
        tree_fail_memory(&self->tree);
        free(what);
    }
}

static void add_node(tree_walk *tree, const node *head, summary *its_summary)
{
    merge *self = (merge *)tree;
    if (its_summary != NULL && row_length(its_summary->longest.rows[0]) < self->shortest_ns)
        return;
    pending *what = malloc(sizeof *what);
    if (what != NULL)
        *what = (pending){.head = *head};
    enqueue(self, what, head->start_ns, -1);
}

static void add_leaf(merge *self, const leaf *from)
{
    store_record_shape shape = self->tree.records->stream.shape;
    size_t stride = row_stride(shape);
    pending *what = malloc(sizeof *what + from->count * stride * sizeof *what->rows);
    if (what == NULL) {
        tree_fail_memory(&self->tree);
        return;
    }
    *what = (pending){0};
    bool is_sorted = true;
    for (size_t at = 0; at < from->count; at++) {
        if (from->ends[at] - from->starts[at] < self->shortest_ns ||
            !window_touches(self->tree.records, from->starts[at], from->ends[at]))
            continue;
        int64_t *row = what->rows + what->count * stride;
        leaf_row(from, shape, at, row);
        is_sorted &= what->count++ == 0 || !is_earlier(row, row - stride);
    }
    if (!is_sorted)
        qsort(what->rows, what->count, stride * sizeof *what->rows, compare_times);
    if (what->count > 0)
        enqueue(self, what, what->rows[STORE_ROW_START], what->rows[STORE_ROW_END]);
    else
        free(what);
}

// NOLINTEND(clang-analyzer-unix.Malloc)

static pending *pending_at(const merge *self, size_t index)
{
    return ((const turn *)heap_item(&self->turns, index))->what;
}

static void open_first(merge *self)
{
    pending *first = pending_at(self, 0);
    heap_drop_first(&self->turns);
    if (first->head.level > 0)
        tree_visit_below(&self->tree, &first->head);
    else if (tree_load(&self->tree, &first->head) != NULL)
        add_leaf(self, self->tree.loaded);
    free(first);
}

static bool visit_first(merge *self, store_record_visitor visit, void *arg)
{
    pending *first = pending_at(self, 0);
    size_t stride = row_stride(self->tree.records->stream.shape);
    const int64_t *row = first->rows + first->next++ * stride;
    bool goes_on = visit(arg, row);
    row += stride;
    if (first->next < first->count) {
        heap_replace_first(&self->turns,
                           (const int64_t *)&(turn){row[STORE_ROW_START], row[STORE_ROW_END], {first}});
    } else {
        heap_drop_first(&self->turns);
        free(first);
    }
    return goes_on;
}

void store_records_in_order(const store_records *records, int64_t shortest_ns, store_record_visitor visit,
                            void *arg)
{
    merge self = {
        {.records = records, .visit = add_node}, shortest_ns, {sizeof(turn) / sizeof(int64_t), is_earlier}};
    tree_visit_roots(&self.tree);
    for (bool goes_on = true; goes_on && self.turns.count > 0;) {
        if (pending_at(&self, 0)->count == 0)
            open_first(&self);
        else
            goes_on = visit_first(&self, visit, arg);
    }
    for (size_t at = 0; at < self.turns.count; at++)
        free(pending_at(&self, at));
    buffer_free(&self.turns.items);
    tree_walk_end(&self.tree);
}
