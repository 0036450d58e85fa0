/* A Vulkan layer. Its entry points have private names, which its manifest gives, so that preloading it
 * shadows nothing. */
#include "inject/objects.h"
#include "inject/presents.h"
#include "inject/vulkan_abi.h"

/* A handle starts with the loader's table, which an instance shares with its physical devices and a device
 * with its queues. */
static uint64_t key_of(const void *handle)
{
    return *(const uintptr_t *)handle;
}

static bool find_next(const void *handle, object *next)
{
    return handle != NULL && objects_get(OBJECT_VULKAN, key_of(handle), next);
}

/* Each layer takes its link off the loader's chain. */
static const vulkan_link *take_link(vulkan_loader_info *info, int32_t type)
{
    while (info != NULL && (info->type != type || info->function != VULKAN_LINK_INFO))
        info = info->next;
    const vulkan_link *link = info != NULL ? info->link : NULL;
    if (link != NULL)
        info->link = link->next;
    return link;
}

static int32_t create_instance(vulkan_loader_info *info, const void *allocator, void **instance)
{
    const vulkan_link *link = take_link(info, VULKAN_LOADER_INSTANCE_INFO);
    vulkan_get_address *get_address = link != NULL ? link->instance_address : NULL;
    __typeof__(create_instance) *create = get_address != NULL ? get_address(NULL, "vkCreateInstance") : NULL;
    int32_t result = create != NULL ? create(info, allocator, instance) : VULKAN_INITIALIZATION_FAILED;
    if (result == 0)
        objects_put(OBJECT_VULKAN, key_of(*instance), &(object){.vulkan = {*instance, get_address}});
    return result;
}

static int32_t create_device(void *physical_device, vulkan_loader_info *info, const void *allocator,
                             void **device)
{
    const vulkan_link *link = take_link(info, VULKAN_LOADER_DEVICE_INFO);
    object instance;
    if (link == NULL || !find_next(physical_device, &instance))
        return VULKAN_INITIALIZATION_FAILED;
    vulkan_get_address *get_address = link->device_address;
    __typeof__(create_device) *create = link->instance_address(instance.vulkan.handle, "vkCreateDevice");
    int32_t result = create(physical_device, info, allocator, device);
    if (result == 0)
        objects_put(OBJECT_VULKAN, key_of(*device),
                    &(object){.vulkan = {*device, get_address, get_address(*device, "vkQueuePresentKHR"),
                                         get_address(*device, "vkCreateSwapchainKHR")}});
    return result;
}

/* A window keeps its surface when it is resized, but not its swapchain. */
static int32_t create_swapchain(void *device, const vulkan_swapchain_info *info, const void *allocator,
                                uint64_t *swapchain)
{
    object next;
    if (!find_next(device, &next) || next.vulkan.create_swapchain == NULL)
        return VULKAN_INITIALIZATION_FAILED;
    int32_t result =
        ((__typeof__(create_swapchain) *)next.vulkan.create_swapchain)(device, info, allocator, swapchain);
    if (result == 0)
        objects_put(OBJECT_SWAPCHAIN, *swapchain, &(object){.surface = info->surface});
    return result;
}

static int32_t queue_present(void *queue, const vulkan_present_info *info)
{
    object next;
    if (!find_next(queue, &next) || next.vulkan.present == NULL)
        return VULKAN_INITIALIZATION_FAILED;
    __typeof__(queue_present) *real = next.vulkan.present;
    uint64_t swapchain = info->swapchain_count > 0 ? info->swapchains[0] : 0;
    uint64_t surface = objects_get(OBJECT_SWAPCHAIN, swapchain, &next) ? next.surface : swapchain;
    present frame = present_begin();
    int32_t result = real(queue, info);
    present_end(&frame, surface, result >= 0);
    return result;
}

/* An extension's function is replaced only where it exists. */
static void *address_below(void *handle, const char *name)
{
    object next;
    void *found =
        find_next(handle, &next) ? ((vulkan_get_address *)next.vulkan.get_address)(handle, name) : NULL;
    if (found != NULL && is_text(name, "vkQueuePresentKHR"))
        return queue_present;
    return found != NULL && is_text(name, "vkCreateSwapchainKHR") ? (void *)create_swapchain : found;
}

EXPORTED void *hwscope_vkGetDeviceProcAddr(void *device, const char *name)
{
    return is_text(name, "vkGetDeviceProcAddr") ? (void *)hwscope_vkGetDeviceProcAddr
                                                : address_below(device, name);
}

EXPORTED void *hwscope_vkGetInstanceProcAddr(void *instance, const char *name)
{
    if (is_text(name, "vkGetInstanceProcAddr"))
        return hwscope_vkGetInstanceProcAddr;
    if (is_text(name, "vkGetDeviceProcAddr"))
        return hwscope_vkGetDeviceProcAddr;
    if (is_text(name, "vkCreateInstance"))
        return create_instance;
    return is_text(name, "vkCreateDevice") ? (void *)create_device : address_below(instance, name);
}
