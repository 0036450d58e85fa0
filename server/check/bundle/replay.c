#include "check/bundle/replay.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "check/bundle/ioctls.h"
#include "support/clock.h"

/* Drivers' descriptors keep the numbers that they had, so the others lie well above them. */
enum { FIRST_FD = 1 << 28, LARGEST_ERRNO = 4095 };

static os_replay *replay_of(const hws_os *os)
{
    return (os_replay *)os;
}

static const tape_answer *answer_to(const hws_os *os, call_name call)
{
    static const tape_answer none = {.result = -ENOENT, .bytes = ""};
    tape *answers = replay_of(os)->answers;
    const tape_answer *answer = tape_get(answers, call.text, tape_advance(answers, call.text));
    return answer != NULL ? answer : &none;
}

/* A bundle comes from elsewhere, so nothing in it is taken on trust. */
static int as_int(int64_t result)
{
    return result < -LARGEST_ERRNO || result >= FIRST_FD ? -EIO : (int)result;
}

static size_t copy_out(void *buffer, size_t size, const char *bytes, size_t available)
{
    size = size < available ? size : available;
    if (size > 0)
        memcpy(buffer, bytes, size);
    return size;
}

static long give(const tape_answer *answer, void *buffer, size_t size)
{
    return answer->result < 0 ? as_int(answer->result)
                              : (long)copy_out(buffer, size, answer->bytes, answer->size);
}

static descriptor *new_descriptor(const hws_os *os, descriptor_kind kind, const call_name *name)
{
    os_replay *self = replay_of(os);
    return descriptors_add(&self->open, ++self->last_fd, kind, name);
}

static descriptor *find(const hws_os *os, int fd)
{
    return descriptors_find(&replay_of(os)->open, fd);
}

static int open_as(const hws_os *os, descriptor_kind kind, call_name name)
{
    int result = as_int(answer_to(os, name_call("open %s", name.text))->result);
    return result < 0 ? result : new_descriptor(os, kind, &name)->fd;
}

static int replay_open(const hws_os *os, const char *path, int flags)
{
    return open_as(os, strncmp(path, "/dev/", 5) == 0 ? DESCRIPTOR_DEVICE : DESCRIPTOR_FILE, name_path(path));
}

static int replay_close(const hws_os *os, int fd)
{
    descriptors_remove(&replay_of(os)->open, fd);
    return 0;
}

static long replay_read(const hws_os *os, int fd, void *buffer, size_t size)
{
    descriptor *d = find(os, fd);
    if (d->kind == DESCRIPTOR_DEVICE || d->kind == DESCRIPTOR_PRIVATE)
        return give(answer_to(os, name_call("read %s", d->name.text)), buffer, size);
    if (d->kind == DESCRIPTOR_FILE && !d->has_place) {
        const tape_answer *whole = answer_to(os, name_call("whole file %s", d->name.text));
        if (whole->result < 0)
            return as_int(whole->result);
        text_append(&d->content, whole->bytes, whole->size);
        d->has_place = true;
    }
    size_t left = d->content.length - d->position;
    int64_t then = d->kind == DESCRIPTOR_TOOL ? answer_to(os, name_call("read %s", d->name.text))->result : 0;
    if (left == 0)
        return then < 0 ? as_int(then) : 0;
    size = copy_out(buffer, then > 0 && (uint64_t)then < size ? (size_t)then : size,
                    d->content.bytes + d->position, left);
    d->position += size;
    return (long)size;
}

static long replay_pread(const hws_os *os, int fd, void *buffer, size_t size, int64_t offset)
{
    return offset == 0 ? give(answer_to(os, name_call("file %s", find(os, fd)->name.text)), buffer, size) : 0;
}

static long replay_write(const hws_os *os, int fd, const void *buffer, size_t size)
{
    return (long)size;
}

static long replay_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    const descriptor *d = find(os, fd);
    call_name call = name_call("ioctl 0x%08X on %s", request, d->name.text);
    const tape_answer *answer = answer_to(os, call);
    ioctl_memory memory = ioctl_memory_of(request, argument);
    copy_out(memory.argument, memory.size, answer->bytes, answer->size);
    for (unsigned at = 0; at < memory.buffer_count; at++) {
        const struct ioctl_buffer *buffer = &memory.buffers[at];
        memcpy(memory.argument + buffer->pointer_at, &buffer->address, sizeof buffer->address);
        give(answer_to(os, name_call("buffer %u of %s", at, call.text)), buffer->address, buffer->size);
    }
    if (d->mapping != NULL) {
        const tape_answer *change = answer_to(os, name_call("memory of %s", d->name.text));
        if (change->result >= 0 && (uint64_t)change->result < d->mapping_size)
            give(change, (unsigned char *)d->mapping + change->result,
                 d->mapping_size - (size_t)change->result);
    }
    return as_int(answer->result);
}

static int replay_mmap(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t offset,
                       void **out)
{
    descriptor *d = find(os, fd);
    int result = as_int(answer_to(os, name_call("map %s", d->name.text))->result);
    if (result < 0)
        return result;
    d->mapping = *out = calloc(1, size);
    d->mapping_size = size;
    return *out != NULL ? 0 : -ENOMEM;
}

static int replay_munmap(const hws_os *os, void *address, size_t size)
{
    descriptors *open = &replay_of(os)->open;
    for (size_t at = 0; at < open->count; at++)
        if (open->all[at]->mapping == address)
            open->all[at]->mapping = NULL;
    free(address);
    return 0;
}

