#include "system/target/cpu_time.h"

enum { CPU_TIME, THREADS, USER_TIME, SYSTEM_TIME, WIDTH };

hws_status hws_cpu_time_open(hws_cpu_time *time, const hws_request *request, hws_output *output,
                             int64_t period_ns, hws_error *error)
{
    static const hws_column columns[WIDTH] = {[CPU_TIME] = {"app.cpu_time"},
                                              [THREADS] = {"app.threads"},
                                              [USER_TIME] = {"app.user_time"},
                                              [SYSTEM_TIME] = {"app.system_time"}};
    bool has_modes = hws_request_has(request, "app.user_time") || hws_request_has(request, "app.system_time");
    *time = (hws_cpu_time){.width = has_modes ? WIDTH : USER_TIME,
                           .output = output,
                           .witness = {.os = request->os, .inherits = !request->no_inherit},
                           .is_wanted = has_modes || hws_request_has(request, "app.cpu_time")};
    if (!time->is_wanted && !hws_request_has(request, "app.threads"))
        return HWS_OK;
    return hws_add_stream(output, &(hws_stream_plan){columns, time->width, period_ns}, &time->rows.ring,
                          error);
}

static void add_up(hws_cpu_time *time, const hws_census *census, int64_t now_ns, bool is_last)
{
    time->total_ns = census->cpu_ns;
    if (time->is_wanted)
        time->total_ns += hws_witness_testify(&time->witness, census, now_ns, is_last, &time->is_whole);
}

static void begin_row(hws_cpu_time *time, const hws_census *census)
{
    time->is_whole = true;
    time->has_run = census->count > 0;
}

void hws_cpu_time_start(hws_cpu_time *time, const hws_census *census, int64_t start_ns)
{
    add_up(time, census, start_ns, false);
    time->written_ns = time->total_ns;
    time->written_system_ns = census->system_ns;
    time->rows.since_ns = start_ns;
    begin_row(time, census);
}

/* After a gap, the row begins when the app did, or when it was found if its earlier time is left out. */
static void end_gap(hws_cpu_time *time, const hws_census *census, int64_t now_ns)
{
    int64_t began_ns = now_ns;
    for (size_t at = 0; at < census->count; at++)
        if (census->processes[at].counted_from_ns < began_ns)
            began_ns = census->processes[at].counted_from_ns;
    time->rows.since_ns = began_ns > time->rows.since_ns ? began_ns : time->rows.since_ns;
    time->has_run = true;
}

void hws_cpu_time_read(hws_cpu_time *time, const hws_census *census, const hws_interval *interval,
                       bool ends_row)
{
    if (!time->has_run && census->count > 0)
        end_gap(time, census, interval->end_ns);
    add_up(time, census, interval->end_ns, interval->last);
    if (!ends_row || !time->has_run || time->rows.since_ns >= interval->end_ns)
        return;
    int64_t used_ns = time->total_ns > time->written_ns ? time->total_ns - time->written_ns : 0;
    time->written_ns += used_ns;
    /* What does not fit in this row, being in whole ticks, goes to the next. */
    int64_t system_ns = census->system_ns - time->written_system_ns;
    system_ns = system_ns < 0 ? 0 : system_ns < used_ns ? system_ns : used_ns;
    time->written_system_ns += system_ns;
    int64_t threads = 0;
    for (size_t at = 0; at < census->count; at++) {
        const hws_process_stat *stat = &census->processes[at].stat;
        threads += stat->has_exited ? 0 : stat->threads - stat->first_thread_has_exited;
    }
    if (!time->is_whole)
        hws_add_note(time->output,
                     "app.cpu_time is not measured in a sample in which a process ended unseen, or may have: "
                     "only a CPU "
                     "counter outlives it, and none could be opened",
                     "run hwscope as the process's user or as root, or have it launch the command");
    bool has_time = time->is_wanted && time->is_whole && !census->is_partial;
    int64_t values[WIDTH] = {[CPU_TIME] = has_time ? used_ns : HWS_NOT_MEASURED,
                             [USER_TIME] = has_time ? used_ns - system_ns : HWS_NOT_MEASURED,
                             [SYSTEM_TIME] = has_time ? system_ns : HWS_NOT_MEASURED,
                             [THREADS] = threads > 0 && !census->is_partial ? threads : HWS_NOT_MEASURED};
    hws_write_row(&time->rows, values, time->width, interval->end_ns);
    begin_row(time, census);
}

void hws_cpu_time_close(hws_cpu_time *time)
{
    hws_witness_close(&time->witness);
}
