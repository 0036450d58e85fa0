/* A stand-in for libEGL and libGL. As the real one does, it fails a swap of no surface. Its EGL is built on
 * its GLX. */
#include <string.h>

int swaps;

void glXSwapBuffers(void *display, unsigned long drawable)
{
    __atomic_fetch_add(&swaps, 1, __ATOMIC_RELAXED);
}

unsigned eglSwapBuffers(void *display, void *surface)
{
    if (surface != NULL)
        glXSwapBuffers(display, (unsigned long)surface + 1000);
    return surface != NULL;
}

static unsigned swap_with_damage(void *display, void *surface, const int *rectangles, int count)
{
    return count == 1 && rectangles[3] == 4 && __atomic_add_fetch(&swaps, 1, __ATOMIC_RELAXED) > 0;
}

void *eglGetProcAddress(const char *name)
{
    return strcmp(name, "eglSwapBuffersWithDamageKHR") == 0 ? (void *)swap_with_damage : NULL;
}
