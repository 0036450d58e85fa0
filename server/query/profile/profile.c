/* Summaries give each stack's weight, so the work follows the number of different stacks, not of samples. */
#include "query/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "query/profile/weights.h"
#include "session/parts.h"
#include "storage/keyed_table.h"
#include "storage/records.h"
#include "support/array.h"

/* Past so many, one pass over all of a session's stacks is quicker than asking for each. */
enum { MOST_FETCHED_SINGLY = 2000 };

typedef struct {
    profile result; /* First, so that the whole can be freed through it. */
    reader *source;
    stack_trigger trigger;
    function_table stored;
    stack_weights weights;
    uint32_t *shown_as;   /* For each stored function and one more for the unknown: 1 + its place, or 0. */
    keyed_table by_name;  /* From a name and module to that place. */
    keyed_table children; /* From a node and a function to a node. */
    int64_t *counted_in;  /* For each function, the last stack that added to its total. */
} builder;

static bool run_out_of_memory(builder *self)
{
    return refuse_memory(&self->source->failure);
}

static bool add_function(builder *self, const stack_function *function, uint32_t *place)
{
    text key = {0};
    text_append(&key, function->module, strlen(function->module) + 1);
    text_add(&key, function->name);
    uint32_t *known = key.failed ? NULL : keyed_table_add(&self->by_name, key.bytes, key.length);
    text_finish(&key);
    profile *result = &self->result;
    if (known != NULL && *known == 0) {
        if (!ARRAY_GROW(self->counted_in, result->function_count) ||
            !ARRAY_GROW(result->functions, result->function_count))
            return false;
        self->counted_in[result->function_count] = -1;
        result->functions[result->function_count++] = (profile_function){function->name, function->module};
        *known = (uint32_t)result->function_count;
    }
    *place = known != NULL ? *known : 0;
    return known != NULL;
}

/* These two give 0 when memory runs out. */
static uint32_t add_node(profile *result, uint32_t parent, uint32_t function)
{
    profile_node *nodes = result->nodes;
    if (!ARRAY_GROW(nodes, result->node_count) || nodes == NULL)
        return 0;
    result->nodes = nodes;
    nodes[result->node_count] = (profile_node){.function = function, .parent = parent};
    return (uint32_t)result->node_count++;
}

static uint32_t find_among_children(builder *self, uint32_t parent, uint32_t function)
{
    uint32_t *child = keyed_table_add(&self->children, (uint32_t[]){parent, function}, 2 * sizeof parent);
    if (child != NULL && *child == 0)
        *child = add_node(&self->result, parent, function);
    return child != NULL ? *child : 0;
}

/* Most nodes have one child, so until the children are linked `first_child` is the first that was met, and
 * only the others are in the table. */
static uint32_t child_of(builder *self, uint32_t parent, uint32_t function)
{
    profile *result = &self->result;
    uint32_t first = result->nodes[parent].first_child;
    if (first != 0)
        return result->nodes[first].function == function ? first
                                                         : find_among_children(self, parent, function);
    first = add_node(result, parent, function);
    return result->nodes[parent].first_child = first;
}

/* Moves its weight into the profile. */
static bool add_stack(builder *self, int64_t id, const hws_value *frames)
{
    stack_weight *of = &self->weights.by_stack[id];
    uint32_t numbers[MAX_STACK_DEPTH] = {UINT32_MAX}; /* A stack that cannot be read is a lost one. */
    size_t depth = stack_decode(frames, numbers);
    profile *result = &self->result;
    uint32_t node = 0;
    for (size_t at = 0; at == 0 || at < depth; at++) {
        uint32_t *place =
            &self->shown_as[numbers[at] < self->stored.count ? numbers[at] : self->stored.count];
        if ((*place == 0 && !add_function(self, function_at(&self->stored, numbers[at]), place)) ||
            (node = child_of(self, node, *place - 1)) == 0)
            return run_out_of_memory(self);
        uint32_t function = *place - 1;
        result->functions[function].total += self->counted_in[function] != id ? of->weight : 0;
        self->counted_in[function] = id;
    }
    function_role root = function_at(&self->stored, numbers[0])->role;
    int64_t samples = root == FUNCTION_LOST || root == FUNCTION_UNSAMPLED ? 0 : of->samples;
    result->nodes[node].self += of->weight;
    result->nodes[node].samples += samples;
    result->functions[result->nodes[node].function].self += of->weight;
    result->total += of->weight;
    result->samples += samples;
    result->cut_short += root == FUNCTION_CUT_SHORT ? samples : 0;
    result->lost += root == FUNCTION_LOST ? of->weight : 0;
    of->weight = 0;
    return true;
}

static bool has_weight(const builder *self, int64_t id)
{
    return (uint64_t)id < self->weights.id_count && self->weights.by_stack[id].weight > 0;
}

