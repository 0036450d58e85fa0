/* Turns profiling on in every queue, and hides that from a program that did not ask for it. */
#include "inject/tracer.h"

static cl_command_queue remembered(cl_command_queue queue, object *known)
{
    known->handle = queue;
    if (queue != NULL)
        objects_put(known);
    return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    object known = {.profiling_is_ours = channel() != NULL && !(properties & CL_QUEUE_PROFILING_ENABLE)};
    if (known.profiling_is_ours)
        properties |= CL_QUEUE_PROFILING_ENABLE;
    return remembered(next()->clCreateCommandQueue(context, device, properties, errcode_ret), &known);
}

/* Keeps the program's list in `known` and writes it, with profiling on, to `changed`. False to leave it be.
 */
static bool add_profiling(const cl_queue_properties *given, object *known, cl_queue_properties *changed)
{
    cl_queue_properties flags = 0;
    size_t count = 0;
    for (; given != NULL && given[count] != 0; count += 2) {
        if (count + 2 >= MAX_QUEUE_PROPERTIES)
            return false;
        known->properties[count] = given[count];
        known->properties[count + 1] = given[count + 1];
        if (given[count] == CL_QUEUE_PROPERTIES) {
            flags = given[count + 1];
        } else {
            *changed++ = given[count];
            *changed++ = given[count + 1];
        }
    }
    known->property_count = given != NULL ? count + 1 : 0;
    changed[0] = CL_QUEUE_PROPERTIES;
    changed[1] = flags | CL_QUEUE_PROFILING_ENABLE;
    changed[2] = 0;
    return !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    object known = {0};
    cl_queue_properties changed[MAX_QUEUE_PROPERTIES + 2];
    known.profiling_is_ours = channel() != NULL && add_profiling(properties, &known, changed);
    return remembered(next()->clCreateCommandQueueWithProperties(
                          context, device, known.profiling_is_ours ? changed : properties, errcode_ret),
                      &known);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    object known;
    bool hides = objects_get(command_queue, &known) && known.profiling_is_ours;
    /* Asked first, since a driver from before OpenCL 3.0 refuses the question. */
    if (hides && param_name == CL_QUEUE_PROPERTIES_ARRAY &&
        next()->clGetCommandQueueInfo(command_queue, param_name, 0, NULL, &(size_t){0}) == CL_SUCCESS)
        return answer(known.properties, known.property_count * sizeof known.properties[0], param_value_size,
                      param_value, param_value_size_ret);
    cl_int status = next()->clGetCommandQueueInfo(command_queue, param_name, param_value_size, param_value,
                                                  param_value_size_ret);
    if (hides && status == CL_SUCCESS && param_name == CL_QUEUE_PROPERTIES && param_value != NULL)
        *(cl_command_queue_properties *)param_value &=
            ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size,
                               void *param_value, size_t *param_value_size_ret)
{
    cl_command_queue queue = NULL;
    object known;
    if (next()->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL) == CL_SUCCESS &&
        objects_get(queue, &known) && known.profiling_is_ours)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return next()->clGetEventProfilingInfo(event, param_name, param_value_size, param_value,
                                           param_value_size_ret);
}
