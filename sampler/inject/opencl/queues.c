/* Turns profiling on in every queue, and hides that from a program that did not ask for it. */
#include "inject/objects.h"
#include "inject/opencl/next.h"

static cl_command_queue remembered(cl_command_queue queue, object *known)
{
    if (queue != NULL)
        objects_put(OBJECT_QUEUE, (uintptr_t)queue, known);
    return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    object known = {.queue.profiling_is_ours =
                        opencl_channel() != NULL && !(properties & CL_QUEUE_PROFILING_ENABLE)};
    if (known.queue.profiling_is_ours)
        properties |= CL_QUEUE_PROFILING_ENABLE;
    return remembered(NEXT(clCreateCommandQueue)(context, device, properties, errcode_ret), &known);
}

/* Keeps the program's list in `known` and writes it, with profiling on, to `changed`. False to leave it be.
 */
static bool add_profiling(const cl_queue_properties *given, object *known, cl_queue_properties *changed)
{
    cl_queue_properties flags = 0;
    size_t count = 0;
    for (; given != NULL && given[count] != 0; count += 2) {
        if (count + 2 >= MOST_QUEUE_PROPERTIES)
            return false;
        known->queue.properties[count] = given[count];
        known->queue.properties[count + 1] = given[count + 1];
        if (given[count] == CL_QUEUE_PROPERTIES) {
            flags = given[count + 1];
        } else {
            *changed++ = given[count];
            *changed++ = given[count + 1];
        }
    }
    known->queue.property_count = given != NULL ? count + 1 : 0;
    changed[0] = CL_QUEUE_PROPERTIES;
    changed[1] = flags | CL_QUEUE_PROFILING_ENABLE;
    changed[2] = 0;
    return !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    object known = {.queue = {0}};
    cl_queue_properties changed[MOST_QUEUE_PROPERTIES + 2];
    known.queue.profiling_is_ours = opencl_channel() != NULL && add_profiling(properties, &known, changed);
    return remembered(NEXT(clCreateCommandQueueWithProperties)(
                          context, device, known.queue.profiling_is_ours ? changed : properties, errcode_ret),
                      &known);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_uint param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret)
{
    object known;
    bool hides = objects_get(OBJECT_QUEUE, (uintptr_t)command_queue, &known) && known.queue.profiling_is_ours;
    /* Asked first, since a driver from before OpenCL 3.0 refuses the question. */
    if (hides && param_name == CL_QUEUE_PROPERTIES_ARRAY &&
        NEXT(clGetCommandQueueInfo)(command_queue, param_name, 0, NULL, &(size_t){0}) == CL_SUCCESS)
        return opencl_answer(known.queue.properties,
                             known.queue.property_count * sizeof known.queue.properties[0], param_value_size,
                             param_value, param_value_size_ret);
    cl_int status = NEXT(clGetCommandQueueInfo)(command_queue, param_name, param_value_size, param_value,
                                                param_value_size_ret);
    if (hides && status == CL_SUCCESS && param_name == CL_QUEUE_PROPERTIES && param_value != NULL)
        *(cl_command_queue_properties *)param_value &=
            ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_uint param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    cl_command_queue queue = NULL;
    object known;
    if (NEXT(clGetEventInfo)(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL) == CL_SUCCESS &&
        objects_get(OBJECT_QUEUE, (uintptr_t)queue, &known) && known.queue.profiling_is_ours)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return NEXT(clGetEventProfilingInfo)(event, param_name, param_value_size, param_value,
                                         param_value_size_ret);
}
