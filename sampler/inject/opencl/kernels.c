/* Times each kernel from its event, in a callback that the driver makes when the kernel has ended. */
#include "inject/now.h"
#include "inject/objects.h"
#include "inject/opencl/next.h"

/* How long an exiting program waits for callbacks that it is still owed. */
enum { PATIENCE_MS = 50 };

typedef struct {
    hws_message message;
    int64_t before_ns; /* The enqueuing call lay between these two. */
    int64_t after_ns;
    cl_event own_event; /* When the program did not ask for one. */
} pending_kernel;

_Static_assert(sizeof(pending_kernel) <= BLOCK_SIZE, "it is kept in a block");

static int64_t clock_offset_ns;
static int32_t pending_count;

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value > most ? most : value < least ? least : value;
}

/* What turns the device's times into ours. The kernel was queued during the enqueuing call and has ended by
 * now; the offset moves only as far as that demands, so that kernels keep their distances. */
static int64_t clock_offset(const pending_kernel *pending, int64_t queued_ns, int64_t end_ns)
{
    int64_t offset =
        clamp(HWS_LOAD(clock_offset_ns), pending->before_ns - queued_ns, pending->after_ns - queued_ns);
    offset = clamp(offset, INT64_MIN, boottime_ns() - end_ns);
    HWS_STORE(clock_offset_ns, offset);
    return offset;
}

static void report(cl_event event, pending_kernel *pending)
{
    enum { QUEUED, SUBMITTED, START, END, TIMES };
    int64_t times[TIMES];
    for (cl_uint at = 0; at < TIMES; at++)
        if (NEXT(clGetEventProfilingInfo)(event, CL_PROFILING_COMMAND_QUEUED + at, sizeof times[at],
                                          &times[at], NULL) != CL_SUCCESS)
            return;
    if (times[END] < times[START])
        return;
    int64_t offset = clock_offset(pending, times[QUEUED], times[END]);
    hws_message *message = &pending->message;
    message->kernel.queued_ns = times[QUEUED] + offset;
    message->kernel.submitted_ns = times[SUBMITTED] + offset;
    message->start_ns = times[START] + offset;
    message->end_ns = times[END] + offset;
    hws_channel_send(opencl_channel(), message, sizeof *message);
    HWS_ADD(opencl_channel()->opencl[HWS_CL_KERNEL_TIME], times[END] - times[START]);
    HWS_ADD(opencl_channel()->opencl[HWS_CL_KERNELS_TIMED], 1);
}

static void kernel_ended(cl_event event, cl_int status, void *arg)
{
    pending_kernel *pending = arg;
    if (status == CL_COMPLETE && opencl_channel() != NULL)
        report(event, pending);
    if (pending->own_event != NULL)
        NEXT(clReleaseEvent)(pending->own_event);
    block_give_back(pending);
    HWS_ADD(pending_count, -1);
}

/* clFinish() may return before the callbacks have run. */
__attribute__((destructor)) static void await_callbacks(void)
{
    for (int waited_ms = 0; HWS_LOAD(pending_count) > 0 && waited_ms < PATIENCE_MS; waited_ms++)
        sleep_a_millisecond();
}

static void name_kernel(cl_kernel kernel, char name[HWS_ANNOTATION_NAME_SIZE])
{
    char usual[256];
    size_t size = 0;
    NEXT(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *whole = size <= sizeof usual ? usual : map_memory(size, -1);
    bool is_named = whole != NULL &&
                    NEXT(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, size, whole, NULL) == CL_SUCCESS;
    hws_copy_annotation_name(name, is_named && size > 0 ? whole : NULL);
    if (whole != NULL && whole != usual)
        SYSTEM_CALL(SYS_munmap, whole, size);
}

/* NULL when the kernel is not to be timed. Otherwise *event points to somewhere for its event. */
static pending_kernel *before_enqueue(cl_event **event)
{
    pending_kernel *pending = opencl_channel() != NULL ? block_take() : NULL;
    if (pending == NULL)
        return NULL;
    if (*event == NULL)
        *event = &pending->own_event;
    pending->before_ns = boottime_ns();
    return pending;
}

static cl_int after_enqueue(pending_kernel *pending, cl_int status, const cl_event *event, cl_kernel kernel,
                            cl_uint dimensions, const size_t *global, const size_t *local)
{
    if (pending != NULL && status != CL_SUCCESS)
        block_give_back(pending);
    if (pending == NULL || status != CL_SUCCESS)
        return status;
    pending->after_ns = boottime_ns();
    hws_message *message = &pending->message;
    message->kind = HWS_MESSAGE_KERNEL;
    message->thread = own_thread();
    name_kernel(kernel, message->name);
    for (cl_uint at = 0; at < dimensions && at < 3; at++) {
        message->kernel.global[at] = global != NULL ? global[at] : 0;
        message->kernel.local[at] = local != NULL ? (uint16_t)local[at] : 0;
        message->kernel.dimensions++;
    }
    HWS_ADD(opencl_channel()->opencl[HWS_CL_KERNELS], 1);
    HWS_ADD(pending_count, 1);
    cl_int watched = NEXT(clSetEventCallback)(*event, CL_COMPLETE, kernel_ended, pending);
    if (watched != CL_SUCCESS)
        kernel_ended(*event, watched, pending);
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    pending_kernel *pending = before_enqueue(&event);
    cl_int status =
        NEXT(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                     local_work_size, num_events_in_wait_list, event_wait_list, event);
    return after_enqueue(pending, status, event, kernel, work_dim, global_work_size, local_work_size);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, cl_uint num_events_in_wait_list,
                     const cl_event *event_wait_list, cl_event *event)
{
    const size_t one = 1;
    pending_kernel *pending = before_enqueue(&event);
    cl_int status =
        NEXT(clEnqueueTask)(command_queue, kernel, num_events_in_wait_list, event_wait_list, event);
    return after_enqueue(pending, status, event, kernel, 1, &one, &one);
}
