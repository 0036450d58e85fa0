/* The simulated /dev/mali0: the handshake and the GPU's properties. */
#include <errno.h>
#include <string.h>

#include "gpu/mali/sim/driver.h"

enum { L2_LOG2_SIZE = 18, KNOWN_FLAGS = 0x7F };

static uint32_t l2_features(const hws_mali_config *config)
{
    return (uint32_t)__builtin_ctz(config->bus_bytes * 8) << 24 | L2_LOG2_SIZE << 16;
}

/* Only a v4 GPU can have two groups, of four cores at most. */
static uint64_t group_mask(const hws_mali_config *config, unsigned group)
{
    return config->core_groups > 1 ? config->core_mask & UINT64_C(0xF) << 4 * group : config->core_mask;
}

static long check_version(const hws_sim *sim, hws_sim_file *device, kbase_version *version)
{
    bool asks_for_older =
        version->major == sim->model.version.major && version->minor < sim->model.version.minor;
    version->minor = asks_for_older ? version->minor : (uint16_t)sim->model.version.minor;
    version->major = (uint16_t)sim->model.version.major;
    bool is_repeat = device->has_version;
    device->has_version = true;
    return is_repeat ? -EPERM : 0;
}

static long set_flags(hws_sim_file *device, uint32_t flags)
{
    if ((flags & ~(uint32_t)KNOWN_FLAGS) != 0)
        return -EINVAL;
    if (!device->has_version || device->has_flags)
        return -EPERM;
    device->has_flags = true;
    return 0;
}

static long copy_out(const kbase_buffer *buffer, const void *data, size_t size)
{
    if (buffer->flags != 0 || (buffer->size != 0 && buffer->size < size))
        return -EINVAL;
    if (buffer->size != 0)
        memcpy((void *)(uintptr_t)buffer->address, data, size);
    return (long)size;
}

static long get_properties(const hws_mali_config *config, const kbase_buffer *buffer)
{
    const struct {
        uint32_t id, log2_size;
        uint64_t value;
    } properties[] = {
        {KBASE_PROPERTY_MAX_KHZ, 2, HWS_GAME_TOP_HZ / 1000},
        {KBASE_PROPERTY_L2_LOG2_SIZE, 0, L2_LOG2_SIZE},
        {KBASE_PROPERTY_L2_SLICES, 0, config->l2_slices},
        {KBASE_PROPERTY_SHADER_PRESENT, 3, config->core_mask},
        {KBASE_PROPERTY_L2_FEATURES, 2, l2_features(config)},
        {KBASE_PROPERTY_CORE_FEATURES, 2, config->core_features},
        {KBASE_PROPERTY_GPU_ID, 3, config->gpu_id},
        {KBASE_PROPERTY_CORE_GROUPS, 2, config->core_groups},
        {KBASE_PROPERTY_GROUP_MASK, 3, group_mask(config, 0)},
        {KBASE_PROPERTY_GROUP_MASK + 1, 3, group_mask(config, 1)},
        {KBASE_PROPERTY_GPU_FEATURES, 3, config->lacks_ray_tracing ? 0 : KBASE_FEATURE_RAY_TRACING},
    };
    unsigned char records[sizeof properties];
    size_t size = 0;
    for (size_t at = 0; at < HWS_LENGTH(properties); at++) {
        uint32_t key = properties[at].id << 2 | properties[at].log2_size;
        memcpy(records + size, &key, sizeof key);
        memcpy(records + size + sizeof key, &properties[at].value, sizeof(uint64_t));
        size += sizeof key + ((size_t)1 << properties[at].log2_size);
    }
    return copy_out(buffer, records, size);
}

static void get_legacy_properties(const hws_mali_config *config, legacy_properties *out)
{
    *out = (legacy_properties){.max_khz = HWS_GAME_TOP_HZ / 1000,
                               .l2_log2_size = L2_LOG2_SIZE,
                               .l2_slices = (uint8_t)config->l2_slices,
                               .shader_present = config->core_mask,
                               .l2_features = l2_features(config),
                               .gpu_id = (uint32_t)config->gpu_id,
                               .core_groups = config->core_groups,
                               .groups = {{group_mask(config, 0)}, {group_mask(config, 1)}}};
}

/* The call succeeds even when its function fails: the result replaces the function's code. */
static long legacy_request(hws_sim *sim, hws_sim_file *device, uint32_t request, void *argument)
{
    uint64_t *code = argument;
    long result = 0;
    if (request == LEGACY_VERSION && *code == 0 && !device->has_version) {
        check_version(sim, device, &((legacy_version *)argument)->version);
    } else if (request == LEGACY_SET_FLAGS && *code == LEGACY_CODE_FLAGS && device->has_version) {
        result = set_flags(device, ((legacy_flags *)argument)->flags);
    } else if (request == LEGACY_GET_PROPERTIES && *code == LEGACY_CODE_PROPERTIES && device->has_flags) {
        get_legacy_properties(&sim->model.config, argument);
    } else if (request == LEGACY_VINSTR_SETUP && *code == LEGACY_CODE_VINSTR && device->has_flags) {
        legacy_vinstr_setup *setup = argument;
        if ((result = hws_sim_vinstr_setup(sim, &setup->setup)) >= 0)
            setup->fd = (int32_t)result;
    } else {
        return -EFAULT;
    }
    *code = result >= 0 ? 0 : LEGACY_FAILED;
    return 0;
}

long hws_sim_device_request(hws_sim *sim, hws_sim_file *device, uint32_t request, void *argument)
{
    static const char release[] = "K:simulated(GPL)";
    if (sim->model.version.api == HWS_API_LEGACY)
        return legacy_request(sim, device, request, argument);
    if (request == (sim->model.version.api == HWS_API_CSF ? KBASE_VERSION_CSF : KBASE_VERSION_JM))
        return check_version(sim, device, argument);
    if (request == KBASE_SET_FLAGS)
        return set_flags(device, *(const uint32_t *)argument);
    if (request == KBASE_GET_PROPERTIES)
        return get_properties(&sim->model.config, argument);
    if (request == KINSTR_ENUMERATE && hws_sim_is_from(sim, 34, 10))
        return hws_sim_kinstr_enumerate(sim, argument);
    if (request == KINSTR_SETUP && hws_sim_is_from(sim, 34, 10))
        return hws_sim_kinstr_setup(sim, argument);
    if (!device->has_flags)
        return -EPERM;
    if (request == KBASE_GET_RELEASE)
        return copy_out(argument, release, sizeof release);
    if (request == VINSTR_SETUP && !hws_sim_is_from(sim, 40, 21))
        return hws_sim_vinstr_setup(sim, argument);
    return -ENOTTY;
}
