#include "gpu/mali/backend.h"

#include <errno.h>
#include <poll.h>
#include <sys/mman.h>

#include "os/files.h"

long hws_mali_port_map(hws_mali_port *port, size_t size)
{
    void *address;
    int result = port->os->mmap(port->os, size, PROT_READ, MAP_PRIVATE, port->fd, 0, &address);
    if (result >= 0) {
        port->mapping = address;
        port->mapping_size = size;
    }
    return result;
}

void hws_mali_port_release(hws_mali_port *port)
{
    if (port->mapping != NULL)
        port->os->munmap(port->os, (void *)port->mapping, port->mapping_size);
    port->mapping = NULL;
    hws_close_file(port->os, &port->fd);
}

long hws_mali_port_poll(const hws_mali_port *port)
{
    struct pollfd watched = {.fd = port->fd, .events = POLLIN};
    int result = port->os->poll(port->os, &watched, 1, 0);
    if (result <= 0)
        return result;
    return (watched.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0 ? -ENODEV : 1;
}

long hws_mali_port_call(const hws_mali_port *port, uint32_t request, void *argument)
{
    return port->os->ioctl(port->os, port->fd, request, (uintptr_t)argument);
}
