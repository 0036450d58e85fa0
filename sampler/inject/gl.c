/* EGL and GLX. A process can have several implementations of one function, as with ANGLE beside the system's,
 * so each function that is looked up gets a wrapper of its own. Those that are linked go to the next module
 * that has them. */
#include "inject/gl.h"

#include "inject/modules.h"
#include "inject/presents.h"

/* Every swap takes a display and a surface. Two more arguments do no harm to those that lack them. */
typedef unsigned swap_function(void *display, uintptr_t surface, const void *rectangles, int count);
typedef void *address_function(const char *name);

typedef enum { UNWATCHED, EGL_SWAP, GLX_SWAP, GET_ADDRESS, ROLES } role;

static role role_of(const char *name)
{
    const char *egl = text_after(name, "egl");
    const char *glx = text_after(name, "glX");
    const char *rest = egl != NULL ? egl : glx;
    if (rest == NULL)
        return UNWATCHED;
    if (is_text(rest, "SwapBuffers") || is_text(rest, "SwapBuffersWithDamageKHR") ||
        is_text(rest, "SwapBuffersWithDamageEXT"))
        return egl != NULL ? EGL_SWAP : GLX_SWAP;
    return is_text(rest, "GetProcAddress") || is_text(rest, "GetProcAddressARB") ? GET_ADDRESS : UNWATCHED;
}

bool gl_is_watched(const char *name)
{
    return role_of(name) != UNWATCHED;
}

static __attribute__((noinline)) unsigned swap(void *display, uintptr_t surface, const void *rectangles,
                                               int count, swap_function *real, role which)
{
    if (real == NULL)
        return 0;
    present frame = present_begin();
    unsigned result = real(display, surface, rectangles, count);
    present_end(&frame, surface, which == GLX_SWAP || result != 0);
    return result;
}

static __attribute__((noinline)) void *get_address(const char *name, address_function *real)
{
    void *found = real != NULL ? real(name) : NULL;
    return name != NULL ? gl_wrap(name, found) : found;
}

enum { WRAPPERS = 8 };

static void *wrapped[ROLES][WRAPPERS];

/* clang-format off */
#define EACH_WRAPPER(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define DEFINE_WRAPPERS(n) \
    static unsigned egl_swap_##n(void *display, uintptr_t surface, const void *rectangles, int count) \
    { \
        return swap(display, surface, rectangles, count, HWS_LOAD(wrapped[EGL_SWAP][n]), EGL_SWAP); \
    } \
    static void glx_swap_##n(void *display, uintptr_t surface) \
    { \
        swap(display, surface, NULL, 0, HWS_LOAD(wrapped[GLX_SWAP][n]), GLX_SWAP); \
    } \
    static void *get_address_##n(const char *name) \
    { \
        return get_address(name, HWS_LOAD(wrapped[GET_ADDRESS][n])); \
    }
#define LIST_WRAPPERS(n) {[EGL_SWAP] = egl_swap_##n, [GLX_SWAP] = glx_swap_##n, [GET_ADDRESS] = get_address_##n},
EACH_WRAPPER(DEFINE_WRAPPERS)
static void *const wrappers[WRAPPERS][ROLES] = {EACH_WRAPPER(LIST_WRAPPERS)};
/* clang-format on */

void *gl_wrap(const char *name, void *real)
{
    role which = role_of(name);
    if (which == UNWATCHED || real == NULL || is_in_shim(real) || channel_for(HWS_SHIM_PRESENTS) == NULL)
        return real;
    for (size_t at = 0; at < WRAPPERS; at++) {
        void *known = NULL;
        if (HWS_SWAP_IF(wrapped[which][at], known, real) || known == real)
            return wrappers[at][which];
    }
    /* A library that is loaded again and again leaves wrappers that nobody can call. */
    for (size_t at = 0; at < WRAPPERS; at++) {
        void *known = HWS_LOAD(wrapped[which][at]);
        if (!is_loaded(known) && HWS_SWAP_IF(wrapped[which][at], known, real))
            return wrappers[at][which];
    }
    return real;
}

typedef struct {
    void *real;
    uint32_t unloads;
} linked_function;

static void *next_function(linked_function *self, const char *name)
{
    uint32_t unloads = unload_count();
    void *real = HWS_LOAD(self->unloads) == unloads ? HWS_LOAD(self->real) : NULL;
    if (real == NULL) {
        HWS_STORE(self->real, real = find_function(name));
        HWS_STORE(self->unloads, unloads);
    }
    return real;
}

EXPORTED unsigned eglSwapBuffers(void *display, uintptr_t surface)
{
    static linked_function next;
    return swap(display, surface, NULL, 0, next_function(&next, __func__), EGL_SWAP);
}

EXPORTED void glXSwapBuffers(void *display, uintptr_t surface)
{
    static linked_function next;
    swap(display, surface, NULL, 0, next_function(&next, __func__), GLX_SWAP);
}

EXPORTED void *eglGetProcAddress(const char *name)
{
    static linked_function next;
    return get_address(name, next_function(&next, __func__));
}

EXPORTED void *glXGetProcAddress(const char *name)
{
    static linked_function next;
    return get_address(name, next_function(&next, __func__));
}

EXPORTED void *glXGetProcAddressARB(const char *name)
{
    static linked_function next;
    return get_address(name, next_function(&next, __func__));
}
