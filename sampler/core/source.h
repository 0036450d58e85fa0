/* What a source implements, and what the core offers it. A source is one const table and one row in
 * registry.c; it knows core/ and os/, never another source. */
#ifndef HWS_CORE_SOURCE_H
#define HWS_CORE_SOURCE_H

#include "core/facts.h"
#include "core/fail.h"
#include "core/output.h"
#include "hwscope/hwscope.h"

struct hws_context {
    const hws_os *os;
    const char *listed_gpu; /* These two may be NULL. */
    const char *program;
    hws_os native;
};

/* A question to the catalog: every counter, one by name, or those of one preset. */
typedef struct hws_query {
    const hws_context *context;
    const hws_target *target; /* Never NULL. */
    const char *name;         /* As typed, with or without a domain. Or NULL. */
    const char *preset;       /* A preset's full name. Or NULL. */
    hws_counter_visitor visit;
    void *arg;
} hws_query;

/* Whether the query asks for this counter. Ask before probing whether it is available. */
bool hws_query_wants(const hws_query *query, const char *name, const char *presets);
/* Whether the query could be about a name in this domain ("gpu"), so that a source can skip its probe. */
bool hws_query_concerns(const hws_query *query, const char *domain);
/* Answers with the counter if the query asks for it. For an alias or a parsed name, call query->visit. */
void hws_offer(const hws_query *query, const hws_counter *counter);

/* The counter, marked as unavailable if there is a `why_not`. */
static inline hws_counter hws_available_unless(hws_counter counter, const hws_error *why_not)
{
    if (why_not != NULL) {
        counter.status = why_not->status;
        counter.reason = why_not->cause;
        counter.remedy = why_not->remedy;
    }
    return counter;
}

/* The inputs of one chosen formula, which should be counted at the same time. */
typedef struct hws_bundle {
    const size_t *counters; /* Indexes into the request's counters. */
    size_t count;
} hws_bundle;

/* Lasts until the source is closed. */
typedef struct hws_request {
    const hws_context *context;
    const hws_os *os;
    hws_target target;
    const int *pids; /* More processes beside the target's. Only during open(). */
    size_t pid_count;
    bool no_inherit;
    const hws_unwinder *unwinder; /* NULL unless stacks are wanted. */
    const char *stack_event;      /* Only during open(). NULL for time. */
    int stack_rate;
    bool explain;
    int64_t interval_ns; /* 0 when the library's user samples by hand. */
    bool per_cpu;
    bool per_thread;
    const char *const *counters; /* The counts and gauges to measure, named as this source listed them. */
    size_t counter_count;
    const hws_bundle *bundles;
    size_t bundle_count;
} hws_request;

bool hws_request_has(const hws_request *request, const char *name);

/* How a source wants to be called, which open() fills in. Sampling by hand calls tick(), then poll(), for
 * every sample, on the user's thread. */
typedef struct hws_pace {
    bool ticks; /* tick() at each interval, on the sampling thread. */
    int64_t
        poll_ns; /* poll() this often, on a thread of the source's own. 0 for never. poll() may change it. */
    bool is_required; /* If open() or start() fails, so does the sampler. */
} hws_pace;

/* One interval on CLOCK_BOOTTIME. It starts where the one before ended, unless the machine slept. */
typedef struct hws_interval {
    int64_t start_ns;
    int64_t end_ns;
    bool last; /* The sampler is stopping: hand over all that is left. */
} hws_interval;

/* Any function but list() may be NULL. */
typedef struct hws_source {
    const char *name;
    const hws_preset *presets; /* Ended by a NULL name. The preset "overview" needs no entry. */
    bool always_open;          /* Opened even when none of its counters is wanted. */
    bool probes_once_a_query;  /* Listing all costs no more than listing one, so the core asks once. */

    /* A derived counter's formula names other counters, which are looked for in its own domain first. Where
     * two sources list one name, the first in the registry that has it available serves it. */
    void (*list)(const hws_query *query);
    void (*describe)(const hws_context *context, hws_topic topic, const hws_target *target, hws_facts *facts);

    /* Sets *self as soon as it holds anything, since close() follows whether or not this succeeds. A failure
     * here or in start() costs only this source, unless one of its counters was asked for by name. */
    hws_status (*open)(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                       hws_error *error);
    /* Counting begins; the first interval starts at start_ns. */
    hws_status (*start)(void *self, int64_t start_ns, hws_error *error);
    /* Never allocates, formats, locks or waits. May run at the same time as poll(). */
    void (*tick)(void *self, const hws_interval *interval);
    /* May allocate and block, though the sampler's stop waits for it. The last one follows the last tick().
     */
    void (*poll)(void *self, const hws_interval *interval);
    /* From hws_sampler_stop(), when every source has had its last tick and poll. */
    void (*finish)(void *self);
    void (*close)(void *self);
} hws_source;

/* Ended by NULL. */
extern const hws_source *const hws_sources[];

#endif
