/* All that the shim has in place of a C library. It is loaded into programs on glibc, musl and bionic, so it
 * links against none of them, has no thread-local data, and never touches errno. */
#ifndef HWS_INJECT_SYSTEM_H
#define HWS_INJECT_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#define EXPORTED __attribute__((visibility("default")))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Gives a negative errno on failure. */
long system_call(long number, long a, long b, long c, long d, long e, long f);
#define SYSTEM_CALL_(number, a, b, c, d, e, f, ...)                                                          \
    system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define SYSTEM_CALL(...) SYSTEM_CALL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

void sleep_a_millisecond(void);
int open_quietly(const char *path, int flags);
/* NULL on failure. A descriptor below 0 gives new memory. */
void *map_memory(size_t size, int fd);

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
size_t text_length(const char *text);
/* What follows the prefix, or NULL if the text does not start with it. */
const char *text_after(const char *text, const char *prefix);
bool is_text(const char *text, const char *other);

char **own_environment(void);
/* Where KEY= is, or NULL. */
char *const *find_setting(char *const *environment, const char *key_and_sign);

#endif
