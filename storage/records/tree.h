/* Finds the stored nodes that a window touches. Where a node is missing or damaged, those below it stand in.
 */
#ifndef STORAGE_RECORDS_TREE_H
#define STORAGE_RECORDS_TREE_H

#include "records/leaf.h"
#include "records/summary.h"

typedef struct tree_walk {
    const store_records *records;
    /* `its_summary` is NULL if that is damaged, and lasts until the visit returns. */
    void (*visit)(struct tree_walk *self, const node *found, summary *its_summary);
    leaf *loaded;
} tree_walk;

/* Visits the highest nodes, which between them hold every record. */
void tree_visit_roots(tree_walk *self);
void tree_visit_below(tree_walk *self, const node *parent);
/* The records of a node of level 0, until the next is loaded. NULL, with the damage noted, if they cannot be
 * read. */
const leaf *tree_load(tree_walk *self, const node *head);
void tree_walk_end(tree_walk *self);

void tree_note_damage(const tree_walk *self, const node *head, bool loses_records);
/* Ends the reading. */
void tree_fail_memory(const tree_walk *self);

static inline bool window_touches(const store_records *window, int64_t start_ns, int64_t end_ns)
{
    return start_ns == end_ns ? start_ns >= window->from_ns && end_ns <= window->to_ns
                              : end_ns > window->from_ns && start_ns < window->to_ns;
}

#endif
