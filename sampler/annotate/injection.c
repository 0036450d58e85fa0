#include "annotate/injection.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/fail.h"
#include "hwscope/command.h"
#include "hwscope/watchable.h"

#define SHIM_VARIABLE "HWSCOPE_SHIM"

#ifndef HWS_SHIM_FILE
#define HWS_SHIM_FILE "/dev/null"
#endif

__asm__(".pushsection .rodata.hws_shim, \"a\"\n"
        ".globl hws_shim, hws_shim_end\n"
        ".hidden hws_shim, hws_shim_end\n"
        "hws_shim: .incbin \"" HWS_SHIM_FILE "\"\n"
        "hws_shim_end:\n"
        ".popsection");
extern const char hws_shim[] __attribute__((visibility("hidden")));
extern const char hws_shim_end[] __attribute__((visibility("hidden")));

/* An implicit layer, since a loader that does not find one goes on without it. */
static const char manifest_file[] = "vulkan/implicit_layer.d/hwscope.json";
#define MANIFEST                                                                                             \
    "{\"file_format_version\": \"1.0.0\", \"layer\": {\"name\": \"VK_LAYER_HWSCOPE_presents\", \"type\": "   \
    "\"GLOBAL\", "                                                                                           \
    "\"library_path\": \"%s\", \"api_version\": \"1.4.0\", \"implementation_version\": \"1\", "              \
    "\"description\": \"Frame times for hwscope\", \"disable_environment\": {\"HWSCOPE_NO_VULKAN\": "        \
    "\"1\"}, "                                                                                               \
    "\"functions\": {\"vkGetInstanceProcAddr\": \"hwscope_vkGetInstanceProcAddr\", "                         \
    "\"vkGetDeviceProcAddr\": \"hwscope_vkGetDeviceProcAddr\"}}}\n"

typedef struct {
    char text[48];
} descriptor_path;

/* A path, since an inherited descriptor would not survive a wrapper that closes them. */
static descriptor_path path_of(int pid, int fd)
{
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", pid, fd);
    return path;
}

static size_t shim_size(void)
{
    return (uintptr_t)hws_shim_end - (uintptr_t)hws_shim;
}

hws_status hws_check_shim(hws_error *error)
{
    return shim_size() > 0 ? HWS_OK
                           : hws_fail(error, HWS_ERR_UNSUPPORTED,
                                      "programs can be traced only on arm64, 32-bit Arm and x86-64");
}

/* Puts an entry at the head of a list. An outer hwscope's shim is taken out, or every call would count twice.
 */
static hws_status prepend(hws_injection *self, const char *key, const char *entry, const char *otherwise,
                          hws_error *error)
{
    const char *rest = getenv(key);
    rest = rest != NULL && *rest != '\0' ? rest : otherwise;
    const char *outer = getenv(SHIM_VARIABLE);
    const char *cut = outer != NULL && *outer != '\0' ? strstr(rest, outer) : NULL;
    const char *after = cut != NULL ? cut + strlen(outer) : "";
    after += *after == ':';
    int before = (int)(cut != NULL ? (size_t)(cut - rest) : strlen(rest));
    char *value;
    if (asprintf(&value, "%s%s%.*s%s", entry, before > 0 || *after != '\0' ? ":" : "", before, rest, after) <
        0)
        return hws_fail_memory(error);
    hws_status status = self->set(self->arg, key, value, error);
    free(value);
    return status;
}

