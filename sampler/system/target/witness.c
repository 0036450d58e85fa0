#include "system/target/witness.h"

#include <errno.h>
#include <stdlib.h>

#include "os/descriptors.h"
#include "os/files.h"
#include "perf/descriptors.h"

#define READ_PERIOD_NS INT64_C(2000000000)
/* The two clocks drift apart, so they are compared over about this much work. */
#define STRETCH_NS INT64_C(1000000000)

void hws_witness_close(hws_witness *witness)
{
    for (size_t at = 0; at < witness->fds.count; at++)
        hws_close_file(witness->os, &witness->fds.ids[at]);
    free(witness->fds.ids);
    witness->fds = (hws_id_list){0};
}

static void begin_stretch(hws_witness *witness, int64_t clock_ns, const hws_census *census)
{
    witness->found_before_ns += witness->found_ns;
    witness->found_ns = 0;
    witness->clock_before_ns = clock_ns;
    witness->census_before_ns = census->cpu_ns;
}

/* The clock runs in the kernel whatever is excluded, and an ordinary user must exclude that. */
static void watch(hws_witness *witness, const hws_census *census)
{
    const hws_os *os = witness->os;
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK, .exclude_kernel = 1, .exclude_hv = 1};
    hws_perf_set_heirs(&attributes, witness->inherits ? HWS_NEW_THREADS_AND_CHILDREN : HWS_NEW_THREADS);
    hws_witness_close(witness);
    begin_stretch(witness, 0, census);
    hws_id_list threads = os->sysroot == NULL ? hws_census_threads(os, census) : (hws_id_list){0};
    for (size_t at = 0; at < threads.count; at++) {
        int fd = hws_keep_descriptor(os, hws_perf_open(os, attributes, threads.ids[at], -1, -1, 0),
                                     HWS_CONVENIENT);
        if (fd != -ESRCH && (fd < 0 || !hws_id_list_add(&witness->fds, fd))) {
            hws_close_file(os, &fd);
            hws_witness_close(witness);
            break;
        }
    }
    free(threads.ids);
}

static bool compare_clocks(hws_witness *witness, const hws_census *census)
{
    int64_t clock_ns = 0;
    for (size_t at = 0; at < witness->fds.count; at++) {
        int64_t thread_ns;
        if (!hws_perf_read(witness->os, witness->fds.ids[at], &thread_ns, sizeof thread_ns))
            return false;
        clock_ns += thread_ns;
    }
    int64_t worked_ns = clock_ns - witness->clock_before_ns;
    int64_t missed_ns = worked_ns - (census->cpu_ns - witness->census_before_ns);
    bool is_beyond_drift = missed_ns > worked_ns / 8 + 2 * HWS_TICK_NS;
    witness->is_believed |= is_beyond_drift;
    if (witness->is_believed)
        witness->found_ns = missed_ns > 0 ? missed_ns : 0;
    if (worked_ns > STRETCH_NS) {
        begin_stretch(witness, clock_ns, census);
        witness->is_believed = is_beyond_drift;
    }
    return true;
}

/* A child of such a process can come and go between two censuses, and leaves no trace. */
static bool any_disowns_children(const hws_census *census)
{
    for (size_t at = 0; at < census->count; at++)
        if (census->processes[at].stat.disowns_children)
            return true;
    return false;
}

int64_t hws_witness_testify(hws_witness *witness, const hws_census *census, int64_t now_ns, bool is_last,
                            bool *is_whole)
{
    bool has_unseen_exit = census->unseen_exits != witness->unseen_exits;
    bool has_arrival = census->arrivals != witness->arrivals;
    witness->is_believed |= has_unseen_exit;
    bool has_answered = false;
    if (witness->fds.count > 0 &&
        (witness->is_believed || is_last || has_arrival || now_ns - witness->read_at_ns >= READ_PERIOD_NS)) {
        has_answered = compare_clocks(witness, census);
        witness->read_at_ns = now_ns;
    }
    *is_whole &= has_answered || !has_unseen_exit;
    *is_whole &= witness->fds.count > 0 || !witness->inherits || !any_disowns_children(census);
    witness->unseen_exits = census->unseen_exits;
    witness->arrivals = census->arrivals;
    if (has_arrival || census->count == 0) {
        witness->is_believed = false;
        watch(witness, census);
    }
    return witness->found_before_ns + witness->found_ns;
}
