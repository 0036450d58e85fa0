#include "inject/link.h"

#include <fcntl.h>

enum { GET_SEALS = 1034, SEALED_SIZE = 2 | 4, FROM_END = 2 };

static hws_channel *attached;
static bool has_tried;

/* A program can outlive hwscope, and the path then names something else. */
static hws_channel *attach(void)
{
    char *const *setting = find_setting(own_environment(), HWS_CHANNEL_VARIABLE "=");
    int fd = setting != NULL ? open_quietly(*setting + sizeof HWS_CHANNEL_VARIABLE, O_RDWR) : -1;
    if (fd < 0)
        return NULL;
#ifdef SYS_fcntl64
    long seals = SYSTEM_CALL(SYS_fcntl64, fd, GET_SEALS);
#else
    long seals = SYSTEM_CALL(SYS_fcntl, fd, GET_SEALS);
#endif
    bool fits = seals > 0 && (seals & SEALED_SIZE) == SEALED_SIZE &&
                SYSTEM_CALL(SYS_lseek, fd, 0, FROM_END) == sizeof(hws_channel);
    hws_channel *channel = fits ? map_memory(sizeof *channel, fd) : NULL;
    SYSTEM_CALL(SYS_close, fd);
    return channel != NULL && channel->magic == HWS_CHANNEL_MAGIC ? channel : NULL;
}

/* At once, since a program may later change its environment, its user or what it may open. */
__attribute__((constructor)) static void connect_once(void)
{
    if (HWS_LOAD(has_tried))
        return;
    hws_channel *channel = attach();
    if (channel != NULL) {
        HWS_STORE(channel->has_shim, 1);
        HWS_STORE(attached, channel);
    }
    HWS_STORE(has_tried, true);
}

hws_channel *channel_for(hws_shim_duty duty)
{
    connect_once();
    hws_channel *channel = HWS_LOAD(attached);
    bool is_wanted = channel != NULL && (channel->shim_duties & duty) != 0;
    return is_wanted && (channel->only_pid == 0 || channel->only_pid == SYSTEM_CALL(SYS_getpid)) ? channel
                                                                                                 : NULL;
}