/* The shim goes before other preloads, since some of them call the driver directly. */
static hws_status set_shim(hws_injection *self, unsigned duties, hws_error *error)
{
    descriptor_path shim = path_of(self->keeper.pid, HWS_FIRST_KEPT);
    char manifest[sizeof MANIFEST + sizeof shim];
    snprintf(manifest, sizeof manifest, MANIFEST, shim.text);
    hws_status status = prepend(self, "LD_PRELOAD", shim.text, "", error);
    if (status == HWS_OK)
        status = prepend(self, "ASAN_OPTIONS", "verify_asan_link_order=0", "", error);
    if (status == HWS_OK && (duties & HWS_SHIM_OPENCL) != 0)
        status = prepend(self, "OPENCL_LAYERS", shim.text, "", error);
    if (status == HWS_OK && (duties & HWS_SHIM_PRESENTS) != 0 &&
        hws_keeper_write_file(&self->keeper, manifest) == 0)
        status = prepend(self, "XDG_DATA_DIRS", self->keeper.folder, "/usr/local/share:/usr/share", error);
    return status == HWS_OK ? self->set(self->arg, SHIM_VARIABLE, shim.text, error) : status;
}

static hws_status keep_shim(hws_injection *self, int pid, hws_error *error)
{
    const hws_os *os = self->os;
    int fd = os->memory_fd(os, shim_size());
    long result = fd >= 0 ? os->write(os, fd, hws_shim, shim_size()) : fd;
    if (result >= 0)
        result = (size_t)result == shim_size()
                     ? hws_keeper_start(&self->keeper,
                                        &(hws_keeper_plan){{fd, self->channel_fd}, manifest_file, pid})
                     : -ENOSPC;
    hws_close_file(os, &fd);
    return result >= 0 ? HWS_OK
                       : hws_fail_system(error, HWS_ERR_SYSTEM, (int)-result,
                                         "cannot make the tracer ready for the command");
}

hws_status hws_injection_open(hws_injection *self, int pid, unsigned duties, hws_error *error)
{
    const hws_os *os = self->os;
    self->pid = pid;
    void *memory = NULL;
    int result = self->channel_fd = os->memory_fd(os, sizeof(hws_channel));
    if (result >= 0)
        result = os->mmap(os, sizeof(hws_channel), PROT_READ | PROT_WRITE, MAP_SHARED, result, 0, &memory);
    if (result < 0)
        return hws_fail_system(error, HWS_ERR_SYSTEM, -result, "cannot share memory with the command");
    self->channel = memory;
    self->channel->magic = HWS_CHANNEL_MAGIC;
    self->channel->shim_duties = duties;
    self->channel->is_watchable = pid == 0;
    self->channel->made_ns = os->now(os, CLOCK_BOOTTIME);

    hws_status status = duties != 0 || pid == 0 ? keep_shim(self, pid, error) : HWS_OK;
    if (status == HWS_OK && duties != 0)
        status = set_shim(self, duties, error);
    descriptor_path channel =
        pid == 0 ? path_of(self->keeper.pid, HWS_FIRST_KEPT + 1) : path_of(getpid(), self->channel_fd);
    return status == HWS_OK ? self->set(self->arg, HWS_CHANNEL_VARIABLE, channel.text, error) : status;
}

static void let_go_of_channel(hws_injection *self)
{
    if (self->channel != NULL)
        self->os->munmap(self->os, self->channel, sizeof *self->channel);
    hws_close_file(self->os, &self->channel_fd);
}

void hws_injection_close(hws_injection *self)
{
    /* A child that the command left running may be between its exec() and loading the shim. */
    hws_command_tree *left = self->keeper.pid != 0 ? hws_command_tree_open(self->pid) : NULL;
    hws_keeper_dismiss(&self->keeper, left != NULL && hws_command_tree_visit(left, NULL, NULL) > 0);
    hws_command_tree_close(left);
    let_go_of_channel(self);
}

hws_status hws_become_watchable(hws_variable_setter set, void *arg, hws_error *error)
{
    hws_os os = hws_os_native();
    hws_injection injection = {&os, set, arg};
    hws_status status =
        hws_injection_open(&injection, 0, shim_size() > 0 ? HWS_SHIM_PRESENTS | HWS_SHIM_OPENCL : 0, error);
    let_go_of_channel(&injection);
    return status;
}
