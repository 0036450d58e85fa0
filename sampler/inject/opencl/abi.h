/* The part of OpenCL's interface that the shim uses, so that it builds without Khronos' headers. tests/inject
 * checks it against them. */
#ifndef HWS_INJECT_OPENCL_ABI_H
#define HWS_INJECT_OPENCL_ABI_H

#include <stddef.h>
#include <stdint.h>

/* Each function with its place in a layer's table. */
/* clang-format off */
#define OPENCL_WATCHED(X) \
    X(clCreateCommandQueue, 9) X(clCreateCommandQueueWithProperties, 123) X(clGetCommandQueueInfo, 12) \
    X(clGetEventProfilingInfo, 45) X(clEnqueueNDRangeKernel, 59) X(clEnqueueTask, 60) \
    X(clCreateBuffer, 14) X(clCreateBufferWithProperties, 146) X(clCreateImage, 96) \
    X(clCreateImageWithProperties, 147) X(clCreateImage2D, 15) X(clCreateImage3D, 16) \
    X(clRetainMemObject, 17) X(clReleaseMemObject, 18) \
    X(clSVMAlloc, 126) X(clSVMFree, 127) X(clEnqueueSVMFree, 128)
#define OPENCL_ALSO_CALLED(X) \
    X(clGetKernelInfo, 39) X(clGetEventInfo, 42) X(clGetMemObjectInfo, 20) \
    X(clSetEventCallback, 81) X(clReleaseEvent, 44)
#define OPENCL_CONSTANTS(X) \
    X(CL_SUCCESS, 0) X(CL_COMPLETE, 0) X(CL_PROFILING_INFO_NOT_AVAILABLE, -7) X(CL_INVALID_VALUE, -30) \
    X(CL_INVALID_OPERATION, -59) X(CL_QUEUE_PROFILING_ENABLE, 2) X(CL_QUEUE_ON_DEVICE, 4) \
    X(CL_QUEUE_PROPERTIES, 0x1093) X(CL_QUEUE_PROPERTIES_ARRAY, 0x1098) X(CL_MEM_SIZE, 0x1102) \
    X(CL_KERNEL_FUNCTION_NAME, 0x1190) X(CL_EVENT_COMMAND_QUEUE, 0x11D0) \
    X(CL_PROFILING_COMMAND_QUEUED, 0x1280) X(CL_LAYER_API_VERSION, 0x4240) X(CL_LAYER_NAME, 0x4241) \
    X(CL_LAYER_API_VERSION_100, 100)
/* clang-format on */

typedef struct opencl_image_description {
    uint32_t type;
    size_t sizes[6];
    uint32_t levels_and_samples[2];
    void *buffer;
} opencl_image_description;

#ifndef CL_VERSION_1_0
#define DEFINE_CONSTANT(name, value) name = (value),
enum { OPENCL_CONSTANTS(DEFINE_CONSTANT) };

typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_command_queue_properties, cl_queue_properties, cl_mem_flags, cl_mem_properties,
    cl_svm_mem_flags;
typedef void *cl_context, *cl_device_id, *cl_command_queue, *cl_mem, *cl_kernel, *cl_event;
typedef void cl_image_format;
typedef opencl_image_description cl_image_desc;
typedef cl_int opencl_question(void *object, cl_uint param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret);

opencl_question clGetKernelInfo, clGetEventInfo, clGetMemObjectInfo;
cl_int clSetEventCallback(cl_event event, cl_int status, void (*notify)(cl_event, cl_int, void *), void *arg);
cl_int clReleaseEvent(cl_event event);

#pragma GCC visibility push(default)
cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret);
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret);
cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_uint param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret);
cl_int clGetEventProfilingInfo(cl_event event, cl_uint param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret);
cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event);
cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, cl_uint num_events_in_wait_list,
                     const cl_event *event_wait_list, cl_event *event);
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret);
cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret);
cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret);
cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret);
cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr,
                       cl_int *errcode_ret);
cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch,
                       size_t image_slice_pitch, void *host_ptr, cl_int *errcode_ret);
cl_int clRetainMemObject(cl_mem memobj);
cl_int clReleaseMemObject(cl_mem memobj);
void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment);
void clSVMFree(cl_context context, void *svm_pointer);
cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        void (*pfn_free_func)(cl_command_queue, cl_uint, void *[], void *), void *user_data,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);
#pragma GCC visibility pop
#endif

#endif
