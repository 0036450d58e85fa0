#include "check/bundle/recording.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "check/bundle/ioctls.h"

static os_recording *recording_of(const hws_os *os)
{
    return (os_recording *)os;
}

static void keep(os_recording *self, call_name call, int64_t result, const void *bytes, size_t size)
{
    tape_put(self->answers, call.text, tape_advance(self->answers, call.text), result, bytes, size);
}

static call_name masked_path(const os_recording *self, const char *path)
{
    call_name name = name_path(path);
    privacy_mask_names(&self->secrets, name.text, strlen(name.text));
    return name;
}

/* Takes the content. */
static void keep_file(os_recording *self, const char *verb, const char *path, int64_t result, text *content)
{
    char *bytes = (char *)text_string(content);
    if (!content->failed && content->length > 0)
        privacy_mask_file(&self->secrets, path, bytes, content->length);
    if (!content->failed && privacy_allows(&self->secrets, path))
        keep(self, name_call("%s %s", verb, masked_path(self, path).text), result, bytes, content->length);
    self->answers->failed |= !text_finish(content);
}

static int record_open(const hws_os *os, const char *path, int flags)
{
    os_recording *self = recording_of(os);
    int fd = os->inner->open(os->inner, path, flags);
    call_name name = masked_path(self, path);
    bool is_elsewhere = name.text[0] == '.';
    bool is_allowed = privacy_allows(&self->secrets, path);
    if (is_allowed && (fd >= 0 || !is_elsewhere))
        keep(self, name_call("open %s", name.text), fd < 0 ? fd : 0, NULL, 0);
    descriptor_kind kind = strncmp(path, "/dev/", 5) == 0 ? DESCRIPTOR_DEVICE : DESCRIPTOR_FILE;
    if (fd >= 0)
        descriptors_add(&self->open, fd, is_allowed && !is_elsewhere ? kind : DESCRIPTOR_PRIVATE, &name);
    return fd;
}

static int record_close(const hws_os *os, int fd)
{
    os_recording *self = recording_of(os);
    descriptor *d = descriptors_find(&self->open, fd);
    if (d->kind == DESCRIPTOR_FILE && d->has_place)
        keep_file(self, "whole file", d->name.text, 0, &d->content);
    descriptors_remove(&self->open, fd);
    return os->inner->close(os->inner, fd);
}

static long record_read(const hws_os *os, int fd, void *buffer, size_t size)
{
    os_recording *self = recording_of(os);
    long result = os->inner->read(os->inner, fd, buffer, size);
    size_t got = result > 0 ? (size_t)result : 0;
    descriptor *d = descriptors_find(&self->open, fd);
    if (d->kind == DESCRIPTOR_FILE || d->kind == DESCRIPTOR_TOOL)
        text_append(&d->content, buffer, got);
    d->has_place |= result >= 0;
    if (d->kind == DESCRIPTOR_DEVICE || d->kind == DESCRIPTOR_TOOL)
        keep(self, name_call("read %s", d->name.text), result, buffer,
             d->kind == DESCRIPTOR_DEVICE ? got : 0);
    return result;
}

static long record_pread(const hws_os *os, int fd, void *buffer, size_t size, int64_t offset)
{
    os_recording *self = recording_of(os);
    long result = os->inner->pread(os->inner, fd, buffer, size, offset);
    const descriptor *d = descriptors_find(&self->open, fd);
    if (d->kind == DESCRIPTOR_FILE && offset == 0) {
        text content = {0};
        text_append(&content, buffer, result > 0 ? (size_t)result : 0);
        keep_file(self, "file", d->name.text, result < 0 ? result : 0, &content);
    }
    return result;
}

/* The answer's result is where the changed bytes begin. */
static void keep_mapping(os_recording *self, descriptor *d)
{
    size_t first = 0;
    size_t end = d->mapping_size;
    while (first < end && d->mapping[first] == d->copy[first])
        first++;
    while (end > first && d->mapping[end - 1] == d->copy[end - 1])
        end--;
    memcpy(d->copy + first, d->mapping + first, end - first);
    keep(self, name_call("memory of %s", d->name.text), first < end ? (int64_t)first : 0, d->copy + first,
         end - first);
}

