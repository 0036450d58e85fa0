/* Keeps the shim from a child whose loader would complain of it or, on musl, die: one of another
 * architecture, or one that can no longer reach the shim's file. This runs after vfork(), so it neither
 * allocates nor locks. */
#include <elf.h>
#include <fcntl.h>

#include "inject/modules.h"

#define PRELOAD "LD_PRELOAD="

enum { MOST_PATH = 1024, IDENTITY_SIZE = 20, EXECUTABLE = 1, READABLE = 4 };

typedef char *const *list;
typedef int exec_function(const char *path, list arguments, list environment);
typedef int spawn_function(int *pid, const char *path, const void *actions, const void *attributes,
                           list arguments, list environment);

enum { EXECVE, EXECV, EXECVP, EXECVPE, SPAWN, SPAWNP, FUNCTIONS };

static const char *own_path;

static void *real(int which)
{
    static const char *const names[FUNCTIONS] = {"execve",  "execv",       "execvp",
                                                 "execvpe", "posix_spawn", "posix_spawnp"};
    static void *kept[FUNCTIONS];
    return find_lasting_function(names[which], &kept[which]);
}

__attribute__((constructor)) static void prepare(void)
{
    own_path = shim_path();
    for (int which = 0; which < FUNCTIONS; which++)
        real(which);
}

typedef enum { NOT_ELF, NATIVE, FOREIGN } file_kind;

static file_kind kind_of(const char *path)
{
    char head[IDENTITY_SIZE + 1] = "";
    int fd = open_quietly(path, O_RDONLY);
    if (fd < 0)
        return NOT_ELF;
    SYSTEM_CALL(SYS_read, fd, head, IDENTITY_SIZE);
    SYSTEM_CALL(SYS_close, fd);
    if (text_after(head, ELFMAG) == NULL)
        return NOT_ELF;
    size_t machine = offsetof(Elf32_Ehdr, e_machine);
    return (uint8_t)head[EI_CLASS] == shim_bytes()[EI_CLASS] &&
                   (uint8_t)head[machine] == shim_bytes()[machine]
               ? NATIVE
               : FOREIGN;
}

static file_kind kind_on_path(const char *name)
{
    size_t name_size = text_length(name) + 1;
    list setting = find_setting(own_environment(), "PATH=");
    for (size_t at = 0; at < name_size; at++)
        setting = name[at] == '/' ? NULL : setting;
    for (const char *folder = setting != NULL ? *setting + sizeof "PATH" : ""; *folder != '\0';) {
        size_t length = 0;
        while (folder[length] != '\0' && folder[length] != ':')
            length++;
        char path[MOST_PATH];
        if (length > 0 && length + 1 + name_size <= sizeof path) {
            memcpy(path, folder, length);
            path[length] = '/';
            memcpy(path + length + 1, name, name_size);
            if (SYSTEM_CALL(SYS_faccessat, AT_FDCWD, path, EXECUTABLE) == 0)
                return kind_of(path);
        }
        folder += length + (folder[length] == ':');
    }
    return kind_of(name);
}

/* Where the shim's path is in the setting, or NULL. */
static const char *find_own_path(const char *setting)
{
    for (const char *at = setting + sizeof PRELOAD - 1; *at != '\0'; at++) {
        const char *rest = text_after(at, own_path);
        if (rest != NULL && (*rest == '\0' || *rest == ':' || *rest == ' '))
            return at;
    }
    return NULL;
}

/* access() judges without the capabilities that a new user will lose at exec. */
static bool can_reach_shim(void)
{
    return SYSTEM_CALL(SYS_faccessat, AT_FDCWD, own_path, READABLE) == 0 && kind_of(own_path) == NATIVE;
}

/* The bytes that the environment needs without the shim, or 0 if it can stay as it is. */
static size_t room_to_drop(list environment, const char *program, bool searches_path)
{
    list setting = own_path != NULL && program != NULL ? find_setting(environment, PRELOAD) : NULL;
    if (setting == NULL || find_own_path(*setting) == NULL ||
        (can_reach_shim() && (searches_path ? kind_on_path(program) : kind_of(program)) != FOREIGN))
        return 0;
    size_t count = 0;
    while (environment[count++] != NULL)
        continue;
    return count * sizeof(char *) + text_length(*setting) + 1;
}

static list without_shim(list environment, char **room)
{
    size_t count = 0;
    while ((room[count] = environment[count]) != NULL)
        count++;
    char **setting = room + (find_setting(environment, PRELOAD) - environment);
    const char *own = find_own_path(*setting);
    const char *rest = own + text_length(own_path);
    rest += *rest != '\0';
    size_t before = (size_t)(own - *setting);
    *setting = memcpy(room + count + 1, *setting, before);
    memcpy(*setting + before, rest, text_length(rest) + 1);
    return room;
}

static int run(int which, const char *program, list arguments, list environment)
{
    bool searches_path = which == EXECVP || which == EXECVPE;
    size_t size = room_to_drop(environment, program, searches_path);
    if (size > 0) {
        environment = without_shim(environment, __builtin_alloca(size));
        which = searches_path ? EXECVPE : EXECVE;
    }
    return ((exec_function *)real(which))(program, arguments, environment);
}

static int spawn(int which, int *pid, const char *program, const void *actions, const void *attributes,
                 list arguments, list environment)
{
    size_t size = room_to_drop(environment, program, which == SPAWNP);
    if (size > 0)
        environment = without_shim(environment, __builtin_alloca(size));
    return ((spawn_function *)real(which))(pid, program, actions, attributes, arguments, environment);
}

EXPORTED int execve(const char *path, list arguments, list environment)
{
    return run(EXECVE, path, arguments, environment);
}

EXPORTED int execv(const char *path, list arguments)
{
    return run(EXECV, path, arguments, own_environment());
}

EXPORTED int execvp(const char *name, list arguments)
{
    return run(EXECVP, name, arguments, own_environment());
}

EXPORTED int execvpe(const char *name, list arguments, list environment)
{
    return run(EXECVPE, name, arguments, environment);
}

EXPORTED int posix_spawn(int *pid, const char *path, const void *actions, const void *attributes,
                         list arguments, list environment)
{
    return spawn(SPAWN, pid, path, actions, attributes, arguments, environment);
}

EXPORTED int posix_spawnp(int *pid, const char *name, const void *actions, const void *attributes,
                          list arguments, list environment)
{
    return spawn(SPAWNP, pid, name, actions, attributes, arguments, environment);
}
