#include "inject/opencl/next.h"

#include "inject/modules.h"

#define NAME_OF(name, place) #name,
#define PLACE_OF(name, place) place,
const char *const opencl_names[OPENCL_FUNCTIONS] = {OPENCL_WATCHED(NAME_OF) OPENCL_ALSO_CALLED(NAME_OF)};
static const uint8_t places[OPENCL_FUNCTIONS] = {OPENCL_WATCHED(PLACE_OF) OPENCL_ALSO_CALLED(PLACE_OF)};

static void *below[OPENCL_FUNCTIONS];
static bool is_layer;
static uint32_t unloads_seen;

static void forget_unloaded(void)
{
    uint32_t unloads = unload_count();
    if (HWS_LOAD(unloads_seen) == unloads)
        return;
    for (int which = 0; which < OPENCL_FUNCTIONS; which++) {
        void *function = HWS_LOAD(below[which]);
        if (function != NULL && !is_loaded(function) && HWS_SWAP_IF(below[which], function, NULL))
            HWS_STORE(is_layer, false);
    }
    HWS_STORE(unloads_seen, unloads);
}

static cl_int give_failure(void)
{
    return CL_INVALID_OPERATION;
}

static void *give_nothing(void)
{
    return NULL;
}

void *opencl_next(opencl_function which)
{
    forget_unloaded();
    void *function = HWS_LOAD(below[which]);
    if (function == NULL && !HWS_LOAD(is_layer))
        HWS_STORE(below[which], function = find_function(opencl_names[which]));
    if (function != NULL)
        return function;
    return which == FUNCTION_clSVMAlloc || text_after(opencl_names[which], "clCreate") != NULL
               ? (void *)give_nothing
               : (void *)give_failure;
}

bool opencl_bind_library(opencl_function which, void *found, void *library,
                         void *(*look_up)(void *, const char *))
{
    forget_unloaded();
    bool is_bound = HWS_LOAD(is_layer);
    for (int other = 0; other < OPENCL_FUNCTIONS; other++)
        is_bound |= HWS_LOAD(below[other]) != NULL;
    for (int other = 0; !is_bound && other < OPENCL_FUNCTIONS; other++) {
        void *function = look_up(library, opencl_names[other]);
        HWS_STORE(below[other], is_in_shim(function) ? NULL : function);
    }
    /* A lookup that succeeds clears what those that failed have left for dlerror(). */
    if (!is_bound)
        look_up(library, opencl_names[which]);
    opencl_channel();
    return !HWS_LOAD(is_layer) && opencl_next(which) == found;
}

bool opencl_bind_layer(void *const *table, size_t count)
{
    forget_unloaded();
    if (HWS_LOAD(is_layer))
        return false;
    for (int which = 0; which < OPENCL_FUNCTIONS; which++)
        HWS_STORE(below[which], places[which] < count ? table[places[which]] : NULL);
    HWS_STORE(is_layer, true);
    opencl_channel();
    return true;
}

hws_channel *opencl_channel(void)
{
    hws_channel *channel = channel_for(HWS_SHIM_OPENCL);
    if (channel != NULL && !HWS_LOAD(channel->has_opencl))
        HWS_STORE(channel->has_opencl, 1);
    return channel;
}

cl_int opencl_answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out != NULL && room < size)
        return CL_INVALID_VALUE;
    if (out != NULL)
        memcpy(out, value, size);
    if (size_out != NULL)
        *size_out = size;
    return CL_SUCCESS;
}
