#include "check/bundle/calls.h"

#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>

#include "support/array.h"

call_name name_call(const char *format, ...)
{
    call_name name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

call_name name_path(const char *path)
{
    bool is_the_kernels =
        strncmp(path, "/proc", 5) == 0 || strncmp(path, "/sys", 4) == 0 || strncmp(path, "/dev/", 5) == 0;
    const char *last = strrchr(path, '/');
    /* Android's tools are in /system/bin, but whether they are found there depends on PATH. */
    if (is_the_kernels && (strncmp(path, "/system", 7) != 0 || strcmp(last, "/app_process") == 0))
        return name_call("%s", path);
    return name_call(".../%s", last != NULL ? last + 1 : path);
}

call_name name_command(const char *const *argv)
{
    call_name name = name_call("%s", argv[0]);
    while (*++argv != NULL)
        name = name_call("%s %s", name.text, *argv);
    return name;
}

call_name name_event(const struct perf_event_attr *attr, int cpu)
{
    return name_call("event %u:0x%llx%s on CPU %d", attr->type, (unsigned long long)attr->config,
                     attr->exclude_kernel ? ":u" : "", cpu);
}

descriptor *descriptors_add(descriptors *self, int fd, descriptor_kind kind, const call_name *name)
{
    descriptors_remove(self, fd);
    descriptor *added =
        array_grow(&self->all, self->count, sizeof(descriptor *)) ? malloc(sizeof *added) : NULL;
    if (added == NULL) {
        self->failed = true;
        self->spare.kind = DESCRIPTOR_PRIVATE;
        return &self->spare;
    }
    *added = (descriptor){.fd = fd, .kind = kind, .name = *name};
    return self->all[self->count++] = added;
}

descriptor *descriptors_find(descriptors *self, int fd)
{
    for (size_t at = self->count; at-- > 0;)
        if (self->all[at]->fd == fd)
            return self->all[at];
    return descriptors_add(self, fd, DESCRIPTOR_DEVICE, &(call_name){"reader"});
}

void descriptors_remove(descriptors *self, int fd)
{
    for (size_t at = 0; at < self->count; at++)
        if (self->all[at]->fd == fd) {
            text_finish(&self->all[at]->content);
            free(self->all[at]->copy);
            free(self->all[at]);
            self->all[at] = self->all[--self->count];
            return;
        }
}

void descriptors_free(descriptors *self)
{
    while (self->count > 0)
        descriptors_remove(self, self->all[0]->fd);
    text_finish(&self->spare.content);
    free(self->all);
}
