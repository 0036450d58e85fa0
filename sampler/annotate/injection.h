/* Making a channel, and the settings that put it and the shim of sampler/inject into a command. */
#ifndef HWS_ANNOTATE_INJECTION_H
#define HWS_ANNOTATE_INJECTION_H

#include "annotate/channel.h"
#include "hwscope/watchable.h"
#include "os/keeper.h"

typedef struct hws_injection {
    /* Set these first. */
    const hws_os *os;
    hws_variable_setter set;
    void *arg;

    int pid;
    int channel_fd;
    hws_channel *channel;
    hws_keeper keeper;
} hws_injection;

/* Fails with the reason if this build has no shim. */
hws_status hws_check_shim(hws_error *error);

/* For the command `pid`, or for 0 for what this process executes next, whose channel is then watchable.
 * Without `duties`, nothing is loaded into it. Close it even after a failure. */
hws_status hws_injection_open(hws_injection *self, int pid, unsigned duties, hws_error *error);
void hws_injection_close(hws_injection *self);

#endif
