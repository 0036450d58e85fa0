/* One GPU, whoever made it, and what a vendor implements. A vendor is one const table and one row in
 * vendors.c. The rest of gpu/ shares its reader, makes its rows and finds its gauges. */
#ifndef HWS_GPU_GPU_H
#define HWS_GPU_GPU_H

#include "core/source.h"

/* How many hardware counters of one GPU can be read at once. */
#define HWS_GPU_MAX_COUNTS 256

typedef struct hws_gpu_vendor hws_gpu_vendor;

/* Text is empty or NULL and numbers are 0 where unknown. A vendor puts it first in a struct of its own. */
typedef struct hws_gpu {
    size_t size;                  /* Of that struct, which holds nothing that needs freeing. */
    const hws_gpu_vendor *vendor; /* NULL when no vendor claims it. */
    char name[48];
    char driver[32];
    char release[48];
    char abi[32];
    char node[32];
    char sysfs[64]; /* The device's folder. */
    bool has_fdinfo;
    unsigned profiling_level; /* What its `profiling` file must hold for fdinfo to tell the load. */

    const char *product; /* The key of its counters. NULL when they are not known. */
    const char *architecture;
    uint64_t id;
    uint64_t core_mask;
    uint32_t cores, l2_slices, l2_slice_bytes, bus_bytes;
    uint8_t warp_width, tile_size, engines, fmas_per_engine, texels_per_cycle, pixels_per_cycle;
    int64_t max_hz;

    hws_error no_counters;    /* Its status is HWS_OK when hardware counters should work. */
    bool counting_disturbs;   /* It keeps the GPU awake, or other programs out: no default may count. */
    const char *busy_counter; /* The active cycles that gpu.util can come from. */
    const char *interface;    /* Set when opening a reader only to learn its name would do harm. */
    bool is_unproven;         /* Its vendor's code has met only stand-ins of the driver. */
} hws_gpu;

/* What the user is told of such a GPU. */
#define HWS_GPU_UNPROVEN "hwscope's counters for this GPU have not yet run on real hardware"
#define HWS_GPU_UNPROVEN_REMEDY                                                                              \
    "`hwscope check --bundle FILE` tests them; please attach FILE to an issue in hwscope's tracker"

static inline bool hws_gpu_has_counters(const hws_gpu *gpu)
{
    return gpu->no_counters.status == HWS_OK;
}

/* A copy for free(), or NULL. */
hws_gpu *hws_gpu_copy(const hws_gpu *gpu);
/* Explains a failed call on the GPU's node. `result` is a negative errno; `action` reads like "open". */
hws_status hws_gpu_fail(const hws_gpu *gpu, long result, const char *action, hws_error *error);

/* Why counts are missing. */
enum {
    /* Of single counts, which are then HWS_NOT_MEASURED. */
    HWS_GPU_SATURATED = 1,  /* A 32-bit counter filled up. */
    HWS_GPU_IMPOSSIBLE = 2, /* No GPU could have counted that. */
    HWS_GPU_UNPLACED = 4,   /* Where the driver puts it is not known. */
    HWS_GPU_NO_ROOM = 8,    /* The hardware has no free counter for it. */
    /* Of a whole sample. */
    HWS_GPU_BROKEN = 16,
    HWS_GPU_PROTECTED = 32, /* Part of it was spent on protected video, where nothing is counted. */
    HWS_GPU_WIPED = 64,     /* By another process's reader. */
    HWS_GPU_SPOILT = HWS_GPU_BROKEN | HWS_GPU_PROTECTED | HWS_GPU_WIPED
};

/* What was counted since the sample before. */
typedef struct hws_gpu_sample {
    int64_t start_ns, end_ns; /* On CLOCK_MONOTONIC_RAW. */
    uint64_t cycles;          /* Of the GPU's fastest clock. 0 when the driver does not count them. */
    unsigned flaws;
    int64_t counts[HWS_GPU_MAX_COUNTS];
} hws_gpu_sample;

/* What an open reader turns out to be. */
typedef struct hws_gpu_abilities {
    const char *interface;
    unsigned clocks; /* How many the driver counts cycles of. The first stops while the GPU is off. */
    bool can_be_wiped;
    int64_t longest_sample_ns; /* Before its counters may fill. 0 for a second. */
} hws_gpu_abilities;

/* A vendor's reader. One thread at a time calls it, and none of its calls waits for the GPU's own work. */
typedef struct hws_gpu_reader_calls {
    /* Sets *self as soon as it holds anything, since close() follows whether or not this succeeds. */
    hws_status (*open)(const hws_os *os, const hws_gpu *gpu, void **self, hws_gpu_abilities *abilities,
                       hws_error *error);
    /* Later samples hold these counters, in this order. Called before start(), or straight after a sample. */
    void (*choose)(const hws_os *os, void *self, const uint32_t *ids, unsigned count);
    /* These two give a negative errno on failure. -EAGAIN says that the driver still has the counts. */
    long (*start)(const hws_os *os, void *self);
    long (*sample)(const hws_os *os, void *self, hws_gpu_sample *out);
    /* Whether another process has wiped counts since the last call. Only for a reader that can be wiped. */
    bool (*was_wiped)(const hws_os *os, void *self);
    void (*close)(const hws_os *os, void *self);
} hws_gpu_reader_calls;

/* A formula for a percentage that working counters keep within 0 to 100. `hwscope check` tests it. */
typedef struct hws_gpu_invariant {
    const char *name, *description, *formula;
} hws_gpu_invariant;

typedef void (*hws_gpu_visitor)(void *arg, const hws_gpu *gpu);

/* Any function but offer() and counter_id() may be NULL. */
struct hws_gpu_vendor {
    /* Visits the GPUs that have nodes of the vendor's own kind. */
    void (*find)(const hws_os *os, hws_gpu_visitor visit, void *arg);
    /* If it knows the driver of a GPU found by others, visits that GPU as it knows it. `fd` is its open
     * render node, or a negative errno. */
    bool (*claim)(const hws_os *os, const hws_gpu *found, int fd, hws_gpu_visitor visit, void *arg);

    /* Offers the counters and formulas of a GPU that has a product; as unavailable if there is a `why_not`.
     */
    void (*offer)(const hws_query *query, const hws_gpu *gpu, const hws_error *why_not);
    /* Offers the counter asked for by name as unavailable, if any of its products has it. */
    void (*offer_absent)(const hws_query *query, const hws_error *why_not);
    /* Visits the product so named, with no GPU at hand. */
    hws_status (*imagine)(const char *product, hws_gpu_visitor visit, void *arg, hws_error *error);
    const hws_gpu_invariant
        *invariants; /* Ended by a NULL name. Those that a GPU cannot count are left out. */

    /* What the reader knows a hardware counter by. False when the GPU has none of this name. */
    bool (*counter_id)(const hws_os *os, const hws_gpu *gpu, const char *name, uint32_t *id);
    const hws_gpu_reader_calls *reader;
};

#endif
