#include "inject/system.h"

#include <fcntl.h>
#include <sys/mman.h>

extern char **environ __attribute__((weak));

#ifdef SYS_mmap2
#define MAP_CALL SYS_mmap2
#else
#define MAP_CALL SYS_mmap
#endif

long system_call(long number, long a, long b, long c, long d, long e, long f)
{
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#else
    /* Thumb code may keep its frame in r7. */
    register long ip __asm__("ip") = number, r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
    register long r3 __asm__("r3") = d, r4 __asm__("r4") = e, r5 __asm__("r5") = f;
    __asm__ volatile("push {r7}; mov r7, ip; svc 0; pop {r7}"
                     : "+r"(r0)
                     : "r"(ip), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
                     : "memory");
    return r0;
#endif
}

void sleep_a_millisecond(void)
{
    const long length[2] = {0, 1000000};
    SYSTEM_CALL(SYS_nanosleep, length);
}

int open_quietly(const char *path, int flags)
{
    return (int)SYSTEM_CALL(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
}

void *map_memory(size_t size, int fd)
{
    long result = SYSTEM_CALL(MAP_CALL, NULL, size, PROT_READ | PROT_WRITE,
                              fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, fd);
    return (unsigned long)result > -4096UL ? NULL : (void *)result;
}

/* The empty statements keep the compiler from turning these loops into calls of themselves. */
void *memcpy(void *to, const void *from, size_t size)
{
    size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        __builtin_memcpy((char *)to + at, (const char *)from + at, 8);
        __asm__ volatile("");
    }
    for (; at < size; at++)
        ((volatile char *)to)[at] = ((const char *)from)[at];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    uint64_t word = UINT64_C(0x0101010101010101) * (uint8_t)byte;
    size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        __builtin_memcpy((char *)to + at, &word, 8);
        __asm__ volatile("");
    }
    for (; at < size; at++)
        ((volatile char *)to)[at] = (char)byte;
    return to;
}

size_t text_length(const char *text)
{
    size_t length = 0;
    while (text[length] != '\0')
        length++;
    return length;
}

const char *text_after(const char *text, const char *prefix)
{
    while (*prefix != '\0')
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

bool is_text(const char *text, const char *other)
{
    text = text_after(text, other);
    return text != NULL && *text == '\0';
}

char **own_environment(void)
{
    return &environ != NULL ? environ : NULL;
}

char *const *find_setting(char *const *environment, const char *key_and_sign)
{
    for (; environment != NULL && *environment != NULL; environment++)
        if (text_after(*environment, key_and_sign) != NULL)
            return environment;
    return NULL;
}
