#include "explain/explain.h"

#include "explain/causes.h"
#include "explain/episodes.h"
#include "support/array.h"

/* Slow episodes are held against usual ones that are chosen once for each block of so many. */
enum { BLOCK = 64, USUAL_ONES = 16, FARTHEST = 300 };

static bool goes_on(const episode *before, const episode *next)
{
    return next->is_usual && next->thread == before->thread && next->range.from_ns == before->range.to_ns;
}

/* Loads the usual ones nearest to the block's middle, those that touch in one piece. */
static void load_usual(inquiry *self, const episodes *all, size_t block)
{
    size_t middle = block * BLOCK + BLOCK / 2 < all->count ? block * BLOCK + BLOCK / 2 : all->count - 1;
    size_t first = middle;
    size_t last = middle;
    unsigned count = all->items[middle].is_usual;
    for (size_t distance = 1; count < USUAL_ONES && distance < FARTHEST; distance++) {
        count += first > 0 && all->items[--first].is_usual;
        count += last + 1 < all->count && all->items[++last].is_usual;
    }
    activity_clear(&self->usual);
    for (size_t at = first; at <= last; at++) {
        const episode *start = &all->items[at];
        if (!start->is_usual)
            continue;
        while (at < last && goes_on(&all->items[at], &all->items[at + 1]))
            at++;
        activity_add(&self->usual, &self->threads, &self->stacks,
                     (time_range){start->range.from_ns, all->items[at].range.to_ns}, start->thread,
                     (unsigned)(&all->items[at] - start) + 1);
    }
}

static time_range nearest_usual(const episodes *all, size_t at)
{
    for (size_t distance = 1; distance < FARTHEST; distance++) {
        if (distance <= at && all->items[at - distance].is_usual)
            return all->items[at - distance].range;
        if (at + distance < all->count && all->items[at + distance].is_usual)
            return all->items[at + distance].range;
    }
    return all->items[at].range;
}

static bool explain_each(inquiry *self, const episodes *all, explanation *found)
{
    size_t loaded = SIZE_MAX;
    for (size_t at = 0; at < all->count; at++) {
        const episode *one = &all->items[at];
        if (one->range.to_ns <= found->range.from_ns || one->range.from_ns >= found->range.to_ns)
            continue;
        found->count++;
        found->episodes_ns += range_length(one->range);
        if (!one->is_slow)
            continue;
        slow_episode *slow = ARRAY_ADD(found->slow, found->slow_count);
        if (slow == NULL)
            return false;
        *slow =
            (slow_episode){.range = one->range, .usual = nearest_usual(all, at), .usual_ns = one->usual_ns};
        self->own_thread = one->thread;
        activity_clear(&self->now);
        if (self->threads.has_switches) {
            if (loaded != at / BLOCK)
                load_usual(self, all, loaded = at / BLOCK);
            activity_add(&self->now, &self->threads, &self->stacks, one->range, one->thread, 1);
        }
        find_cause(self, slow);
    }
    return true;
}

static bool is_same_name(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static int more_time_first(const void *a, const void *b)
{
    int64_t left = ((const cause_total *)a)->extra_ns;
    int64_t right = ((const cause_total *)b)->extra_ns;
    return (left < right) - (left > right);
}

/* Where there is a culprit, the function is that in which the culprit worked. */
static bool add_up(explanation *found)
{
    for (const slow_episode *slow = found->slow; slow < found->slow + found->slow_count; slow++) {
        const char *by = slow->cause != CAUSE_GPU && slow->by.name[0] != '\0' ? slow->by.name : NULL;
        const char *function = by != NULL ? slow->by_stack.named : slow->stack.named;
        cause_total *total = found->totals;
        while (total < found->totals + found->total_count &&
               !(total->cause == slow->cause && is_same_name(total->by, by) &&
                 (by != NULL || is_same_name(total->function, function))))
            total++;
        if (total == found->totals + found->total_count) {
            if ((total = ARRAY_ADD(found->totals, found->total_count)) == NULL)
                return false;
            *total = (cause_total){.cause = slow->cause, .function = function, .by = by};
        }
        total->function = is_same_name(total->function, function) ? function : NULL;
        total->count++;
        total->extra_ns += extra_time(slow);
    }
    if (found->total_count > 0)
        qsort(found->totals, found->total_count, sizeof *found->totals, more_time_first);
    return true;
}

static bool inquire(reader *source, explanation *found)
{
    episodes all = {0};
    bool has_memory = episodes_find(source, found->span, &all);
    if (has_memory && all.count > 0) {
        found->functions = reader_functions(source);
        inquiry self = {schedule_open(source), reader_stack_trigger(source), &found->functions,
                        hardware_open(source)};
        has_memory = self.hardware != NULL && explain_each(&self, &all, found) && add_up(found);
        activity_clear(&self.now);
        activity_clear(&self.usual);
        hardware_close(self.hardware);
        schedule_close(&self.threads);
    }
    if (found->count == 0)
        found->reason =
            found->span != NULL
                ? "No span of that name lies in this range; `hwscope show` lists the session's spans"
            : all.count > 0 ? "No frame lies in this range"
                            : "This session has no frames; record with --explain, or name a span with --span";
    free(all.items);
    return has_memory;
}

explanation *explain(reader *source, time_range range, const char *span, problem *why)
{
    explanation *found = calloc(1, sizeof *found);
    if (found != NULL)
        *found = (explanation){
            .range = range, .span = span != NULL ? strdup(span) : NULL, .lost = reader_loss(source)};
    bool has_memory = found != NULL && (span == NULL || found->span != NULL) && inquire(source, found);
    if ((has_memory || refuse_memory(why)) && reader_succeeded(source, why))
        return found;
    explanation_free(found);
    return NULL;
}

void explanation_free(explanation *self)
{
    if (self == NULL)
        return;
    for (size_t at = 0; at < self->slow_count; at++) {
        free(self->slow[at].stack.functions);
        free(self->slow[at].by_stack.functions);
    }
    function_table_free(&self->functions);
    free(self->slow);
    free(self->totals);
    free(self->span);
    free(self);
}
