#include "check/patience.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static int spawn_unless_hung(const hws_os *os, const char *const *argv, hws_child *child)
{
    os_patience *self = (os_patience *)os;
    char tool[sizeof self->tools[0].tool];
    snprintf(tool, sizeof tool, "%s %s", argv[0], argv[1] != NULL ? argv[1] : "");
    unsigned at = 0;
    while (at < self->tool_count && strcmp(self->tools[at].tool, tool) != 0)
        at++;
    if (at < self->tool_count && self->tools[at].has_hung)
        return -ETIMEDOUT;
    int result = os->inner->spawn(os->inner, argv, child);
    if (result == 0 && at < sizeof self->tools / sizeof *self->tools) {
        memcpy(self->tools[at].tool, tool, sizeof tool);
        self->tools[at].pid = child->pid;
        self->tool_count += at == self->tool_count;
    }
    return result;
}

static int reap_and_remember(const hws_os *os, hws_child *child, int64_t grace_ns)
{
    os_patience *self = (os_patience *)os;
    int pid = child->pid;
    int exit_code = os->inner->reap(os->inner, child, grace_ns);
    for (unsigned at = 0; at < self->tool_count; at++)
        self->tools[at].has_hung |= self->tools[at].pid == pid && exit_code == 128 + SIGKILL;
    return exit_code;
}

void os_patience_open(os_patience *self, const hws_os *inner)
{
    *self = (os_patience){.os = hws_os_layer(inner)};
    self->os.spawn = spawn_unless_hung;
    self->os.reap = reap_and_remember;
}