static int replay_poll(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns)
{
    int ready = 0;
    for (unsigned at = 0; at < count; at++) {
        int64_t events = fds[at].fd >= 0
                             ? answer_to(os, name_call("poll %s", find(os, fds[at].fd)->name.text))->result
                             : 0;
        if (events < 0 && events != -ENOENT)
            return as_int(events);
        fds[at].revents = (short)(events > 0 ? events & 0x7fff : 0);
        ready += fds[at].revents != 0;
    }
    return ready;
}

static int replay_list_directory(const hws_os *os, const char *path, hws_entry_visitor visit, void *arg)
{
    const tape_answer *answer = answer_to(os, name_call("list %s", name_path(path).text));
    for (const char *name = answer->bytes; *name != '\0';) {
        int length = (int)strcspn(name, "\n");
        if (!visit(arg, name_call("%.*s", length < 255 ? length : 255, name).text))
            break;
        name += length + (name[length] == '\n');
    }
    return answer->result < 0 ? as_int(answer->result) : 0;
}

static long replay_read_link(const hws_os *os, const char *path, char *buffer, size_t size)
{
    long length = give(answer_to(os, name_call("link %s", name_path(path).text)), buffer, size - 1);
    buffer[length > 0 ? length : 0] = '\0';
    return length;
}

static int replay_event_fd(const hws_os *os)
{
    return new_descriptor(os, DESCRIPTOR_PRIVATE, &(call_name){"own"})->fd;
}

static int replay_memory_fd(const hws_os *os, size_t size)
{
    return replay_event_fd(os);
}

static int replay_perf_event_open(const hws_os *os, struct perf_event_attr *attr, int pid, int cpu,
                                  int group_fd, unsigned long flags)
{
    return open_as(os, DESCRIPTOR_DEVICE, name_event(attr, cpu));
}

static int replay_spawn(const hws_os *os, const char *const *argv, hws_child *child)
{
    call_name name = name_command(argv);
    call_name call = name_call("output %s", name.text);
    tape *answers = replay_of(os)->answers;
    tape_place place = tape_advance(answers, call.text);
    int result = as_int(answer_to(os, name_call("run %s", name.text))->result);
    if (result < 0)
        return result;
    descriptor *d = new_descriptor(os, DESCRIPTOR_TOOL, &name);
    const tape_answer *output = tape_get(answers, call.text, d->place = place);
    if (output != NULL)
        text_append(&d->content, output->bytes, output->size);
    child->pid = child->output = d->fd;
    child->input = replay_event_fd(os);
    return 0;
}

static int replay_interrupt(const hws_os *os, const hws_child *child)
{
    return 0;
}

static int replay_reap(const hws_os *os, hws_child *child, int64_t grace_ns)
{
    const descriptor *d = find(os, child->output);
    const tape_answer *output =
        tape_get(replay_of(os)->answers, name_call("output %s", d->name.text).text, d->place);
    replay_close(os, child->input);
    replay_close(os, child->output);
    return output != NULL ? as_int(output->result) : -ECHILD;
}

static long replay_raise_descriptor_limit(const hws_os *os)
{
    int64_t limit = answer_to(os, name_call("descriptor limit"))->result;
    return limit < FIRST_FD ? as_int(limit) : FIRST_FD;
}

/* Past its last reading in a step a clock goes on slowly, so that whatever waits for it ends. */
static int64_t replay_now(const hws_os *os, int clock)
{
    tape *answers = replay_of(os)->answers;
    call_name call = name_call("clock %d", clock);
    tape_place place = tape_advance(answers, call.text);
    const tape_answer *answer = tape_get(answers, call.text, place);
    if (answer == NULL || answer->result < 0 || answer->result > INT64_MAX / 4)
        return -EINVAL;
    int64_t late = answer->place.step == place.step ? place.nth - answer->place.nth : place.nth;
    return answer->result + (late > 100 ? (late - 100) * NS_PER_MS : 0);
}

static int replay_user_id(const hws_os *os)
{
    return as_int(answer_to(os, name_call("user"))->result);
}

static int replay_lock(const hws_os *os, int fd)
{
    return as_int(answer_to(os, name_call("lock %s", find(os, fd)->name.text))->result);
}

static int replay_open_tracefs(const hws_os *os)
{
    return -EPERM;
}

void os_replay_open(os_replay *self, tape *answers)
{
    *self = (os_replay){.answers = answers, .last_fd = FIRST_FD};
    self->os = (hws_os){
        .open = replay_open,
        .close = replay_close,
        .read = replay_read,
        .pread = replay_pread,
        .write = replay_write,
        .ioctl = replay_ioctl,
        .mmap = replay_mmap,
        .munmap = replay_munmap,
        .poll = replay_poll,
        .list_directory = replay_list_directory,
        .read_link = replay_read_link,
        .event_fd = replay_event_fd,
        .memory_fd = replay_memory_fd,
        .perf_event_open = replay_perf_event_open,
        .raise_descriptor_limit = replay_raise_descriptor_limit,
        .spawn = replay_spawn,
        .interrupt = replay_interrupt,
        .reap = replay_reap,
        .now = replay_now,
        .user_id = replay_user_id,
        .lock = replay_lock,
        .open_tracefs = replay_open_tracefs,
    };
}

void os_replay_close(os_replay *self)
{
    descriptors_free(&self->open);
}
