/* The little of Vulkan's interface that a layer of presents needs. tests/inject checks it against Khronos'
 * headers. */
#ifndef HWS_INJECT_VULKAN_ABI_H
#define HWS_INJECT_VULKAN_ABI_H

#include <stdint.h>

enum {
    VULKAN_LOADER_INSTANCE_INFO = 47,
    VULKAN_LOADER_DEVICE_INFO = 48,
    VULKAN_LINK_INFO = 0,
    VULKAN_INITIALIZATION_FAILED = -3
};

typedef void *vulkan_get_address(void *handle, const char *name);

typedef struct vulkan_link {
    struct vulkan_link *next;
    vulkan_get_address *instance_address;
    vulkan_get_address *device_address; /* Only in a device's chain. */
} vulkan_link;

/* Any structure starts with the first two. */
typedef struct vulkan_loader_info {
    int32_t type;
    struct vulkan_loader_info *next;
    int32_t function;
    vulkan_link *link;
} vulkan_loader_info;

typedef struct vulkan_swapchain_info {
    int32_t type;
    const void *next;
    uint32_t flags;
    uint64_t surface;
} vulkan_swapchain_info;

typedef struct vulkan_present_info {
    int32_t type;
    const void *next;
    uint32_t semaphore_count;
    const uint64_t *semaphores;
    uint32_t swapchain_count;
    const uint64_t *swapchains;
} vulkan_present_info;

#endif
