/* Another preload, which finds the next definitions as most do. */
#include <dlfcn.h>
#include <stdio.h>

static int seen;

unsigned eglSwapBuffers(void *display, void *surface)
{
    unsigned (*next)(void *, void *) = dlsym(RTLD_NEXT, "eglSwapBuffers");
    seen++;
    return next(display, surface);
}

long strtol(const char *text, char **end, int base)
{
    long (*next)(const char *, char **, int) = dlsym(RTLD_NEXT, "strtol");
    if (next == strtol)
        __builtin_trap();
    return next(text, end, base);
}

__attribute__((destructor)) static void report(void)
{
    if (seen > 0)
        fprintf(stderr, "overlay saw %d\n", seen);
}
