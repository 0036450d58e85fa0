/* Programs that open their driver with dlopen() never call the shim's own definitions, so dlsym() hands them
 * wrappers. */
#include "inject/gl.h"
#include "inject/modules.h"
#include "inject/opencl/entries.h"

typedef void *lookup_function(void *handle, const char *name);

/* RTLD_DEFAULT and RTLD_NEXT, which are 0, -1 or -2 on every C library. */
static bool depends_on_caller(const void *handle)
{
    return (uintptr_t)handle + 2 <= 2;
}

/* The shim's own definitions must not make a program think that it has a driver. This sets dlerror() too. */
static void *fail(lookup_function *real)
{
    return real(NULL, "a function of a driver that is not loaded");
}

static __attribute__((noinline)) void *look_up_watched(void *handle, const char *name, lookup_function *real)
{
    void *found = real(handle, name);
    if (found != NULL && is_in_shim(found))
        return find_function(name) != NULL ? found : fail(real);
    return gl_is_watched(name) ? gl_wrap(name, found) : opencl_wrap(name, found, handle, real);
}

/* The real one finds its caller by the return address, so the last call must be a jump. */
EXPORTED void *dlsym(void *handle, const char *name)
{
    static void *kept;
    lookup_function *real = find_lasting_function("dlsym", &kept);
    if (real == NULL)
        return NULL;
    if (gl_is_watched(name) || opencl_is_watched(name)) {
        if (!depends_on_caller(handle))
            return look_up_watched(handle, name, real);
        if (find_function(name) == NULL && is_in_shim(real(NULL, name)))
            return fail(real);
    }
    return real(handle, name);
}
