#include "android/simpleperf_target.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 16 };

hws_status hws_simpleperf_target_open(hws_simpleperf_target *target, const hws_request *request,
                                      hws_output *output, hws_error *error)
{
    *target = (hws_simpleperf_target){request->os, .no_inherit = request->no_inherit,
                                      .is_whole_package = request->target.kind == HWS_TARGET_APP &&
                                                          strchr(request->target.name, ':') == NULL};
    hws_target_package(request->os, &request->target, target->package);
    return hws_target_join(&target->view, request, output, error);
}

bool hws_simpleperf_target_has_changed(hws_simpleperf_target *target)
{
    hws_target_look(&target->view, HWS_TARGET_POLL_NS);
    const hws_census *census = &target->view.census;
    bool is_running = false;
    for (size_t at = 0; at < census->count; at++)
        is_running |= !census->processes[at].stat.has_exited;
    bool has_changed = is_running != target->is_running || census->arrivals != target->arrivals;
    target->is_running = is_running;
    target->arrivals = census->arrivals;
    return has_changed;
}

static char *list_pids(const hws_census *census)
{
    char *list = NULL;
    size_t size;
    FILE *out = open_memstream(&list, &size);
    if (out == NULL)
        return NULL;
    for (size_t at = 0; at < census->count; at++)
        if (!census->processes[at].stat.has_exited)
            fprintf(out, "%s%d", ftell(out) > 0 ? "," : "", census->processes[at].pid);
    fclose(out);
    return list;
}

int hws_simpleperf_start(hws_tool *tool, const hws_simpleperf_target *target, const char *command,
                         const char *const *options)
{
    const char *argv[MOST_OPTIONS + 8] = {"simpleperf", command, "--app", target->package};
    size_t count = 4;
    for (size_t at = 0; options[at] != NULL && at < MOST_OPTIONS; at++)
        argv[count++] = options[at];
    if (target->no_inherit)
        argv[count++] = "--no-inherit";
    char *pids = NULL;
    if (!target->is_whole_package) {
        argv[count++] = "-p";
        if ((argv[count] = pids = list_pids(&target->view.census)) == NULL)
            return -ENOMEM;
    }
    int result = hws_tool_start_on_terminal(tool, target->os, argv);
    free(pids);
    return result;
}
