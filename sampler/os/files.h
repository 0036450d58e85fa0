/* Reading the small text files of /proc and /sys through the seam. Each `path` is a printf format. */
#ifndef HWS_OS_FILES_H
#define HWS_OS_FILES_H

#include "hwscope/os.h"

#define HWS_PATH_SIZE 512

/* These return a negative errno on failure. Text is terminated, cut to fit, and has no trailing white space.
 */
int hws_open_file(const hws_os *os, const char *path, ...) __attribute__((format(printf, 2, 3)));
long hws_read_text(const hws_os *os, char *text, size_t size, const char *path, ...)
    __attribute__((format(printf, 4, 5)));
/* Decimal, or hexadecimal after 0x. -EINVAL when the file does not begin with a number. */
int hws_read_integer(const hws_os *os, int64_t *out, const char *path, ...)
    __attribute__((format(printf, 3, 4)));
/* The same from the start of a file that stays open. */
long hws_reread_text(const hws_os *os, int fd, char *text, size_t size);
int hws_reread_integer(const hws_os *os, int fd, int64_t *out);

/* A file of any size up to 16 MB, or NULL. Free it with free(). */
char *hws_read_whole_file(const hws_os *os, const char *path, ...) __attribute__((format(printf, 2, 3)));

/* Closes *fd unless it is negative, and sets it to -1. */
void hws_close_file(const hws_os *os, int *fd);

/* Sets cpus[n] for each n below `count` in a list such as "0-3,8" or "0 1 2". Returns how many it names. */
unsigned hws_parse_cpu_list(const char *list, bool *cpus, unsigned count);

#endif