static long record_ioctl(const hws_os *os, int fd, uint32_t request, uintptr_t argument)
{
    os_recording *self = recording_of(os);
    ioctl_memory memory = ioctl_memory_of(request, argument);
    text before = {0};
    text_append(&before, memory.argument, memory.size);
    long result = os->inner->ioctl(os->inner, fd, request, argument);

    descriptor *d = descriptors_find(&self->open, fd);
    call_name call = name_call("ioctl 0x%08X on %s", request, d->name.text);
    bool is_changed =
        memory.size > 0 && !before.failed && memcmp(before.bytes, memory.argument, memory.size) != 0;
    if (is_changed)
        memcpy(before.bytes, memory.argument, memory.size);
    for (unsigned at = 0; at < memory.buffer_count; at++) {
        const struct ioctl_buffer *buffer = &memory.buffers[at];
        if (is_changed)
            memset(before.bytes + buffer->pointer_at, 0, buffer->pointer_size);
        keep(self, name_call("buffer %u of %s", at, call.text), 0, buffer->address,
             result >= 0 ? buffer->size : 0);
    }
    keep(self, call, result, before.bytes, is_changed ? memory.size : 0);
    self->answers->failed |= !text_finish(&before);
    if (d->mapping != NULL)
        keep_mapping(self, d);
    return result;
}

static int record_mmap(const hws_os *os, size_t size, int protection, int flags, int fd, int64_t offset,
                       void **out)
{
    os_recording *self = recording_of(os);
    int result = os->inner->mmap(os->inner, size, protection, flags, fd, offset, out);
    descriptor *d = descriptors_find(&self->open, fd);
    keep(self, name_call("map %s", d->name.text), result, NULL, 0);
    if (result == 0 && strcmp(d->name.text, "reader") == 0) {
        free(d->copy);
        d->copy = calloc(1, size);
        d->mapping = d->copy != NULL ? *out : NULL;
        d->mapping_size = size;
        self->answers->failed |= d->copy == NULL;
    }
    return result;
}

static int record_munmap(const hws_os *os, void *address, size_t size)
{
    descriptors *open = &recording_of(os)->open;
    for (size_t at = 0; at < open->count; at++)
        if (open->all[at]->mapping == address)
            open->all[at]->mapping = NULL;
    return os->inner->munmap(os->inner, address, size);
}

static int record_poll(const hws_os *os, struct pollfd *fds, unsigned count, int64_t timeout_ns)
{
    os_recording *self = recording_of(os);
    int result = os->inner->poll(os->inner, fds, count, timeout_ns);
    for (unsigned at = 0; at < count; at++)
        if (fds[at].fd >= 0)
            keep(self, name_call("poll %s", descriptors_find(&self->open, fds[at].fd)->name.text),
                 result < 0 ? result : fds[at].revents, NULL, 0);
    return result;
}

typedef struct {
    const privacy *secrets;
    const char *folder;
    hws_entry_visitor visit;
    void *arg;
    bool has_stopped;
    text names;
} listing;

static bool add_name(void *arg, const char *name)
{
    listing *l = arg;
    if (privacy_allows(l->secrets, name_call("%s/%s", l->folder, name).text))
        text_printf(&l->names, "%s\n", name);
    l->has_stopped = l->has_stopped || !l->visit(l->arg, name);
    return true;
}

static int record_list_directory(const hws_os *os, const char *path, hws_entry_visitor visit, void *arg)
{
    os_recording *self = recording_of(os);
    listing l = {&self->secrets, path, visit, arg};
    int result = os->inner->list_directory(os->inner, path, add_name, &l);
    char *names = (char *)text_string(&l.names);
    if (!l.names.failed && name_path(path).text[0] != '.' && privacy_allows(&self->secrets, path)) {
        privacy_mask_names(&self->secrets, names, l.names.length);
        keep(self, name_call("list %s", masked_path(self, path).text), result, names, l.names.length);
    }
    self->answers->failed |= !text_finish(&l.names);
    return result;
}

static long record_read_link(const hws_os *os, const char *path, char *buffer, size_t size)
{
    long result = os->inner->read_link(os->inner, path, buffer, size);
    text target = {0};
    text_append(&target, buffer, result > 0 ? (size_t)result : 0);
    keep_file(recording_of(os), "link", path, result < 0 ? result : 0, &target);
    return result;
}

