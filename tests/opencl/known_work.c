/* OpenCL work of known size. Prints all that it can see of its results, queues and events, which tracing must
 * not change. Exits with 77 when there is no OpenCL device.
 *
 *   created  buffers of 4096, 1000 and 2000 bytes, an image of 16384 and 512 bytes of SVM
 *   peak     4096 + 1000 + 16384 + 512
 *   leaked   the 2000
 *   kernels  `twice` 3 times at 1024/64 and twice at 32x32 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>

static void print_queue(cl_command_queue queue, cl_event event)
{
    cl_command_queue_properties flags = 0;
    size_t list_size = 0;
    cl_ulong end = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &list_size);
    printf("flags %d, list of %zu, ", (int)flags, list_size);
    printf("wait %d, ", clWaitForEvents(1, &event));
    printf("profiling %d, ",
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    printf("release %d\n", clReleaseEvent(event));
}

static void run_kernels(cl_context context, cl_device_id device, cl_mem buffer)
{
    const char *source =
        "kernel void twice(global int *v) { v[get_global_id(1) * 32 + get_global_id(0)] *= 2; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "twice", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    cl_command_queue queues[] = {
        clCreateCommandQueue(context, device, 0, NULL),
        clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL),
        clCreateCommandQueueWithProperties(context, device,
                                           (cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0}, NULL),
    };
    for (int at = 0; at < 3; at++) {
        cl_event event = NULL;
        clEnqueueNDRangeKernel(queues[at], kernel, 1, NULL, (size_t[]){1024}, (size_t[]){64}, 0, NULL,
                               &event);
        print_queue(queues[at], event);
    }
    printf("refused %d\n",
           clEnqueueNDRangeKernel(queues[0], kernel, 9, NULL, (size_t[9]){1}, NULL, 0, NULL, NULL));
    for (int at = 0; at < 2; at++)
        clEnqueueNDRangeKernel(queues[0], kernel, 2, NULL, (size_t[]){32, 32}, NULL, 0, NULL, NULL);
    int last = 0;
    clEnqueueReadBuffer(queues[0], buffer, CL_TRUE, 1023 * sizeof last, sizeof last, &last, 0, NULL, NULL);
    printf("result %d\n", last);
    for (int at = 0; at < 3; at++)
        clReleaseCommandQueue(queues[at]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 77;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    int values[1024] = {[1023] = 3};
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_mem retained = clCreateBuffer(context, 0, 1000, NULL, NULL);
    clRetainMemObject(retained);
    clReleaseMemObject(retained);
    clReleaseMemObject(
        clCreateSubBuffer(data, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 64}, NULL));
    cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 64, 64}, NULL, NULL);
    clSVMFree(context, clSVMAlloc(context, CL_MEM_READ_WRITE, 512, 0));
    clReleaseMemObject(image);
    clReleaseMemObject(retained);
    clCreateBuffer(context, 0, 2000, NULL, NULL);
    clCreateBuffer(context, 0, 0, NULL, NULL);

    run_kernels(context, device, data);
    clReleaseMemObject(data);
    return 0;
}
