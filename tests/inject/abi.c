/* Compiles only if the shim's own declarations agree with Khronos' headers. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <vulkan/vk_layer.h>

#include "inject/opencl/abi.h"
#include "inject/vulkan_abi.h"

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #theirs);
#define SAME_PLACE(name, place) SAME((place) * sizeof(void *), offsetof(cl_icd_dispatch, name))
#define SAME_VALUE(name, value) SAME(value, name)

OPENCL_WATCHED(SAME_PLACE)
OPENCL_ALSO_CALLED(SAME_PLACE)
OPENCL_CONSTANTS(SAME_VALUE)
SAME(offsetof(opencl_image_description, buffer), offsetof(cl_image_desc, buffer))

SAME(VULKAN_LOADER_INSTANCE_INFO, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
SAME(VULKAN_LOADER_DEVICE_INFO, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
SAME(VULKAN_LINK_INFO, VK_LAYER_LINK_INFO)
SAME(VULKAN_INITIALIZATION_FAILED, VK_ERROR_INITIALIZATION_FAILED)
SAME(offsetof(vulkan_loader_info, function), offsetof(VkLayerDeviceCreateInfo, function))
SAME(offsetof(vulkan_loader_info, link), offsetof(VkLayerInstanceCreateInfo, u.pLayerInfo))
SAME(offsetof(vulkan_link, instance_address), offsetof(VkLayerInstanceLink, pfnNextGetInstanceProcAddr))
SAME(offsetof(vulkan_link, device_address), offsetof(VkLayerDeviceLink, pfnNextGetDeviceProcAddr))
SAME(offsetof(vulkan_swapchain_info, surface), offsetof(VkSwapchainCreateInfoKHR, surface))
SAME(offsetof(vulkan_present_info, swapchain_count), offsetof(VkPresentInfoKHR, swapchainCount))
SAME(offsetof(vulkan_present_info, swapchains), offsetof(VkPresentInfoKHR, pSwapchains))
