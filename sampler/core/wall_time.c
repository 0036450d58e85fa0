/* wall.time: the time that passed. For a launched command, only the part between its launch and its exit. */
#include <stdlib.h>

#include "core/source.h"

typedef struct {
    hws_output *output;
    hws_ring *ring;
    bool times_command;
} wall_clock;

static void wall_list(const hws_query *query)
{
    hws_offer(query, &(hws_counter){
                         .name = "wall.time",
                         .unit = "ns",
                         .group = "Time",
                         .description = "Time that passed. For a command, from its launch to its exit.",
                         .presets = query->target->kind == HWS_TARGET_COMMAND ? "overview" : NULL,
                     });
}

static hws_status wall_open(const hws_request *request, hws_output *output, hws_pace *pace, void **self,
                            hws_error *error)
{
    wall_clock *wall = *self = calloc(1, sizeof *wall);
    if (wall == NULL)
        return hws_fail_memory(error);
    wall->output = output;
    wall->times_command = request->target.kind == HWS_TARGET_COMMAND;
    pace->ticks = true;
    return hws_add_stream(output, &(hws_stream_plan){&(hws_column){"wall.time"}, 1}, &wall->ring, error);
}

static void wall_tick(void *self, const hws_interval *interval)
{
    const wall_clock *wall = self;
    int64_t from_ns = interval->start_ns;
    int64_t to_ns = interval->end_ns;
    if (wall->times_command) {
        int64_t began_ns;
        int64_t ended_ns;
        hws_command_times(wall->output, &began_ns, &ended_ns);
        if (began_ns == 0 || began_ns > from_ns)
            from_ns = began_ns != 0 ? began_ns : to_ns;
        if (ended_ns != 0 && ended_ns < to_ns)
            to_ns = ended_ns;
    }
    int64_t *row = hws_row_begin(wall->ring);
    if (row == NULL)
        return;
    row[0] = to_ns > from_ns ? to_ns - from_ns : 0;
    hws_row_commit(wall->ring, interval->start_ns, interval->end_ns);
}

const hws_source hws_wall_source = {
    .name = "wall", .list = wall_list, .open = wall_open, .tick = wall_tick, .close = free};
