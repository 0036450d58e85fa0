/* The simulated driver's open files. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "gpu/mali/sim/driver.h"

int hws_sim_place_of(const hws_sim *sim, int fd)
{
    for (int at = 0; at < SIM_MAX_FILES; at++)
        if (__atomic_load_n(&sim->fds[at], __ATOMIC_ACQUIRE) == fd)
            return at;
    return -1;
}

static void free_file(const hws_os *inner, hws_sim_file *file)
{
    if (file->ring != NULL)
        inner->munmap(inner, file->ring, file->slots * file->slot_size);
    if (file->fd >= 0)
        inner->close(inner, file->fd);
    free(file);
}

int hws_sim_add_file(hws_sim *sim, const hws_sim_file *file)
{
    const hws_os *inner = sim->os.inner;
    int at = hws_sim_place_of(sim, -1);
    hws_sim_file *added = at >= 0 ? malloc(sizeof *added) : NULL;
    if (added == NULL)
        return at >= 0 ? -ENOMEM : -EMFILE;
    *added = *file;
    size_t size = file->slots * file->slot_size;
    void *ring = NULL;
    int result = added->fd = inner->memory_fd(inner, size);
    if (result >= 0 && size > 0)
        result = inner->mmap(inner, size, PROT_READ | PROT_WRITE, MAP_SHARED, added->fd, 0, &ring);
    added->ring = ring;
    if (result < 0) {
        free_file(inner, added);
        return result;
    }
    sim->files[at] = added;
    __atomic_store_n(&sim->fds[at], added->fd, __ATOMIC_RELEASE);
    return added->fd;
}

void hws_sim_remove_file(hws_sim *sim, int place)
{
    __atomic_store_n(&sim->fds[place], -1, __ATOMIC_RELEASE);
    free_file(sim->os.inner, sim->files[place]);
    sim->files[place] = NULL;
}