static int as_private(const hws_os *os, int fd)
{
    if (fd >= 0)
        descriptors_add(&recording_of(os)->open, fd, DESCRIPTOR_PRIVATE, &(call_name){"own"});
    return fd;
}

static int record_event_fd(const hws_os *os)
{
    return as_private(os, os->inner->event_fd(os->inner));
}

static int record_memory_fd(const hws_os *os, size_t size)
{
    return as_private(os, os->inner->memory_fd(os->inner, size));
}

static int record_perf_event_open(const hws_os *os, struct perf_event_attr *attr, int pid, int cpu,
                                  int group_fd, unsigned long flags)
{
    os_recording *self = recording_of(os);
    call_name name = name_event(attr, cpu);
    int fd = os->inner->perf_event_open(os->inner, attr, pid, cpu, group_fd, flags);
    keep(self, name_call("open %s", name.text), fd < 0 ? fd : 0, NULL, 0);
    if (fd >= 0)
        descriptors_add(&self->open, fd, DESCRIPTOR_DEVICE, &name);
    return fd;
}

static int record_spawn(const hws_os *os, const char *const *argv, hws_child *child)
{
    os_recording *self = recording_of(os);
    call_name name = name_command(argv);
    privacy_mask_command(&self->secrets, name.text);
    int result = os->inner->spawn(os->inner, argv, child);
    tape_place place = tape_advance(self->answers, name_call("output %s", name.text).text);
    keep(self, name_call("run %s", name.text), result, NULL, 0);
    if (result == 0) {
        as_private(os, child->input);
        descriptors_add(&self->open, child->output, DESCRIPTOR_TOOL, &name)->place = place;
    }
    return result;
}

static int record_reap(const hws_os *os, hws_child *child, int64_t grace_ns)
{
    os_recording *self = recording_of(os);
    descriptor *d = descriptors_find(&self->open, child->output);
    descriptors_remove(&self->open, child->input);
    int exit_code = os->inner->reap(os->inner, child, grace_ns);
    char *output = (char *)text_string(&d->content);
    self->answers->failed |= d->content.failed;
    if (!d->content.failed) {
        privacy_mask_output(&self->secrets, d->name.text, output, d->content.length);
        tape_put(self->answers, name_call("output %s", d->name.text).text, d->place, exit_code, output,
                 d->content.length);
    }
    descriptors_remove(&self->open, d->fd);
    return exit_code;
}

static int64_t kept(const hws_os *os, call_name call, int64_t result)
{
    keep(recording_of(os), call, result, NULL, 0);
    return result;
}

static long record_raise_descriptor_limit(const hws_os *os)
{
    return (long)kept(os, name_call("descriptor limit"), os->inner->raise_descriptor_limit(os->inner));
}

static int64_t record_now(const hws_os *os, int clock)
{
    return kept(os, name_call("clock %d", clock), os->inner->now(os->inner, clock));
}

static int record_user_id(const hws_os *os)
{
    return (int)kept(os, name_call("user"), os->inner->user_id(os->inner));
}

static int record_lock(const hws_os *os, int fd)
{
    call_name call = name_call("lock %s", descriptors_find(&recording_of(os)->open, fd)->name.text);
    return (int)kept(os, call, os->inner->lock(os->inner, fd));
}

void os_recording_open(os_recording *self, const hws_os *inner, tape *answers, const privacy *secrets)
{
    *self = (os_recording){.os = hws_os_layer(inner), .answers = answers, .secrets = *secrets};
    self->os.open = record_open;
    self->os.close = record_close;
    self->os.read = record_read;
    self->os.pread = record_pread;
    self->os.ioctl = record_ioctl;
    self->os.mmap = record_mmap;
    self->os.munmap = record_munmap;
    self->os.poll = record_poll;
    self->os.list_directory = record_list_directory;
    self->os.read_link = record_read_link;
    self->os.event_fd = record_event_fd;
    self->os.memory_fd = record_memory_fd;
    self->os.perf_event_open = record_perf_event_open;
    self->os.raise_descriptor_limit = record_raise_descriptor_limit;
    self->os.spawn = record_spawn;
    self->os.reap = record_reap;
    self->os.now = record_now;
    self->os.user_id = record_user_id;
    self->os.lock = record_lock;
}

void os_recording_close(os_recording *self)
{
    self->answers->failed |= self->open.failed;
    descriptors_free(&self->open);
}
