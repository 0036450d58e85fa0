/* Keeps the totals of buffers, images and shared virtual memory. Memory is in use until the program has
 * released its last reference, whenever the driver frees it. */
#include "inject/objects.h"
#include "inject/opencl/next.h"

static void raise_to(int64_t *highest, int64_t level)
{
    int64_t seen = HWS_LOAD(*highest);
    while (seen < level && !HWS_SWAP_IF(*highest, seen, level))
        continue;
}

static void allocated(const void *handle, hws_cl_total kind, size_t size)
{
    if (handle == NULL || opencl_channel() == NULL)
        return;
    objects_put(OBJECT_MEMORY, (uintptr_t)handle, &(object){.memory = {(int64_t)size, 1}});
    int64_t *totals = opencl_channel()->opencl;
    HWS_ADD(totals[kind], 1);
    HWS_ADD(totals[HWS_CL_BYTES_ALLOCATED], (int64_t)size);
    int64_t in_use = HWS_ADD(totals[HWS_CL_BYTES_IN_USE], (int64_t)size);
    raise_to(&totals[HWS_CL_BYTES_PEAK], in_use);
    raise_to(&totals[HWS_CL_RECENT_PEAK], in_use);
}

/* Call it before the driver, which may hand the address to another thread at once. */
static void released(const void *handle)
{
    int64_t bytes = objects_reference((uintptr_t)handle, -1);
    if (bytes == 0 || opencl_channel() == NULL)
        return;
    int64_t *totals = opencl_channel()->opencl;
    raise_to(&totals[HWS_CL_RECENT_PEAK], HWS_ADD(totals[HWS_CL_BYTES_IN_USE], -bytes) + bytes);
}

static cl_mem created_buffer(cl_mem buffer, size_t size)
{
    allocated(buffer, HWS_CL_BUFFERS, size);
    return buffer;
}

/* An image over a buffer or another image has no bytes of its own. */
static cl_mem created_image(cl_mem image, const cl_image_desc *description)
{
    size_t size = 0;
    if (image != NULL && (description == NULL || description->buffer == NULL))
        NEXT(clGetMemObjectInfo)(image, CL_MEM_SIZE, sizeof size, &size, NULL);
    allocated(image, HWS_CL_IMAGES, size);
    return image;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    return created_buffer(NEXT(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret), size);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    return created_buffer(
        NEXT(clCreateBufferWithProperties)(context, properties, flags, size, host_ptr, errcode_ret), size);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    return created_image(NEXT(clCreateImage)(context, flags, image_format, image_desc, host_ptr, errcode_ret),
                         image_desc);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    return created_image(NEXT(clCreateImageWithProperties)(context, properties, flags, image_format,
                                                           image_desc, host_ptr, errcode_ret),
                         image_desc);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr,
                       cl_int *errcode_ret)
{
    return created_image(NEXT(clCreateImage2D)(context, flags, image_format, image_width, image_height,
                                               image_row_pitch, host_ptr, errcode_ret),
                         NULL);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch,
                       size_t image_slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
    return created_image(NEXT(clCreateImage3D)(context, flags, image_format, image_width, image_height,
                                               image_depth, image_row_pitch, image_slice_pitch, host_ptr,
                                               errcode_ret),
                         NULL);
}

cl_int clRetainMemObject(cl_mem memobj)
{
    objects_reference((uintptr_t)memobj, 1);
    return NEXT(clRetainMemObject)(memobj);
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    released(memobj);
    return NEXT(clReleaseMemObject)(memobj);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *block = NEXT(clSVMAlloc)(context, flags, size, alignment);
    allocated(block, HWS_CL_SVM_BLOCKS, size);
    return block;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    released(svm_pointer);
    NEXT(clSVMFree)(context, svm_pointer);
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        void (*pfn_free_func)(cl_command_queue, cl_uint, void *[], void *), void *user_data,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    /* The program's own function frees through clSVMFree(). */
    for (cl_uint at = 0; pfn_free_func == NULL && svm_pointers != NULL && at < num_svm_pointers; at++)
        released(svm_pointers[at]);
    return NEXT(clEnqueueSVMFree)(command_queue, num_svm_pointers, svm_pointers, pfn_free_func, user_data,
                                  num_events_in_wait_list, event_wait_list, event);
}
