/* wall.time: the time that passed. For a launched command, only the part between its launch and its exit. */
#include <stdlib.h>

#include "core/source.h"
#include "os/zombie.h"

/* An interval this long may be one in which this process was stopped. */
#define SUSPECT_NS INT64_C(5000000)

typedef struct {
    hws_output *output;
    hws_ring *ring;
    int command;     /* Its id, or 0. */
    int64_t held_ns; /* The start of a row that waits to be told when the command ended. Or 0. */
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
    wall->command = request->target.kind == HWS_TARGET_COMMAND ? request->target.pid : 0;
    pace->ticks = true;
    return hws_add_stream(output, &(hws_stream_plan){&(hws_column){"wall.time"}, 1}, &wall->ring, error);
}

static void wall_tick(void *self, const hws_interval *interval)
{
    wall_clock *wall = self;
    int64_t start_ns = wall->held_ns != 0 ? wall->held_ns : interval->start_ns;
    int64_t from_ns = start_ns;
    int64_t to_ns = interval->end_ns;
    int64_t began_ns = 0;
    int64_t ended_ns = 0;
    if (wall->command != 0) {
        hws_command_times(wall->output, &began_ns, &ended_ns);
        bool is_untold = began_ns != 0 && ended_ns == 0 && !interval->last && to_ns - from_ns > SUSPECT_NS &&
                         hws_is_zombie_child(wall->command);
        wall->held_ns = is_untold ? start_ns : 0;
        if (is_untold)
            return;
        if (began_ns == 0 || began_ns > from_ns)
            from_ns = began_ns != 0 ? began_ns : to_ns;
        if (ended_ns != 0 && ended_ns < to_ns)
            to_ns = ended_ns;
    }
    int64_t *row = hws_row_begin(wall->ring);
    if (row == NULL)
        return;
    row[0] = ended_ns == HWS_NOT_MEASURED ? HWS_NOT_MEASURED : to_ns > from_ns ? to_ns - from_ns : 0;
    hws_row_commit(wall->ring, start_ns, interval->end_ns);
}

const hws_source hws_wall_source = {
    .name = "wall", .list = wall_list, .open = wall_open, .tick = wall_tick, .close = free};
