#include "annotate/writer.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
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

void hws_channel_send(hws_channel *channel, const hws_message *message, size_t size)
{
    bool comes_in_floods = message->kind == HWS_MESSAGE_SPAN || message->kind == HWS_MESSAGE_KERNEL;
    int32_t room = HWS_CHANNEL_MESSAGES - (comes_in_floods ? HWS_CHANNEL_RESERVE : 0);
    uint32_t ticket = HWS_LOAD(channel->head);
    do {
        /* Signed, since the reader may have passed a ticket that is out of date. */
        if ((int32_t)(ticket - HWS_LOAD(channel->tail)) >= room) {
            HWS_ADD(channel->lost[message->kind], 1);
            return;
        }
    } while (!HWS_SWAP_IF(channel->head, ticket, ticket + 1));
    hws_message *slot = &channel->messages[ticket % HWS_CHANNEL_MESSAGES];
    size_t skipped = offsetof(hws_message, kind);
    memcpy((char *)slot + skipped, (const char *)message + skipped, size - skipped);
    HWS_STORE(slot->sealed, ticket + 1);
}

size_t hws_copy_annotation_name(char out[HWS_ANNOTATION_NAME_SIZE], const char *name)
{
    name = name != NULL ? name : "";
    size_t length = strnlen(name, HWS_ANNOTATION_NAME_SIZE - 1);
    while (length > 0 && (name[length] & 0xC0) == 0x80)
        length--;
    memcpy(out, name, length);
    out[length] = '\0';
    return length;
}
