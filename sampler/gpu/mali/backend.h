/* What each kernel interface to a Mali's counters implements, and the calls that they share. Every counter is
 * enabled, so that a reader never has to be replaced, which would lose counts. The kernel copies whole blocks
 * either way. */
#ifndef HWS_GPU_MALI_BACKEND_H
#define HWS_GPU_MALI_BACKEND_H

#include "gpu/mali/decode.h"
#include "gpu/mali/mali.h"

/* A dump's counts go into the port's decoder; this is the rest, as in hws_gpu_sample. */
typedef struct hws_mali_dump {
    int64_t start_ns, end_ns;
    uint64_t cycles;
    unsigned flaws;
} hws_mali_dump;

/* An open interface. */
typedef struct hws_mali_port {
    const hws_os *os;
    const hws_mali *mali;
    hws_mali_decoder decoder;
    int device_fd;
    int fd;
    unsigned clocks;   /* How many the driver counts cycles of. */
    bool is_oversized; /* Its dumps have more blocks than the GPU's properties imply. */
    const unsigned char *mapping;
    size_t mapping_size;

    /* vinstr and panfrost */
    int64_t last_end_ns;
    unsigned buffers;
    unsigned dump_version;
    size_t dump_size;
    void *dump;
    hws_mali_dump dumped; /* What `dump` holds, if its end is not 0. */

    /* kinstr_prfcnt */
    size_t item_size;
    unsigned block_count;
    uint16_t values_per_block[HWS_MALI_BLOCK_TYPES];
} hws_mali_port;

/* All but open() give a negative errno on failure. */
typedef struct hws_mali_backend {
    const char *name;
    bool keeps_counts; /* A failed request leaves them for the next. */
    hws_status (*open)(hws_mali_port *port, hws_error *error);
    long (*start)(hws_mali_port *port);
    long (*request)(hws_mali_port *port);
    long (*next)(hws_mali_port *port, hws_mali_dump *out); /* 1 for a dump, 0 when none waits. */
} hws_mali_backend;

long hws_mali_port_map(hws_mali_port *port, size_t size);
/* Releases the mapping and the port's own descriptor, but not the device's. */
void hws_mali_port_release(hws_mali_port *port);
/* 1 when a dump waits, 0 when none does, or a negative errno when the driver has hung up. */
long hws_mali_port_poll(const hws_mali_port *port);
/* An ioctl on the port's own descriptor. */
long hws_mali_port_call(const hws_mali_port *port, uint32_t request, void *argument);

#endif
