/* The simulator as a layer over the system calls. Its descriptors are real ones, so their numbers are its
 * own. A real GPU's nodes and files are hidden, lest measured and simulated values mix. */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "gpu/mali/sim/driver.h"

#define DEVFREQ_NAME "simulated.gpu"
enum { POLL_STEP_NS = 1000000 };

static const char *const hidden[] = {"/dev/mali",        "/dev/dri/",        "/sys/class/misc/mali",
                                     "/sys/class/drm/",  "/sys/kernel/gpu/", "/sys/kernel/ged/",
                                     "/sys/module/ged/", "/proc/mtk_mali/",  "/sys/kernel/debug/ged/",
                                     "/dev/kgsl",        "/sys/class/kgsl/"};

static hws_sim *sim_of(const hws_os *os)
{
    return (hws_sim *)os;
}

/* Takes the lock and runs the timers. NULL, with no lock, for someone else's descriptor. */
static hws_sim_file *lock_file(hws_sim *sim, int fd)
{
    int at = fd >= 0 ? hws_sim_place_of(sim, fd) : -1;
    if (at < 0)
        return NULL;
    pthread_mutex_lock(&sim->lock);
    hws_sim_run_timers(sim);
    return sim->files[at];
}

static long unlock(hws_sim *sim, long result)
{
    pthread_mutex_unlock(&sim->lock);
    return result;
}

static bool is_hidden(const char *path)
{
    for (size_t at = 0; at < HWS_LENGTH(hidden); at++)
        if (strncmp(path, hidden[at], strlen(hidden[at])) == 0)
            return true;
    return false;
}

/* Whether `path` is `format` with the number of one of the GPUs. */
static bool names(const hws_sim *sim, const char *path, const char *format)
{
    char own[96];
    for (unsigned gpu = 0; gpu < sim->model.gpu_count; gpu++) {
        snprintf(own, sizeof own, format, gpu);
        if (strcmp(path, own) == 0)
            return true;
    }
    return false;
}

#define DEVFREQ_FOLDER "/sys/class/misc/mali%u/device/devfreq"

static int sim_open(const hws_os *os, const char *path, int flags)
{
    hws_sim *sim = sim_of(os);
    if (!is_hidden(path))
        return os->inner->open(os->inner, path, flags);
    hws_sim_kind kind;
    if (names(sim, path, "/dev/mali%u"))
        kind = SIM_DEVICE;
    else if (names(sim, path, DEVFREQ_FOLDER "/" DEVFREQ_NAME "/cur_freq"))
        kind = SIM_CLOCK_FILE;
    else if (names(sim, path, DEVFREQ_FOLDER "/" DEVFREQ_NAME "/max_freq"))
        kind = SIM_CAP_FILE;
    else
        return -ENOENT;
    unsigned gpu = kind == SIM_DEVICE ? (unsigned)atoi(path + strlen("/dev/mali")) : 0;
    pthread_mutex_lock(&sim->lock);
    return (int)unlock(sim, hws_sim_add_file(sim, &(hws_sim_file){.kind = kind, .gpu = gpu}));
}

static int sim_close(const hws_os *os, int fd)
{
    hws_sim *sim = sim_of(os);
    hws_sim_file *file = lock_file(sim, fd);
    if (file == NULL)
        return os->inner->close(os->inner, fd);
    if (file->kind == SIM_VINSTR || file->kind == SIM_KINSTR)
        hws_sim_change_readers(sim);
    hws_sim_remove_file(sim, hws_sim_place_of(sim, fd));
    return (int)unlock(sim, 0);
}

static int sim_lock(const hws_os *os, int fd)
{
    hws_sim *sim = sim_of(os);
    hws_sim_file *file = lock_file(sim, fd);
    if (file == NULL)
        return os->inner->lock(os->inner, fd);
    for (hws_sim_file **other = sim->files; other < sim->files + SIM_MAX_FILES; other++)
        if (*other != NULL && *other != file && (*other)->is_locked && (*other)->gpu == file->gpu)
            return (int)unlock(sim, -EAGAIN);
    file->is_locked = true;
    return (int)unlock(sim, 0);
}

static long sim_pread(const hws_os *os, int fd, void *buffer, size_t size, int64_t offset)
{
    hws_sim *sim = sim_of(os);
    const hws_sim_file *file = lock_file(sim, fd);
    if (file == NULL)
        return os->inner->pread(os->inner, fd, buffer, size, offset);
    int64_t hz =
        file->kind == SIM_CLOCK_FILE ? hws_game_clock_hz(hws_sim_now(sim) - sim->start_ns) : HWS_GAME_TOP_HZ;
    char text[24];
    size_t length = offset == 0 ? (size_t)snprintf(text, sizeof text, "%" PRId64 "\n", hz) : 0;
    length = length < size ? length : size;
    memcpy(buffer, text, length);
    return unlock(sim, (long)length);
}

