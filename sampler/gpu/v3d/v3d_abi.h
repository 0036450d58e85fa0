/* The requests of v3d, the driver of the Raspberry Pi 4's and 5's GPU. */
#ifndef HWS_GPU_V3D_V3D_ABI_H
#define HWS_GPU_V3D_V3D_ABI_H

#include "gpu/drm_abi.h"

#define V3D_GET_PARAMETER 0xC0106444U
#define V3D_MONITOR_CREATE 0xC0286448U
#define V3D_MONITOR_DESTROY 0xC0046449U
#define V3D_MONITOR_READ                                                                                     \
    0xC010644AU /* Takes no length: it writes a total for each of the monitor's counters. */
#define V3D_GET_COUNTER 0xC168644CU
#define V3D_MONITOR_SET_GLOBAL 0x4008644DU

enum { V3D_COUNTER_COUNT = 13, V3D_MONITOR_SLOTS = 32, V3D_CLEAR_GLOBAL = 1 };

typedef struct {
    uint32_t id, count;
    uint8_t counters[V3D_MONITOR_SLOTS];
} v3d_monitor_create;

typedef struct {
    uint32_t id, padding;
    uint64_t totals;
} v3d_monitor_read;

typedef struct {
    uint8_t number;
    char name[64], category[32], description[256];
    uint8_t zeros[7];
} v3d_counter;

typedef struct {
    uint32_t flags, id;
} v3d_set_global;

HWS_ASSERT_REQUEST(V3D_GET_PARAMETER, _IOWR, 'd', 0x44, drm_parameter);
HWS_ASSERT_REQUEST(V3D_MONITOR_CREATE, _IOWR, 'd', 0x48, v3d_monitor_create);
HWS_ASSERT_REQUEST(V3D_MONITOR_DESTROY, _IOWR, 'd', 0x49, uint32_t);
HWS_ASSERT_REQUEST(V3D_MONITOR_READ, _IOWR, 'd', 0x4A, v3d_monitor_read);
HWS_ASSERT_REQUEST(V3D_GET_COUNTER, _IOWR, 'd', 0x4C, v3d_counter);
HWS_ASSERT_REQUEST(V3D_MONITOR_SET_GLOBAL, _IOW, 'd', 0x4D, v3d_set_global);

#endif