static bool take_stack(void *self, const store_blob *blob)
{
    return !has_weight(self, blob->id) ||
           add_stack(self, blob->id, &(hws_value){(int64_t)blob->size, blob->bytes});
}

static void add_stacks(builder *self)
{
    if (self->weights.stack_count > MOST_FETCHED_SINGLY)
        store_view_blobs(self->source->view, stack_records.fields[STACK_FRAMES].name, take_stack, self);
    for (int64_t id = 0; (size_t)id < self->weights.id_count && self->source->failure.code == PROBLEM_NONE;
         id++) {
        if (has_weight(self, id))
            store_view_blob(self->source->view, id, take_stack, self);
        if (has_weight(self, id))
            add_stack(self, id, &(hws_value){0, ""});
    }
}

typedef struct {
    int64_t weights[2];
    uint32_t place;
} ranked;

static int compare_heaviest_first(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    for (int at = 0; at < 2; at++)
        if (a->weights[at] != b->weights[at])
            return a->weights[at] < b->weights[at] ? 1 : -1;
    return (a->place > b->place) - (a->place < b->place);
}

static bool sort_functions(profile *result, ranked *order)
{
    size_t count = result->function_count;
    profile_function *sorted = calloc(count + 1, sizeof *sorted);
    uint32_t *new_places = calloc(count + 1, sizeof *new_places);
    if (sorted == NULL || new_places == NULL) {
        free(sorted);
        free(new_places);
        return false;
    }
    for (uint32_t at = 0; at < count; at++)
        order[at] = (ranked){{result->functions[at].self, result->functions[at].total}, at};
    qsort(order, count, sizeof *order, compare_heaviest_first);
    for (uint32_t at = 0; at < count; at++) {
        sorted[at] = result->functions[order[at].place];
        new_places[order[at].place] = at;
    }
    for (size_t at = 1; at < result->node_count; at++)
        result->nodes[at].function = new_places[result->nodes[at].function];
    free(result->functions);
    free(new_places);
    result->functions = sorted;
    return true;
}

/* Also adds up the totals. */
static void link_children(profile *result, ranked *order)
{
    profile_node *nodes = result->nodes;
    for (size_t at = 0; at < result->node_count; at++) {
        nodes[at].first_child = 0;
        nodes[at].total = nodes[at].self;
    }
    for (uint32_t at = (uint32_t)result->node_count; at-- > 1;) {
        nodes[nodes[at].parent].total += nodes[at].total;
        nodes[at].next_sibling = nodes[nodes[at].parent].first_child;
        nodes[nodes[at].parent].first_child = at;
    }
    for (profile_node *parent = nodes; parent < nodes + result->node_count; parent++) {
        size_t count = 0;
        for (uint32_t child = parent->first_child; child != 0; child = nodes[child].next_sibling)
            order[count++] = (ranked){{nodes[child].total, -(int64_t)nodes[child].function}, child};
        if (count < 2)
            continue;
        qsort(order, count, sizeof *order, compare_heaviest_first);
        for (parent->first_child = 0; count-- > 0; parent->first_child = order[count].place)
            nodes[order[count].place].next_sibling = parent->first_child;
    }
}

static bool build(builder *self, const profile_query *query)
{
    profile *result = &self->result;
    result->kind = query->kind;
    self->trigger = reader_stack_trigger(self->source);
    result->event = query->kind == PROFILE_CPU && !self->trigger.is_time ? self->trigger.event : NULL;
    self->weights = stack_weights_of(self->source, query);
    result->threads = self->weights.threads;
    result->thread_count = self->weights.thread_count;
    if (self->weights.stack_count > 0)
        self->stored = reader_functions(self->source);
    if ((self->shown_as = calloc(self->stored.count + 1, sizeof *self->shown_as)) == NULL ||
        ARRAY_ADD(result->nodes, result->node_count) == NULL)
        return run_out_of_memory(self);
    add_stacks(self);
    ranked *order = calloc(result->node_count + result->function_count, sizeof *order);
    bool sorted = order != NULL && sort_functions(result, order);
    if (sorted)
        link_children(result, order);
    free(order);
    return sorted || run_out_of_memory(self);
}

profile *profile_of(reader *source, const profile_query *query)
{
    builder *self = reader_allocate(source, 0, sizeof *self);
    if (self == NULL)
        return NULL;
    *self = (builder){.source = source, .by_name = KEYED_TABLE(uint32_t), .children = KEYED_TABLE(uint32_t)};
    bool built = build(self, query) && source->failure.code == PROBLEM_NONE;
    free(self->shown_as);
    free(self->counted_in);
    keyed_table_free(&self->by_name);
    keyed_table_free(&self->children);
    free(self->weights.by_stack);
    if (built)
        return &self->result;
    profile_free(&self->result);
    return NULL;
}

void profile_free(profile *self)
{
    if (self == NULL)
        return;
    function_table_free(&((builder *)self)->stored);
    free(self->functions);
    free(self->nodes);
    free(self->threads);
    free(self);
}
