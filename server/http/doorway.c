#include "http/doorway.h"

#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include "support/clock.h"

enum { LOOK_AGAIN_MS = 5 };

typedef struct {
    endpoint remotes[HTTP_WORKERS];
    size_t count;
} guest_list;

/* civetweb tells who a connection is only with its first request, so strangers are found by exclusion. One
 * with bytes that nobody has read is still waiting for a worker, and may be the owner. */
static bool is_overdue_stranger(int fd, const void *arg)
{
    const guest_list *guests = arg;
    for (size_t at = 0; at < guests->count; at++)
        if (socket_is_from(fd, &guests->remotes[at]))
            return false;
    struct tcp_info tcp = {0};
    int unread = 0;
    return getsockopt(fd, IPPROTO_TCP, TCP_INFO, &tcp, &(socklen_t){sizeof tcp}) == 0 &&
           tcp.tcpi_state == TCP_ESTABLISHED && tcp.tcpi_last_data_sent >= HTTP_STRANGER_MS &&
           ioctl(fd, FIONREAD, &unread) == 0 && unread == 0;
}

/* Gives true when there is a free worker, or nobody is left who could give one up. */
static bool make_room(doorway *door, int port)
{
    guest_list guests = {0};
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    int64_t longest_wait_ns = -1;
    pthread_mutex_lock(&door->lock);
    for (int at = 0; door->taken == HTTP_WORKERS && at < HTTP_WORKERS; at++) {
        const doorway_place *place = &door->places[at];
        if (place->waiting_since_ns == 0)
            guests.remotes[guests.count++] = place->remote;
        else if (now_ns - place->waiting_since_ns > longest_wait_ns)
            longest_wait_ns = now_ns - place->waiting_since_ns;
    }
    bool is_overdue = longest_wait_ns > HTTP_STRANGER_MS * NS_PER_MS;
    /* Those who get the freed workers have waited long too, and need their time before the next round. */
    for (int at = 0; is_overdue && at < HTTP_WORKERS; at++)
        if (door->places[at].waiting_since_ns != 0)
            door->places[at].waiting_since_ns = now_ns;
    pthread_mutex_unlock(&door->lock);
    if (is_overdue)
        sockets_shut_down(port, is_overdue_stranger, &guests);
    return is_overdue || longest_wait_ns < 0;
}

doorway_place *doorway_enter(doorway *door, int port)
{
    pthread_mutex_lock(&door->lock);
    doorway_place *place = door->places;
    while (place->is_taken)
        place++;
    *place = (doorway_place){.is_taken = true};
    bool is_last = ++door->taken == HTTP_WORKERS;
    pthread_mutex_unlock(&door->lock);

    struct timespec pause = timespec_of(LOOK_AGAIN_MS * NS_PER_MS);
    while (is_last && !make_room(door, port))
        nanosleep(&pause, NULL);

    pthread_mutex_lock(&door->lock);
    place->waiting_since_ns = clock_ns(CLOCK_MONOTONIC);
    pthread_mutex_unlock(&door->lock);
    return place;
}

void doorway_examine(doorway *door, doorway_place *place, const endpoint *remote)
{
    pthread_mutex_lock(&door->lock);
    place->waiting_since_ns = 0;
    place->remote = *remote;
    pthread_mutex_unlock(&door->lock);
}

void doorway_decide(doorway *door, doorway_place *place, bool lets_in)
{
    pthread_mutex_lock(&door->lock);
    place->is_let_in |= lets_in;
    place->waiting_since_ns = place->is_let_in ? 0 : clock_ns(CLOCK_MONOTONIC);
    pthread_mutex_unlock(&door->lock);
}

void doorway_leave(doorway *door, doorway_place *place)
{
    pthread_mutex_lock(&door->lock);
    *place = (doorway_place){0};
    door->taken--;
    pthread_mutex_unlock(&door->lock);
}
