/* The memory that hwscope shares with a command and all its children. Its layout is the same for 32-bit and
 * 64-bit programs, and all zeros is its starting state. The reader must trust nothing in it.
 *
 * Totals are cells that writers update and the reader samples, so they are never lost. Events go through a
 * ring: a writer takes the ticket `head`, fills that message, then sets its `sealed` to the ticket + 1.
 *
 * The channel of `hwscope run` is watchable: any number of readers come and go, so its writers overwrite the
 * oldest messages, and each reader finds out for itself what it has missed. */
#ifndef HWS_ANNOTATE_CHANNEL_H
#define HWS_ANNOTATE_CHANNEL_H

#include "hwscope/annotate.h"

#define HWS_CHANNEL_VARIABLE "HWSCOPE_CHANNEL"
#define HWS_CHANNEL_MAGIC UINT32_C(0x31737768) /* "hws1": a new layout needs a new number. */
#define HWS_CHANNEL_MESSAGES 32768
/* The room that spans and kernels leave, so that a flood of them costs no marker and no frame. */
#define HWS_CHANNEL_RESERVE 2048
#define HWS_GAUGE_STEPS 1e6

#define HWS_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define HWS_LOAD(shared) __atomic_load_n(&(shared), __ATOMIC_ACQUIRE)
#define HWS_STORE(shared, value) __atomic_store_n(&(shared), (value), __ATOMIC_RELEASE)
#define HWS_ADD(shared, amount) __atomic_add_fetch(&(shared), (amount), __ATOMIC_RELAXED)
/* On failure, `expected` becomes what was there. */
#define HWS_SWAP_IF(shared, expected, value)                                                                 \
    __atomic_compare_exchange_n(&(shared), &(expected), (value), 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)

typedef enum {
    HWS_MESSAGE_OTHER, /* Only counted, when it is lost. */
    HWS_MESSAGE_SPAN,
    HWS_MESSAGE_MARKER,
    HWS_MESSAGE_FRAME,
    HWS_MESSAGE_KERNEL,
    HWS_MESSAGE_THREAD_NAME,
    HWS_MESSAGE_PRESENT, /* In place of its name is an hws_surface. */
    HWS_MESSAGE_VALUE,   /* Its depth is its hws_kind, and in place of its kernel is a double. */
    HWS_MESSAGE_KINDS
} hws_message_kind;

typedef struct hws_surface {
    uint64_t handle;
    int64_t pid;
} hws_surface;

typedef enum { HWS_SHIM_PRESENTS = 1, HWS_SHIM_OPENCL = 2 } hws_shim_duty;

/* Times are on CLOCK_BOOTTIME. */
typedef struct HWS_ALIGNED(8) hws_message {
    uint32_t sealed;
    uint32_t kind;
    int32_t thread;
    uint32_t depth;
    int64_t start_ns;
    int64_t end_ns;
    char name[HWS_ANNOTATION_NAME_SIZE];
    struct hws_kernel_facts {
        int64_t queued_ns;
        int64_t submitted_ns;
        uint64_t global[3];
        uint16_t local[3]; /* 0 when the driver chose. */
        uint16_t dimensions;
    } kernel;
} hws_message;

typedef enum { HWS_CELL_UNNAMED, HWS_CELL_COUNT, HWS_CELL_GAUGE } hws_cell_kind;

/* A writer claims a cell by setting `key`, names it, then sets `kind`. */
typedef struct HWS_ALIGNED(64) hws_cell {
    uint64_t key;
    int64_t value;
    uint32_t kind;
    char name[HWS_ANNOTATION_NAME_SIZE];
} hws_cell;

typedef enum {
    HWS_CL_KERNELS,
    HWS_CL_KERNELS_TIMED,
    HWS_CL_KERNEL_TIME,
    HWS_CL_BUFFERS,
    HWS_CL_IMAGES,
    HWS_CL_SVM_BLOCKS,
    HWS_CL_BYTES_ALLOCATED,
    HWS_CL_BYTES_IN_USE,
    HWS_CL_BYTES_PEAK,
    HWS_CL_RECENT_PEAK, /* The reader takes it, and leaves 0. */
    HWS_CL_TOTALS
} hws_cl_total;

typedef struct hws_channel {
    uint32_t magic;
    uint32_t has_writers;
    uint32_t has_opencl; /* The tracer stands between some process and its OpenCL driver. */
    int32_t only_pid;    /* Unless it is 0, the descendants are no part of the target. */
    uint32_t shim_duties;
    uint32_t has_shim;
    uint32_t is_watchable;
    uint32_t watchers; /* How many have come so far. */
    int64_t made_ns;
    HWS_ALIGNED(64) uint32_t head;
    uint32_t lost[HWS_MESSAGE_KINDS];
    HWS_ALIGNED(64) uint32_t tail;
    HWS_ALIGNED(64) int64_t opencl[HWS_CL_TOTALS];
    hws_cell cells[HWS_MAX_PROGRAM_COUNTERS];
    hws_message messages[HWS_CHANNEL_MESSAGES];
} hws_channel;

#endif