static long sim_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    hws_sim *sim = sim_of(os);
    hws_sim_file *file = lock_file(sim, fd);
    if (file == NULL)
        return os->inner->ioctl(os->inner, fd, request, argument);
    void *pointer = (void *)argument;
    return unlock(sim, file->kind == SIM_DEVICE   ? hws_sim_device_request(sim, file, request, pointer)
                       : file->kind == SIM_VINSTR ? hws_sim_vinstr_request(sim, file, request, pointer)
                       : file->kind == SIM_KINSTR ? hws_sim_kinstr_request(sim, file, request, pointer)
                                                  : -ENOTTY);
}

static int sim_mmap(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t offset,
                    void **out)
{
    hws_sim *sim = sim_of(os);
    const hws_sim_file *file = lock_file(sim, fd);
    if (file == NULL)
        return os->inner->mmap(os->inner, size, protection, flags, fd, offset, out);
    size_t page = (size_t)getpagesize();
    size_t limit = file->slots * file->slot_size + (hws_sim_is_from(sim, 31, 4) ? page - 1 : 0);
    unlock(sim, 0);
    if ((protection & PROT_WRITE) != 0 && (flags & MAP_SHARED) != 0)
        return -EACCES;
    if (offset != 0 || (size + page - 1) / page > limit / page)
        return -EINVAL;
    return os->inner->mmap(os->inner, size, PROT_READ, MAP_SHARED, fd, 0, out);
}

/* A reader is only ever polled alone. */
static int sim_poll(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns)
{
    hws_sim *sim = sim_of(os);
    for (int64_t waited_ns = 0;; waited_ns += POLL_STEP_NS) {
        const hws_sim_file *file = count == 1 ? lock_file(sim, fds->fd) : NULL;
        if (file == NULL)
            return os->inner->poll(os->inner, fds, count, timeout_ns);
        fds->revents = unlock(sim, file->written != file->fetched) ? POLLIN : 0;
        if (fds->revents != 0 || (timeout_ns >= 0 && waited_ns >= timeout_ns))
            return fds->revents != 0;
        os->inner->poll(os->inner, NULL, 0, POLL_STEP_NS);
    }
}

static int sim_list_directory(const hws_os *os, const char *path, hws_entry_visitor visit, void *arg)
{
    if (!is_hidden(path))
        return os->inner->list_directory(os->inner, path, visit, arg);
    if (!sim_of(os)->model.has_clock_file || !names(sim_of(os), path, DEVFREQ_FOLDER))
        return -ENOENT;
    visit(arg, DEVFREQ_NAME);
    return 0;
}

static long sim_read_link(const hws_os *os, const char *path, char *buffer, size_t size)
{
    return is_hidden(path) ? -ENOENT : os->inner->read_link(os->inner, path, buffer, size);
}

void hws_sim_count(hws_sim *sim, uint64_t amount)
{
    pthread_mutex_lock(&sim->lock);
    hws_sim_run_timers(sim);
    for (int at = 0; at < SIM_MAX_FILES; at++)
        if (sim->files[at] != NULL)
            sim->files[at]->counted += amount;
    pthread_mutex_unlock(&sim->lock);
}

hws_status hws_sim_open_model(const hws_os *inner, const hws_sim_model *model, hws_sim **out,
                              hws_error *error)
{
    hws_sim *sim = calloc(1, sizeof *sim);
    if (sim == NULL)
        return hws_fail_memory(error);
    sim->os = hws_os_layer(inner);
    sim->os.open = sim_open;
    sim->os.close = sim_close;
    sim->os.lock = sim_lock;
    sim->os.pread = sim_pread;
    sim->os.ioctl = sim_ioctl;
    sim->os.mmap = sim_mmap;
    sim->os.poll = sim_poll;
    sim->os.list_directory = sim_list_directory;
    sim->os.read_link = sim_read_link;
    sim->model = *model;
    sim->start_ns = hws_sim_now(sim);
    hws_game_init(&sim->game, model->product, &model->config);
    unsigned version = model->product->dump_version;
    for (unsigned at = 0; at < hws_mali_dump_size(&model->config, version) / HWS_MALI_DUMP_BLOCK_SIZE; at++)
        sim->instances[hws_mali_dump_block(&model->config, version, at)]++;
    memset(sim->fds, -1, sizeof sim->fds);
    pthread_mutex_init(&sim->lock, NULL);
    *out = sim;
    return HWS_OK;
}

hws_status hws_sim_open(const hws_os *inner, const char *product, hws_sim **out, hws_error *error)
{
    hws_sim_model model;
    hws_status status = hws_sim_model_named(product, &model, error);
    return status == HWS_OK ? hws_sim_open_model(inner, &model, out, error) : status;
}

const hws_os *hws_sim_os(const hws_sim *sim)
{
    return &sim->os;
}

void hws_sim_close(hws_sim *sim)
{
    if (sim == NULL)
        return;
    for (int at = 0; at < SIM_MAX_FILES; at++)
        if (sim->fds[at] >= 0)
            hws_sim_remove_file(sim, at);
    pthread_mutex_destroy(&sim->lock);
    free(sim);
}
