#include "os/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WHOLE_FILE_LIMIT = 16 << 20 };

static int open_formatted(const hws_os *os, const char *format, va_list arguments)
{
    char path[HWS_PATH_SIZE];
    if (vsnprintf(path, sizeof path, format, arguments) >= (int)sizeof path)
        return -ENAMETOOLONG;
    return os->open(os, path, O_RDONLY);
}

#define OPEN_FORMATTED(fd, os, path)                                                                         \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, path);                                                                           \
        (fd) = open_formatted(os, path, arguments);                                                          \
        va_end(arguments);                                                                                   \
    } while (0)

int hws_open_file(const hws_os *os, const char *path, ...)
{
    int fd;
    OPEN_FORMATTED(fd, os, path);
    return fd;
}

long hws_reread_text(const hws_os *os, int fd, char *text, size_t size)
{
    text[0] = '\0';
    long length = os->pread(os, fd, text, size - 1, 0);
    if (length < 0)
        return length;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return length;
}

int hws_reread_integer(const hws_os *os, int fd, int64_t *out)
{
    char text[64];
    long length = hws_reread_text(os, fd, text, sizeof text);
    if (length < 0)
        return (int)length;
    char *end;
    int64_t value = strncmp(text, "0x", 2) == 0 ? (int64_t)strtoull(text, &end, 16) : strtoll(text, &end, 10);
    if (end == text)
        return -EINVAL;
    *out = value;
    return 0;
}

long hws_read_text(const hws_os *os, char *text, size_t size, const char *path, ...)
{
    int fd;
    OPEN_FORMATTED(fd, os, path);
    text[0] = '\0';
    if (fd < 0)
        return fd;
    long length = hws_reread_text(os, fd, text, size);
    os->close(os, fd);
    return length;
}

int hws_read_integer(const hws_os *os, int64_t *out, const char *path, ...)
{
    int fd;
    OPEN_FORMATTED(fd, os, path);
    if (fd < 0)
        return fd;
    int result = hws_reread_integer(os, fd, out);
    os->close(os, fd);
    return result;
}

static char *read_to_end(const hws_os *os, int fd)
{
    char *text = NULL;
    size_t used = 0;
    for (size_t size = 8192; size <= WHOLE_FILE_LIMIT; size *= 2) {
        char *grown = realloc(text, size + 1);
        if (grown == NULL)
            break;
        text = grown;
        long got = 1;
        while (used < size && (got = os->read(os, fd, text + used, size - used)) > 0)
            used += (size_t)got;
        if (got < 0)
            break;
        if (got == 0) {
            text[used] = '\0';
            return text;
        }
    }
    free(text);
    return NULL;
}

char *hws_read_whole_file(const hws_os *os, const char *path, ...)
{
    int fd;
    OPEN_FORMATTED(fd, os, path);
    if (fd < 0)
        return NULL;
    char *text = read_to_end(os, fd);
    os->close(os, fd);
    return text;
}

void hws_close_file(const hws_os *os, int *fd)
{
    if (*fd >= 0)
        os->close(os, *fd);
    *fd = -1;
}

unsigned hws_parse_cpu_list(const char *list, bool *cpus, unsigned count)
{
    unsigned named = 0;
    for (list += strspn(list, ", "); isdigit((unsigned char)*list); list += strspn(list, ", ")) {
        char *end;
        unsigned long first = strtoul(list, &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < count; cpu++, named++)
            cpus[cpu] = true;
        list = end;
    }
    return named;
}
