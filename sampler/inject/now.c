#include "inject/now.h"

#include "inject/modules.h"

/* musl names 32-bit Arm's call with a 32-bit time apart. */
#ifdef SYS_clock_gettime32
#define CLOCK_CALL SYS_clock_gettime32
#else
#define CLOCK_CALL SYS_clock_gettime
#endif

#ifdef __aarch64__
#define VDSO_CLOCK "__kernel_clock_gettime"
#else
#define VDSO_CLOCK "__vdso_clock_gettime"
#endif

enum { BOOTTIME = 7 };

/* The kernel's own, since a program may have replaced the C library's. */
static int (*read_clock)(int clock, long *time);
static uintptr_t (*thread_self)(void);
static int (*thread_clock)(uintptr_t thread, int32_t *clock);

__attribute__((constructor)) static void find_quick_ways(void)
{
    __atomic_store_n(&read_clock, find_function_anywhere(VDSO_CLOCK), __ATOMIC_RELAXED);
    thread_self = find_function_anywhere("pthread_self");
    if (thread_self != NULL)
        __atomic_store_n(&thread_clock, find_function_anywhere("pthread_getcpuclockid"), __ATOMIC_RELEASE);
}

int64_t boottime_ns(void)
{
    long now[2] = {0};
    __typeof__(read_clock) quickly = __atomic_load_n(&read_clock, __ATOMIC_RELAXED);
    if (quickly == NULL || quickly(BOOTTIME, now) != 0)
        SYSTEM_CALL(CLOCK_CALL, BOOTTIME, now);
    return (int64_t)now[0] * 1000000000 + now[1];
}

/* The number of a thread's CPU clock is its id, inverted, above three bits. */
int32_t own_thread(void)
{
    int32_t clock;
    __typeof__(thread_clock) quickly = __atomic_load_n(&thread_clock, __ATOMIC_ACQUIRE);
    return quickly != NULL && quickly(thread_self(), &clock) == 0 ? ~(clock >> 3)
                                                                  : (int32_t)SYSTEM_CALL(SYS_gettid);
}
