/* The ways in for OpenCL's calls that are not linked: through dlsym(), and as a layer. */
#include "inject/opencl/entries.h"

#include "inject/opencl/next.h"

enum { MOST_TABLE_ENTRIES = 256 };

#define ENTRY(name, place) {name, place},
static const struct {
    void *function;
    uint8_t place;
} watched[] = {OPENCL_WATCHED(ENTRY)};

static size_t number_of(const char *name)
{
    size_t which = text_after(name, "cl") != NULL ? 0 : LENGTH(watched);
    while (which < LENGTH(watched) && !is_text(name, opencl_names[which]))
        which++;
    return which;
}

bool opencl_is_watched(const char *name)
{
    return number_of(name) < LENGTH(watched);
}

void *opencl_wrap(const char *name, void *found, void *library, void *(*look_up)(void *, const char *))
{
    size_t which = number_of(name);
    bool is_wanted = found != NULL && channel_for(HWS_SHIM_OPENCL) != NULL;
    return is_wanted && opencl_bind_library((opencl_function)which, found, library, look_up)
               ? watched[which].function
               : found;
}

EXPORTED cl_int clGetLayerInfo(cl_uint question, size_t room, void *out, size_t *size_out)
{
    static const char name[] = "hwscope";
    static const cl_uint version = CL_LAYER_API_VERSION_100;
    if (question == CL_LAYER_NAME)
        return opencl_answer(name, sizeof name, room, out, size_out);
    return question == CL_LAYER_API_VERSION ? opencl_answer(&version, sizeof version, room, out, size_out)
                                            : CL_INVALID_VALUE;
}

EXPORTED cl_int clInitLayer(cl_uint count, void *const *table, cl_uint *own_count, void *const **own_table)
{
    static void *layer[MOST_TABLE_ENTRIES];
    if (table == NULL || own_count == NULL || own_table == NULL || !opencl_bind_layer(table, count))
        return CL_INVALID_VALUE;
    *own_count = count < MOST_TABLE_ENTRIES ? count : MOST_TABLE_ENTRIES;
    memcpy(layer, table, *own_count * sizeof *layer);
    for (size_t which = 0; which < LENGTH(watched); which++)
        layer[watched[which].place] = watched[which].function;
    *own_table = layer;
    return CL_SUCCESS;
}
