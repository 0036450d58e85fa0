#include "explain/paths.h"

#include <math.h>

#include "explain/scores.h"
#include "support/array.h"

/* A sample stands for a millisecond, so fewer than two could be chance. */
#define LEAST_SAMPLED_NS 1.5e6
#define LEAST_SHARE 0.35
#define MOST 0.6
enum { NO_FUNCTION = -1 };

typedef struct {
    const uint32_t *functions;
    size_t depth;
    double ns; /* Negative for a usual episode's. */
} weighed;

typedef struct {
    const function_table *table;
    double heaviest_ns; /* What one sample of running code may stand for. */
    weighed *stacks;
    size_t count;
    bool has_failed;
} weighing;

static bool begins_with_any(const char *name, const char *const *starts)
{
    for (; *starts != NULL; starts++)
        if (strncmp(name, *starts, strlen(*starts)) == 0)
            return true;
    return false;
}

static bool is_any(const char *name, const char *const *names)
{
    for (; *names != NULL; names++)
        if (strcmp(name, *names) == 0)
            return true;
    return false;
}

/* "Blocked in futex_wait" tells nobody anything, so a path is known by its last function that is not the
 * system's. A static program has the C library within it, where only the names tell. */
static bool is_programs_own(const stack_function *function)
{
    static const char *const libraries[] = {"libc.so",  "libc-",     "libm.so", "libm-",    "libpthread",
                                            "librt.so", "libstdc++", "libc++",  "libgcc_s", "ld-linux",
                                            "ld-musl",  "[vdso]",    "libasan", "libtsan",  NULL};
    static const char *const families[] = {"__",     "pthread_", "sem_",  "futex", "clock_",
                                           "epoll_", "do_futex", "std::", NULL};
    static const char *const calls[] = {"syscall", "nanosleep", "usleep",  "sleep",    "read",  "write",
                                        "pread",   "pwrite",    "pread64", "pwrite64", "fsync", "fdatasync",
                                        "poll",    "ppoll",     "select",  "ioctl",    "mmap",  "munmap",
                                        "memcpy",  "memmove",   "memset",  "malloc",   "free",  NULL};
    return function->role == FUNCTION_USER && !begins_with_any(function->module, libraries) &&
           !begins_with_any(function->name, families) && !is_any(function->name, calls);
}

static int64_t last_own(const function_table *table, const uint32_t *functions, size_t depth)
{
    while (depth-- > 0)
        if (is_programs_own(function_at(table, functions[depth])))
            return functions[depth];
    return NO_FUNCTION;
}

static bool is_taken(const function_table *table, const activity *in, const sighting *one)
{
    return one->depth > 0 && function_at(table, in->functions[one->first])->role < FUNCTION_LOST;
}

/* A sample that is far heavier than the usual ones covers time in which none could be taken, as in the
 * kernel, and says nothing of where that time went. */
static double heaviest_sample(const function_table *table, const activity *usual)
{
    double sum_ns = 0;
    double count = 0;
    for (size_t at = 0; usual != NULL && at < usual->sighting_count; at++) {
        const sighting *one = &usual->sightings[at];
        if (one->kind == HWS_STACK_CPU && is_taken(table, usual, one)) {
            sum_ns += one->weight_ns;
            count++;
        }
    }
    return count > 0 ? 2 * fmax(sum_ns / count, LEAST_SAMPLED_NS) : INFINITY;
}

static void gather(weighing *w, const path_question *question, const activity *from, const windows *within,
                   double factor)
{
    double heaviest_ns = question->kind == HWS_STACK_CPU ? w->heaviest_ns : INFINITY;
    for (const sighting *one = from->sightings; one < from->sightings + from->sighting_count; one++) {
        const uint32_t *functions = from->functions + one->first;
        if (one->tid != question->tid || one->kind != question->kind || !is_taken(w->table, from, one))
            continue;
        double ns = range_length(one->range) > 0
                        ? (double)windows_overlap(within, one->range)
                        : fmin(one->weight_ns, heaviest_ns) * windows_hold(within, one->range.from_ns);
        if (ns > 0 && !(w->has_failed |= !ARRAY_GROW(w->stacks, w->count)))
            w->stacks[w->count++] = (weighed){functions, one->depth, ns * factor};
    }
}

/* One function can have two numbers, in two processes or after a library was loaded again. */
static int64_t key_of(const weighing *w, int64_t number)
{
    if (number == NO_FUNCTION)
        return NO_FUNCTION;
    const stack_function *function = function_at(w->table, (uint32_t)number);
    return (int64_t)(hws_counter_id(function->module) >> 1) << 32 | hws_counter_id(function->name);
}

/* At SIZE_MAX, the program's own last function. */
static int64_t key_at(const weighing *w, const weighed *stack, size_t depth)
{
    return key_of(w, depth == SIZE_MAX      ? last_own(w->table, stack->functions, stack->depth)
                     : depth < stack->depth ? (int64_t)stack->functions[depth]
                                            : NO_FUNCTION);
}

/* If one function at this depth has most of the extra time, keeps only its stacks. */
static bool narrow(weighing *w, size_t depth, double *gained_ns)
{
    scores by_function = {0};
    for (size_t at = 0; at < w->count; at++)
        scores_add(&by_function, key_at(w, &w->stacks[at], depth), w->stacks[at].ns);
    score best = scores_take_best(&by_function, gained_ns);
    if (best.ns <= 0 || best.key == NO_FUNCTION || best.ns < MOST * *gained_ns)
        return false;
    size_t kept = 0;
    for (size_t at = 0; at < w->count; at++)
        if (key_at(w, &w->stacks[at], depth) == best.key)
            w->stacks[kept++] = w->stacks[at];
    w->count = kept;
    return true;
}

call_path path_of_extra_time(const path_question *question)
{
    weighing w = {question->functions, heaviest_sample(question->functions, question->usual)};
    gather(&w, question, question->now, question->within, 1);
    if (question->usual != NULL && question->usual->episode_count > 0)
        gather(&w, question, question->usual, NULL, -1.0 / question->usual->episode_count);

    /* A function that is reached by several paths is named, though no single path stands out. */
    call_path path = {0};
    double gained_ns;
    bool has_function = narrow(&w, SIZE_MAX, &gained_ns);
    if (!w.has_failed && w.count > 0 && gained_ns >= LEAST_SAMPLED_NS &&
        gained_ns >= LEAST_SHARE * (double)question->extra_ns) {
        while (narrow(&w, path.depth, &gained_ns) && ARRAY_GROW(path.functions, path.depth)) {
            path.functions[path.depth] = w.stacks[0].functions[path.depth];
            path.depth++;
        }
        int64_t own = has_function ? last_own(w.table, w.stacks[0].functions, w.stacks[0].depth)
                                   : last_own(w.table, path.functions, path.depth);
        if (own == NO_FUNCTION && path.depth > 0 &&
            function_at(w.table, path.functions[path.depth - 1])->role <= FUNCTION_KERNEL)
            own = path.functions[path.depth - 1];
        path.named = own != NO_FUNCTION ? function_at(w.table, (uint32_t)own)->name : NULL;
    }
    free(w.stacks);
    return path;
}
