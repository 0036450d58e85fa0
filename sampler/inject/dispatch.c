/* How calls reach the tracer, and where they go from it. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "inject/tracer.h"

/* clang-format off */
#define WATCHED(X) \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clGetCommandQueueInfo) \
    X(clGetEventProfilingInfo) X(clEnqueueNDRangeKernel) X(clEnqueueTask) \
    X(clCreateBuffer) X(clCreateBufferWithProperties) \
    X(clCreateImage) X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) \
    X(clRetainMemObject) X(clReleaseMemObject) X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMFree)
#define ALSO_CALLED(X) \
    X(clGetKernelInfo) X(clGetEventInfo) X(clGetMemObjectInfo) X(clSetEventCallback) X(clReleaseEvent)
/* clang-format on */

static cl_icd_dispatch below;
static cl_icd_dispatch layer;
static bool is_layer;
static hws_channel *attached;
static pthread_once_t connected = PTHREAD_ONCE_INIT;

/* A plug-in that was loaded with RTLD_LOCAL binds to the preloaded calls, yet RTLD_NEXT does not see its
 * OpenCL library. That one is looked for by name. */
static void *opencl_library(void)
{
    static const char *const names[] = {"libOpenCL.so.1", "libOpenCL.so", "libGLES_mali.so", "libmali.so"};
    void *library = NULL;
    if (dlsym(RTLD_NEXT, "clGetPlatformIDs") != NULL)
        return RTLD_NEXT;
    for (size_t at = 0; library == NULL && at < sizeof names / sizeof names[0]; at++)
        library = dlopen(names[at], RTLD_LAZY | RTLD_NOLOAD);
    return library != NULL ? library : RTLD_NEXT;
}

static void connect_once(void)
{
    if (!is_layer) {
        void *library = opencl_library();
#define FIND(name) below.name = dlsym(library, #name);
        WATCHED(FIND)
        ALSO_CALLED(FIND)
    }
    if ((attached = hws_channel_attach()) != NULL)
        HWS_STORE(attached->has_opencl, 1);
}

const cl_icd_dispatch *next(void)
{
    pthread_once(&connected, connect_once);
    return &below;
}

hws_channel *channel(void)
{
    pthread_once(&connected, connect_once);
    return attached;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    static const char name[] = "hwscope";
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    bool wants_name = param_name == CL_LAYER_NAME;
    if (!wants_name && param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return answer(wants_name ? (const void *)name : &version, wants_name ? sizeof name : sizeof version,
                  param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret)
{
    /* Listed twice, as under a nested hwscope, it would hand on to itself. */
    if (is_layer || target_dispatch == NULL || num_entries_ret == NULL || layer_dispatch_ret == NULL)
        return CL_INVALID_VALUE;
    size_t size = num_entries * sizeof(void *) < sizeof below ? num_entries * sizeof(void *) : sizeof below;
    memcpy(&below, target_dispatch, size);
    is_layer = true;
    layer = *next();
#define REPLACE(name) layer.name = name;
    WATCHED(REPLACE)
    *num_entries_ret = (cl_uint)(size / sizeof(void *));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}

cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out != NULL && room < size)
        return CL_INVALID_VALUE;
    if (out != NULL)
        memcpy(out, value, size);
    if (size_out != NULL)
        *size_out = size;
    return CL_SUCCESS;
}
