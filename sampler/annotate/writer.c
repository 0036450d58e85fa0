#include "annotate/writer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

hws_channel *hws_channel_attach(void)
{
    /* A set-user-ID program must not open a file of its caller's choice. */
    const char *path = getauxval(AT_SECURE) == 0 ? getenv(HWS_CHANNEL_VARIABLE) : NULL;
    struct stat file;
    /* A program can outlive hwscope, and the path then names something else. */
    if (path == NULL || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        file.st_size != sizeof(hws_channel))
        return NULL;
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    /* Populated, so that no later call meets a page fault. */
    hws_channel *channel =
        mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0);
    close(fd);
    if (channel == MAP_FAILED)
        return NULL;
    if (channel->magic != HWS_CHANNEL_MAGIC || (channel->only_pid != 0 && channel->only_pid != getpid())) {
        munmap(channel, sizeof *channel);
        return NULL;
    }
    HWS_STORE(channel->has_writers, 1);
    return channel;
}
