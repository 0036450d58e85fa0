#include "check/bundle/privacy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes != NULL && !starts_with(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words != NULL && strcmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

static bool is_of_a_process(const char *path)
{
    return starts_with(path, "/proc/self") || starts_with(path, "/proc/thread-self") ||
           (starts_with(path, "/proc/") && isdigit((unsigned char)path[strlen("/proc/")]));
}

/* Much else in /proc names mounts, sockets or programs, as cgroups and debugfs do. */
static bool describes_the_machine(const char *path)
{
    static const char *const harmless[] = {"/proc/cpuinfo",
                                           "/proc/stat",
                                           "/proc/meminfo",
                                           "/proc/version",
                                           "/proc/loadavg",
                                           "/proc/uptime",
                                           "/proc/pressure",
                                           "/proc/sys/kernel/",
                                           "/proc/rknpu",
                                           "/sys/kernel/debug/rknpu",
                                           NULL};
    return starts_with_any(path, harmless) ||
           !starts_with_any(path,
                            (const char *const[]){"/proc/", "/sys/fs/cgroup/", "/sys/kernel/debug/", NULL});
}

bool privacy_allows(const privacy *self, const char *path)
{
    static const char *const harmless[] = {"stat", "statm",   "status",       "schedstat", "comm",
                                           "task", "cmdline", "smaps_rollup", "children",  NULL};
    if (!is_of_a_process(path))
        return describes_the_machine(path);
    long pid = strtol(path + strlen("/proc/"), NULL, 10);
    const char *name = strrchr(path, '/') + 1;
    return (pid == 0 || pid == self->pids[0] || pid == self->pids[1]) && strstr(path, "/fd") == NULL &&
           (is_among(name, harmless) || isdigit((unsigned char)*name));
}

/* Letters become `letter`, and digits 0. */
static void mask(char *from, const char *to, char letter)
{
    for (; from < to; from++)
        if (isdigit((unsigned char)*from))
            *from = '0';
        else if (isalpha((unsigned char)*from) || (unsigned char)*from > 127)
            *from = letter;
}

static char *line_end(char *line, char *end)
{
    char *found = memchr(line, '\n', (size_t)(end - line));
    return found != NULL ? found : end;
}

static bool holds(const char *from, const char *to, const char *word)
{
    return *word != '\0' && memmem(from, (size_t)(to - from), word, strlen(word)) != NULL;
}

/* Six pairs of hex digits, as in the name of a Bluetooth mouse's battery. */
static bool is_address(const char *text)
{
    for (int at = 0; at < 17; at++)
        if (at % 3 < 2 ? !isxdigit((unsigned char)text[at])
                       : text[at] == '\0' || strchr(":-_", text[at]) == NULL)
            return false;
    return true;
}

static bool is_in_a_name(char c)
{
    return isalnum((unsigned char)c) || c == '.' || c == '_';
}

void privacy_mask_names(const privacy *self, char *text, size_t size)
{
    size_t length = strlen(self->app);
    for (char *at = text; at < text + size; at++)
        if (length > 0 && strncmp(at, self->app, length) == 0 && (at == text || !is_in_a_name(at[-1])) &&
            !is_in_a_name(at[length]))
            mask(at, at + length, 'a');
        else if (is_address(at))
            mask(at, at + 17, '0');
}

/* Packages and activities, other than the app's own package. */
static void mask_dotted_names(const privacy *self, char *at, const char *end)
{
    for (; at < end; at++) {
        char *name = at;
        bool is_dotted = false;
        for (; at < end && is_in_a_name(*at); at++)
            is_dotted |= *at == '.' && isalpha((unsigned char)at[1]);
        bool is_app = (size_t)(at - name) == strlen(self->app) && starts_with(name, self->app);
        if (is_dotted && !is_app)
            mask(name, at, 'x');
    }
}

/* What follows the key in "KEY: VALUE" or "KEY = VALUE", or the whole of any other line. */
static char *value_in(char *line, const char *end)
{
    char *at = line;
    while (at < end && (isalnum((unsigned char)*at) || *at == ' ' || *at == '\t' || *at == '_'))
        at++;
    return at < end && (*at == '=' || *at == ':') && at[1] == ' ' ? at : line;
}

static void mask_serial_numbers(char *text, size_t size)
{
    for (char *line = text, *end; line < text + size; line = end + 1) {
        end = line_end(line, text + size);
        if (holds(line, end, "Serial") || holds(line, end, "serial") || holds(line, end, "SERIAL") ||
            holds(line, end, "QR"))
            mask(value_in(line, end), end, 'x');
    }
}

static void mask_process_file(const privacy *self, const char *name, char *text, char *end)
{
    if (strcmp(name, "cmdline") == 0)
        mask(text + (starts_with(text, self->app) ? strlen(self->app) : 0), end, 'x');
    else if (strcmp(name, "comm") == 0)
        mask(text, end, 'x');
    else if (strcmp(name, "status") == 0)
        mask(text + strcspn(text, ":"), line_end(text, end), 'x');
    else if (strcmp(name, "stat") == 0)
        mask(text + strcspn(text, "("), strrchr(text, ')') != NULL ? strrchr(text, ')') : end, 'x');
}

void privacy_mask_file(const privacy *self, const char *path, char *text, size_t size)
{
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    if (is_of_a_process(path))
        mask_process_file(self, name, text, text + size);
    else if (strcmp(name, "hostname") == 0 || strstr(name, "serial") != NULL || strstr(name, "uuid") != NULL)
        mask(text, text + size, 'x');
    else if (strcmp(path, "/proc/version") == 0) /* Who built the kernel, and on which host. */
        mask(text + strcspn(text, "("), text + size, 'x');
    else
        mask_serial_numbers(text, size);
    privacy_mask_names(self, text, size);
}

static bool names_no_apps(const char *command)
{
    static const char *const tools[] = {"dumpsys thermalservice", "dumpsys battery", "getprop ro.",
                                        "getprop security.",      "perfetto ",       NULL};
    return starts_with_any(command, tools) && strstr(command, "serial") == NULL &&
           strstr(command, "batterystats") == NULL;
}

/* More than figures and their units. */
static bool has_words(const char *from, const char *to)
{
    int letters = 0;
    for (; from < to && letters < 4; from++)
        letters = isalpha((unsigned char)*from) || (unsigned char)*from > 127 ? letters + 1 : 0;
    return letters == 4;
}

void privacy_mask_output(const privacy *self, const char *command, char *text, size_t size)
{
    bool lists_layers = strstr(command, "--list") != NULL;
    bool lists_users = strstr(command, "--gpuwork") != NULL;
    if (starts_with(command, "getprop") && !names_no_apps(command))
        mask(text, text + size, 'x');
    for (char *line = text, *end; !names_no_apps(command) && line < text + size; line = end + 1) {
        end = line_end(line, text + size);
        char *value = lists_layers ? line : value_in(line, end);
        bool is_heading = !lists_layers && (holds(line, end, "histogram") || holds(line, end, "gpu_id uid"));
        if (holds(line, end, self->app) || is_heading ||
            !(lists_layers || lists_users || has_words(value, end)))
            mask_dotted_names(self, line, end);
        else
            mask(value, end, 'x');
    }
    mask_serial_numbers(text, size);
    privacy_mask_names(self, text, size);
}

void privacy_mask_command(const privacy *self, char *command)
{
    if (!starts_with(command, "getprop") && !names_no_apps(command))
        mask_dotted_names(self, command, command + strlen(command));
    privacy_mask_names(self, command, strlen(command));
}
